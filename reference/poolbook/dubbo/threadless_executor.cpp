#include "poolbook/dubbo/threadless_executor.hpp"

#include <memory>

#include "poolbook/dubbo/default_future.hpp"
#include "poolbook/sync/lock_support.hpp"

namespace poolbook::dubbo {

using jdk::Task;
using sync::Thread;

namespace {

/// In the waiter's slot, this thread that never runs means "shut down".
const sync::ThreadPtr& shutDownMark() {
  static const auto kMark =
      std::make_shared<Thread>(sync::ThreadOptions{.name = "SHUT DOWN"}, nullptr);
  return kMark;
}

}  // namespace

void ThreadlessExecutor::waitAndDrain(sync::Deadline deadline) {
  Thread::throwIfInterrupted();
  Task task = queue_.poll();
  const sync::ThreadPtr self = Thread::current().shared_from_this();
  if (!task && waiter_.compareAndSet(nullptr, self)) {
    try {
      task = awaitTask(deadline);
    } catch (const jdk::InterruptedException&) {
      waiter_.compareAndSet(self, nullptr);
      throw;
    }
    waiter_.compareAndSet(self, nullptr);  // Not a plain store, which could undo a shutdown.
  }
  runFrom(task ? std::move(task) : queue_.poll());
}

// [await-task]
// Race: a task is posted just before the slot is claimed, so its poster wakes nobody. That is why
// the queue is polled again before each park.
Task ThreadlessExecutor::awaitTask(sync::Deadline deadline) {
  Task task = queue_.poll();
  while (!task && waiter_.load().get() == &Thread::current() && !deadline.hasPassed()) {
    sync::park(deadline);
    Thread::throwIfInterrupted();
    task = queue_.poll();
  }
  return task;
}
// [/await-task]

void ThreadlessExecutor::runFrom(Task task) {
  for (; task; task = queue_.poll()) {
    detail::loggingExceptions(logger_, "a posted task failed", [&] { task.run(); });
  }
}

void ThreadlessExecutor::execute(const Task& task) {
  task.requireNonNull();
  // A wrapper of its own, so that `remove` cannot take back an earlier post of the same task.
  const Task posted = [task] { task.run(); };
  queue_.offer(posted);
  // Race: shutdown has already made its last pass over the queue. Whoever gets the task out of the
  // queue decides: either it runs there, or it is rejected here.
  if (!wakeWaiter() && queue_.remove(posted)) {
    throw jdk::RejectedExecutionException("task rejected: the call is over");
  }
}

// Returns false if the executor is shut down. Like Dubbo, it reads the slot twice, and a shutdown
// in between leaves it holding the mark where it expects a thread.
bool ThreadlessExecutor::wakeWaiter() {
  if (isShutdown()) {
    return false;
  }
  const sync::ThreadPtr waiter = waiter_.load();
  if (waiter == shutDownMark()) {
    throw jdk::ClassCastException("the executor was shut down between two reads of its waiter");
  }
  if (waiter) {
    sync::unpark(*waiter);
  }
  return true;
}

// [shutdown-now]
// The order of the first two lines is Dubbo's, and is a lost wake-up. A quick waiter finds nothing
// changed, and parks again until its deadline.
std::vector<Task> ThreadlessExecutor::shutdownNow() {
  wakeWaiter();
  waiter_.store(shutDownMark());
  runFrom(queue_.poll());
  return {};
}
// [/shutdown-now]

bool ThreadlessExecutor::isShutdown() const {
  return waiter_.load() == shutDownMark();
}

sync::Deadline ThreadlessExecutor::drainFor(const DefaultFuture& future, sync::Duration timeout) {
  const auto deadline = sync::Deadline::after(timeout);
  try {
    while (!future.isDone() && !isShutdown()) {
      if (deadline.hasPassed()) {
        throw jdk::TimeoutException();
      }
      waitAndDrain(deadline);
    }
  } catch (...) {
    shutdown();
    throw;
  }
  shutdown();
  return deadline;
}

void ThreadlessExecutor::releaseCaller() {
  if (!isShutdown()) {
    shutdown();
  }
}

}  // namespace poolbook::dubbo
