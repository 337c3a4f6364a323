#include "poolbook/dubbo/v2_7/threadless_executor.hpp"

#include <utility>

#include "poolbook/dubbo/default_future.hpp"

namespace poolbook::dubbo::v2_7 {

using jdk::Task;
using sync::LockGuard;

ThreadlessExecutor::ThreadlessExecutor(jdk::Executor& shared, Logger logger)
    : shared_(shared), logger_(std::move(logger)) {}

// [wait-and-execute]
void ThreadlessExecutor::waitAndDrain() {
  if (finished_.load()) {
    return;
  }
  const Task first = queue_.take();
  {
    // Race: a task is posted just as the caller stops waiting. Under this lock it is either queued
    // before the flag falls, and drained below, or sent to the shared pool. The first task runs
    // under the lock too, so a poster stalls until it has ended.
    const LockGuard guard(lock_);
    waiting_.store(false);
    first.run();
  }
  while (const Task task = queue_.poll()) {
    task.run();
  }
  finished_.store(true);
}

void ThreadlessExecutor::execute(const Task& task) {
  task.requireNonNull();
  const Task quiet = [task, logger = logger_] {
    detail::loggingExceptions(logger, "a posted task failed", [&] { task.run(); });
  };
  const LockGuard guard(lock_);
  if (isWaiting()) {
    queue_.offer(quiet);
  } else {
    shared_.execute(quiet);
  }
}
// [/wait-and-execute]

void ThreadlessExecutor::setWaitingFuture(const std::shared_ptr<DefaultFuture>& future) {
  waitingFuture_ = future;
}

void ThreadlessExecutor::notifyReturn(const std::exception_ptr& error) {
  execute([weak = waitingFuture_, failure = jdk::ExecutionException(error)] {
    if (const auto future = weak.lock()) {
      future->completeExceptionally(failure);
    }
  });
}

std::vector<Task> ThreadlessExecutor::shutdownNow() {
  notifyReturn(
      std::make_exception_ptr(jdk::IllegalStateException("the consumer is shutting down")));
  return {};
}

sync::Deadline ThreadlessExecutor::drainFor(const DefaultFuture& /*future*/,
                                            sync::Duration timeout) {
  waitAndDrain();
  return sync::Deadline::after(timeout);
}

void ThreadlessExecutor::releaseCaller() {
  if (isWaiting()) {
    notifyReturn(
        std::make_exception_ptr(jdk::IllegalStateException("the call ended on another thread")));
  }
}

}  // namespace poolbook::dubbo::v2_7
