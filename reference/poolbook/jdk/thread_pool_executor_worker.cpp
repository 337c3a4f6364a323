// The worker's side of the pool: run a task, wait for the next, and know when to leave.

#include <algorithm>
#include <utility>

#include "poolbook/jdk/thread_pool_executor.hpp"

namespace poolbook::jdk {

using sync::LockGuard;
using sync::Thread;

// [run-worker]
// The whole life of a worker's thread. An exception from a task or a hook ends the worker, and
// goes on to the thread's uncaught-exception handler.
void ThreadPoolExecutor::runWorker(const WorkerPtr& worker) {
  Task task = std::exchange(worker->firstTask, nullptr);
  worker->lock.unlock();  // From now on it can be interrupted.
  try {
    if (task) {
      runTask(*worker, task);
    }
    while ((task = getTask())) {
      runTask(*worker, task);
    }
  } catch (...) {
    processWorkerExit(worker, Exit::Abrupt);
    throw;
  }
  processWorkerExit(worker, Exit::Normal);
}
// [/run-worker]

// [run-task]
// Leaves `next` null, so that an idle worker keeps nothing of its last task alive.
void ThreadPoolExecutor::runTask(Worker& worker, Task& next) {
  const detail::Busy busy(worker);
  const Task task = std::exchange(next, nullptr);
  prepareInterruptFlag();
  beforeExecute(Thread::current(), task);
  try {
    task.run();
    afterExecute(task, nullptr);  // Inside the `try`, as in JDK 17: if it throws, it runs again.
  } catch (...) {
    afterExecute(task, std::current_exception());
    throw;
  }
}
// [/run-task]

// [prepare-interrupt-flag]
// A task must start interrupted if the pool is stopping, and uninterrupted if it is not. An
// interrupt that was meant for this worker while it was idle must not reach the task.
void ThreadPoolExecutor::prepareInterruptFlag() {
  bool stopping = ctl_.load().isAtLeast(RunState::Stop);
  if (!stopping && Thread::interrupted()) {
    // Race: the flag that was just cleared came from a `shutdownNow` after the test above.
    stopping = ctl_.load().isAtLeast(RunState::Stop);
  }
  if (stopping) {
    Thread::current().interrupt();
  }
}
// [/prepare-interrupt-flag]

// [get-task]
// Waits for a task. Returns null, having taken this worker out of the count, when:
//  1. the pool is stopping;
//  2. the pool is shut down and the queue is empty;
//  3. there are more workers than max, because max was lowered; or
//  4. this worker may time out, and has.
Task ThreadPoolExecutor::getTask() {
  bool timedOut = false;
  while (true) {
    const Ctl ctl = ctl_.load();
    if (!ctl.isRunning() && (ctl.isAtLeast(RunState::Stop) || workQueue_->isEmpty())) {
      decrementWorkerCount();
      return nullptr;
    }

    const int count = ctl.workerCount();
    const bool mayTimeOut = allowCoreThreadTimeOut_.load() || count > corePoolSize_.load();
    const bool surplus = count > maximumPoolSize_.load() || (mayTimeOut && timedOut);
    // Race: a task was queued just after the timeout. The last worker stays for it.
    if (surplus && (count > 1 || workQueue_->isEmpty())) {
      // Race: several workers time out together. Each retires only from the count that it saw,
      // so the pool cannot drop below core.
      if (ctl_.compareAndSet(ctl, ctl.withOneFewerWorker())) {
        return nullptr;
      }
      continue;
    }

    try {
      if (Task task = mayTimeOut ? workQueue_->poll(keepAliveTime_.load()) : workQueue_->take()) {
        return task;
      }
      timedOut = true;
    } catch (const InterruptedException&) {
      timedOut = false;  // An interrupt only means "look at the state and the settings again".
    }
  }
}
// [/get-task]

// [process-worker-exit]
void ThreadPoolExecutor::processWorkerExit(const WorkerPtr& worker, Exit exit) {
  std::vector<sync::ThreadPtr> finished;  // Earlier workers' threads, released on return.
  if (exit == Exit::Abrupt) {
    decrementWorkerCount();  // On a normal exit, getTask did this.
  }
  {
    const LockGuard guard(mainLock_);
    completedByRetiredWorkers_ += worker->completedTasks.load();
    eraseFromSet(worker);
    finished = threadsToJoin_.takeFinished(workers_.size());
  }
  tryTerminate();

  // A worker that was killed is replaced even above core: it had not run out of work.
  const Ctl ctl = ctl_.load();
  if (!ctl.isAtLeast(RunState::Stop) &&
      (exit == Exit::Abrupt || needsReplacement(ctl.workerCount()))) {
    addWorker(nullptr, Bound::Max);
  }
}
// [/process-worker-exit]

// [needs-replacement]
bool ThreadPoolExecutor::needsReplacement(int workerCount) const {
  int floor = allowCoreThreadTimeOut_.load() ? 0 : corePoolSize_.load();
  // Race: a task was queued after this worker's last look at the queue, by a submitter whose
  // recheck still counted this worker.
  if (floor == 0 && !workQueue_->isEmpty()) {
    floor = 1;
  }
  return workerCount < floor;
}
// [/needs-replacement]

void ThreadPoolExecutor::eraseFromSet(const WorkerPtr& worker) {
  std::erase(workers_, worker);
  setSize_.store(static_cast<int>(workers_.size()));
}

void ThreadPoolExecutor::decrementWorkerCount(sync::Where where) {
  ctl_.updateAndGet([](Ctl ctl) { return ctl.withOneFewerWorker(); }, where);
}

}  // namespace poolbook::jdk
