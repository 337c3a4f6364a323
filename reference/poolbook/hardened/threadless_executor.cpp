#include "poolbook/hardened/threadless_executor.hpp"

namespace poolbook::hardened {

using jdk::Task;
using sync::LockGuard;

void ThreadlessExecutor::waitAndDrain(sync::Deadline deadline) {
  sync::Thread::throwIfInterrupted();
  {
    const LockGuard guard(lock_);
    while (queue_.empty() && !shutDown_ && !deadline.hasPassed()) {
      changed_.awaitUntil(deadline);
    }
  }
  drain();
}

// Tasks run with no lock held, so a slow one does not stall the IO thread that posts the next.
void ThreadlessExecutor::drain() {
  while (const Task task = poll()) {
    dubbo::detail::loggingExceptions(logger_, "a posted task failed", [&] { task.run(); });
  }
}

Task ThreadlessExecutor::poll() {
  const LockGuard guard(lock_);
  if (queue_.empty()) {
    return nullptr;
  }
  Task task = std::move(queue_.front());
  queue_.pop_front();
  return task;
}

void ThreadlessExecutor::execute(const Task& task) {
  task.requireNonNull();
  const LockGuard guard(lock_);
  if (shutDown_) {
    throw jdk::RejectedExecutionException("task rejected: the call is over");
  }
  queue_.push_back(task);
  changed_.signal();
}

// [release-caller]
void ThreadlessExecutor::releaseCaller() {
  // The waiter tests the flag under this lock, so it cannot wake before the flag is set.
  const LockGuard guard(lock_);
  shutDown_ = true;
  changed_.signalAll();
}
// [/release-caller]

std::vector<Task> ThreadlessExecutor::shutdownNow() {
  ThreadlessExecutor::releaseCaller();
  drain();
  return {};
}

bool ThreadlessExecutor::isShutdown() const {
  const LockGuard guard(lock_);
  return shutDown_;
}

sync::Deadline ThreadlessExecutor::drainFor(const dubbo::DefaultFuture& future,
                                            sync::Duration timeout) {
  const auto deadline = sync::Deadline::after(timeout);
  try {
    while (!future.isDone() && !isShutdown() && !deadline.hasPassed()) {
      waitAndDrain(deadline);
    }
  } catch (const jdk::InterruptedException&) {
    shutdown();  // Nobody will drain it again, so a late response must go to the pool.
    throw;
  }
  shutdown();
  return deadline;
}

}  // namespace poolbook::hardened
