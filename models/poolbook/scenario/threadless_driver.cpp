#include "poolbook/scenario/threadless_driver.hpp"

#include <string>

#include "poolbook/dubbo/threadless_executor.hpp"
#include "poolbook/dubbo/v2_7/threadless_executor.hpp"
#include "poolbook/hardened/threadless_executor.hpp"
#include "poolbook/jdk/executors.hpp"
#include "poolbook/scheduler/scheduler.hpp"

namespace poolbook::scenario {

using spec::ThreadlessOp;

ThreadlessDriver::ThreadlessDriver(ThreadlessKind kind)
    : sharedPool_(jdk::newFixedThreadPool(1, jdk::numberedThreadFactory({.name = "shared-"}))) {
  const auto use = [this](const auto& executor, auto... deadline) {
    executor_ = executor;
    waitAndDrain_ = [=] { executor->waitAndDrain(deadline...); };
  };
  switch (kind) {
    case ThreadlessKind::Dubbo27:
      use(std::make_shared<dubbo::v2_7::ThreadlessExecutor>(*sharedPool_));
      break;
    case ThreadlessKind::Dubbo33:
      use(std::make_shared<dubbo::ThreadlessExecutor>(), sync::Deadline::never());
      break;
    case ThreadlessKind::Hardened:
      use(std::make_shared<hardened::ThreadlessExecutor>(), sync::Deadline::never());
      break;
  }
}

ThreadlessDriver::~ThreadlessDriver() {
  if (caller_) {
    caller_->interrupt();
    caller_->joinUninterruptibly();
  }
}

spec::ThreadlessSnapshot ThreadlessDriver::apply(ThreadlessOp op) {
  if (op == ThreadlessOp::Post) {
    post();
  } else if (op == ThreadlessOp::Shutdown) {
    executor_->shutdown();
  } else if (op == ThreadlessOp::Wait && !callerIsBlocked()) {
    startWaiting();
  } else if (op == ThreadlessOp::Interrupt && callerIsBlocked()) {
    caller_->interrupt();
  }
  scheduler::settle();
  const bool blocked = callerIsBlocked();
  const std::scoped_lock guard(mutex_);
  seen_.callerIsBlocked = blocked;
  return seen_;
}

void ThreadlessDriver::post() {
  const spec::TaskId id = ++posted_;
  try {
    executor_->execute([this, id, poster = &sync::Thread::current()] {
      const sync::Thread& self = sync::Thread::current();
      const std::scoped_lock guard(mutex_);
      if (&self == poster) {
        seen_.ranOnPoster.push_back(id);
      } else if (self.getName() == "caller") {
        seen_.ranOnCaller.push_back(id);
      } else if (self.getName() == "shared-1") {
        seen_.ranOnSharedPool.push_back(id);
      }
    });
  } catch (const jdk::RejectedExecutionException&) {
    const std::scoped_lock guard(mutex_);
    seen_.rejected.push_back(id);
  }
}

// Each wait gets a new thread, so "blocked" is simply "has not ended".
void ThreadlessDriver::startWaiting() {
  if (caller_) {
    caller_->join();
  }
  caller_ = sync::startThread("caller", [this] {
    try {
      waitAndDrain_();
    } catch (const sync::InterruptedException&) {
      return;
    }
  });
}

bool ThreadlessDriver::callerIsBlocked() const {
  return caller_ && caller_->getState() == sync::Thread::State::Running;
}

}  // namespace poolbook::scenario
