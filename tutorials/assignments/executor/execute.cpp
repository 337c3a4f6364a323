// Stage 2: what a submitter does. pool.hpp says what each function promises.

#include "pool.hpp"

namespace executor {

#ifdef STARTER
void Pool::execute(const Task& task) {
  throw kit::NotWritten("execute");
}

bool Pool::addWorker(const Task& firstTask, int limit) {
  throw kit::NotWritten("addWorker");
}
#else
void Pool::execute(const Task& task) {
  if (addWorker(task, core_)) {
    return;
  }
  if (runStateOf(ctl_.load()) == RunState::Running && queue_->offer(task)) {
    const std::int32_t recheck = ctl_.load();
    if (runStateAtLeast(recheck, RunState::Shutdown) && queue_->remove(task)) {
      tryTerminate();
      throw RejectedExecutionException("the pool is shut down");
    }
    if (workerCountOf(recheck) == 0) {
      addWorker(nullptr, max_);
    }
  } else if (!addWorker(task, max_)) {
    throw RejectedExecutionException("the pool is full, or shut down");
  }
}

// Unlike Java's, it never gives a slot back. With no shutdownNow here, a worker that has been
// counted can always be started: it will run its first task, and then see the state for itself.
bool Pool::addWorker(const Task& firstTask, int limit) {
  std::int32_t ctl = 0;
  do {
    ctl = ctl_.load();
    const bool allowed =
        runStateOf(ctl) == RunState::Running ||
        (runStateOf(ctl) == RunState::Shutdown && !firstTask && !queue_->isEmpty());
    if (!allowed || workerCountOf(ctl) >= limit) {
      return false;
    }
  } while (!ctl_.compareAndSet(ctl, ctl + 1));

  const std::shared_ptr<Worker> worker = newWorker(firstTask);
  {
    const LockGuard guard(mainLock_);
    workers_.push_back(worker);
  }
  worker->thread->start();
  return true;
}
#endif

}  // namespace executor
