// The end of a pool: SHUTDOWN or STOP, then TIDYING, then TERMINATED.

#include <utility>

#include "poolbook/jdk/thread_pool_executor.hpp"

namespace poolbook::jdk {

using sync::LockGuard;

// [shutdown]
void ThreadPoolExecutor::shutdown() {
  {
    const LockGuard guard(mainLock_);
    advanceRunState(RunState::Shutdown);
    interruptIdleWorkers();
  }
  tryTerminate();
}

std::vector<Task> ThreadPoolExecutor::shutdownNow() {
  std::vector<Task> neverRan;
  {
    const LockGuard guard(mainLock_);
    advanceRunState(RunState::Stop);
    for (const WorkerPtr& worker : workers_) {
      worker->interruptIfStarted();
    }
    neverRan = drainQueue();
  }
  tryTerminate();
  return neverRan;
}
// [/shutdown]

void ThreadPoolExecutor::advanceRunState(RunState state, sync::Where where) {
  ctl_.updateAndGet([state](Ctl ctl) { return ctl.advancedTo(state); }, where);
}

// Makes every waiting worker go round getTask's loop again.
void ThreadPoolExecutor::interruptIdleWorkers() {
  const LockGuard guard(mainLock_);
  for (const WorkerPtr& worker : workers_) {
    worker->interruptIfIdle();
  }
}

// Looks at the first worker only. If that one is busy, it will call tryTerminate when it leaves.
void ThreadPoolExecutor::interruptOneIdleWorker() {
  const LockGuard guard(mainLock_);
  if (!workers_.empty()) {
    workers_.front()->interruptIfIdle();
  }
}

std::vector<Task> ThreadPoolExecutor::drainQueue() {
  std::vector<Task> tasks;
  workQueue_->drainTo(tasks);
  // A queue of the user's own may hold tasks back from drainTo, such as ones that are not yet due.
  for (Task& task : workQueue_->toArray()) {
    if (workQueue_->remove(task)) {
      tasks.push_back(std::move(task));
    }
  }
  return tasks;
}

// [try-terminate]
// Called after anything that might have removed the last worker or the last queued task.
void ThreadPoolExecutor::tryTerminate() {
  while (true) {
    const Ctl ctl = ctl_.load();
    if (ctl.isRunning() || ctl.isAtLeast(RunState::Tidying)) {
      return;
    }
    if (ctl.runState() == RunState::Shutdown && !workQueue_->isEmpty()) {
      return;
    }
    if (ctl.workerCount() != 0) {
      // Race: after `shutdown`, several workers saw the last task in the queue and went to take
      // it. The losers would wait for ever. Wake one; its exit comes back here and wakes the next.
      interruptOneIdleWorker();
      return;
    }
    const LockGuard guard(mainLock_);
    // Race: two threads get this far. Only the winner may call `terminated`.
    if (ctl_.compareAndSet(ctl, Ctl(RunState::Tidying))) {
      finishTermination();
      return;
    }
  }
}
// [/try-terminate]

void ThreadPoolExecutor::finishTermination() {
  std::exception_ptr thrown;
  try {
    terminated();
  } catch (...) {
    thrown = std::current_exception();  // The pool terminates all the same.
  }
  ctl_.store(Ctl(RunState::Terminated));
  termination_.signalAll();
  if (thrown) {
    std::rethrow_exception(thrown);
  }
}

bool ThreadPoolExecutor::isShutdown() const {
  return !ctl_.load().isRunning();
}

bool ThreadPoolExecutor::isTerminating() const {
  const Ctl ctl = ctl_.load();
  return !ctl.isRunning() && !ctl.isAtLeast(RunState::Terminated);
}

bool ThreadPoolExecutor::isTerminated() const {
  return ctl_.load().isAtLeast(RunState::Terminated);
}

bool ThreadPoolExecutor::awaitTermination(sync::Duration timeout) {
  const auto deadline = sync::Deadline::after(timeout);
  const LockGuard guard(mainLock_);
  while (!isTerminated()) {
    if (deadline.hasPassed()) {
      return false;
    }
    termination_.awaitUntil(deadline);
  }
  return true;
}

std::vector<Task> ThreadPoolExecutor::joinWorkers() {
  detail::joinAll([this] {
    const LockGuard guard(mainLock_);
    return threadsToJoin_.takeOldest();
  });
  return drainQueue();
}

bool ThreadPoolExecutor::isOwnThread() const {
  const LockGuard guard(mainLock_);
  return threadsToJoin_.contains(sync::Thread::current());
}

}  // namespace poolbook::jdk
