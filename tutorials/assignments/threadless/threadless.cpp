// An executor with no thread of its own. threadless.hpp says what it promises.

#include "threadless.hpp"

#include <utility>
#include <vector>

namespace threadless {

namespace {

class MyExecutor final : public ThreadlessExecutor {
 public:
  explicit MyExecutor(jdk::Executor& shared) : shared_(shared) {}

  void execute(const jdk::Task& task) override {
#ifdef STARTER
    throw kit::NotWritten("execute");
#else
    {
      const sync::LockGuard guard(lock_);
      if (!over_) {
        queue_.push_back(task);
        posted_.signal();
        return;
      }
    }
    shared_.execute(task);
#endif
  }

  bool waitAndDrain(sync::Deadline deadline) override {
#ifdef STARTER
    throw kit::NotWritten("waitAndDrain");
#else
    try {
      awaitTask(deadline);
    } catch (const jdk::InterruptedException&) {
      for (const jdk::Task& task : endWait()) {
        shared_.execute(task);
      }
      throw;
    }
    const std::vector<jdk::Task> tasks = endWait();
    for (const jdk::Task& task : tasks) {
      try {
        task.run();
      } catch (...) {
        continue;
      }
    }
    return !tasks.empty();
#endif
  }

 private:
#ifndef STARTER
  void awaitTask(sync::Deadline deadline) {
    sync::Thread::throwIfInterrupted();
    const sync::LockGuard guard(lock_);
    while (queue_.empty() && !deadline.hasPassed()) {
      posted_.awaitUntil(deadline);
    }
  }

  // One step, so that no task can be queued after the last look at the queue.
  std::vector<jdk::Task> endWait() {
    const sync::LockGuard guard(lock_);
    over_ = true;
    return std::exchange(queue_, {});
  }

  sync::ReentrantLock lock_;
  sync::Condition posted_{lock_};
  std::vector<jdk::Task> queue_;
  bool over_ = false;
#endif
  jdk::Executor& shared_;
};

}  // namespace

std::unique_ptr<ThreadlessExecutor> makeThreadlessExecutor(jdk::Executor& shared) {
  return std::make_unique<MyExecutor>(shared);
}

}  // namespace threadless
