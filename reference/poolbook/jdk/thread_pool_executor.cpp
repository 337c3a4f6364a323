// The submitter's side of the pool: queue the task, or start a thread?

#include "poolbook/jdk/thread_pool_executor.hpp"

#include <algorithm>
#include <utility>

#include "poolbook/jdk/detail/checked_settings.hpp"

namespace poolbook::jdk {

using sync::LockGuard;

ThreadPoolExecutor::ThreadPoolExecutor(Options options)
    : workQueue_(options.workQueue.value_or(std::make_shared<LinkedBlockingQueue>())),
      corePoolSize_("corePoolSize", options.corePoolSize),
      maximumPoolSize_("maximumPoolSize", options.maximumPoolSize),
      keepAliveTime_("keepAliveTime", options.keepAliveTime),
      threadFactory_("threadFactory"),
      handler_("handler") {
  detail::checkSizes(options.corePoolSize, options.maximumPoolSize);
  detail::checkKeepAlive(options.keepAliveTime, false);
  detail::requireNonNull(workQueue_, "the work queue");
  ThreadPoolExecutor::setThreadFactory(std::move(options.threadFactory));
  setRejectedExecutionHandler(std::move(options.handler));
}

// [execute]
// No lock is held here, so each fact can be stale by the next line. That is why addWorker tests
// everything again, and why a queued task is followed by a recheck.
void ThreadPoolExecutor::execute(const Task& task) {
  task.requireNonNull();

  // 1. Below core: start a thread.
  Ctl ctl = ctl_.load();
  if (ctl.workerCount() < corePoolSize_.load()) {
    if (addWorker(task, Bound::Core)) {
      return;
    }
    ctl = ctl_.load();
  }

  // 2. Queue the task, if the queue will have it.
  if (ctl.isRunning() && workQueue_->offer(task)) {
    const Ctl recheck = ctl_.load();
    if (!recheck.isRunning() && remove(task)) {
      // Race: the pool shut down during the offer, and its workers may have left already.
      reject(task);
    } else if (recheck.workerCount() == 0) {
      // Race: the last worker retired during the offer. Or core is 0, and there never was one.
      addWorker(nullptr, Bound::Max);
    }
    return;
  }

  // 3. Below max: start a thread. 4. Otherwise reject.
  if (!addWorker(task, Bound::Max)) {
    reject(task);
  }
}
// [/execute]

// [add-worker]
// Returns whether a worker was started. The slow work, making and starting a thread, is done with
// no lock held; a slot in the count is reserved first, and given back if anything goes wrong.
bool ThreadPoolExecutor::addWorker(const Task& firstTask, Bound bound) {
  requireOwned();
  if (!reserveSlot(firstTask, bound)) {
    return false;
  }
  WorkerPtr worker;
  try {
    worker = newWorker(firstTask);
    if (worker->thread && admit(worker)) {
      worker->thread->start();
      return true;
    }
  } catch (...) {
    addWorkerFailed(worker);
    throw;
  }
  addWorkerFailed(worker);
  return false;
}
// [/add-worker]

// [reserve-slot]
bool ThreadPoolExecutor::reserveSlot(const Task& firstTask, Bound bound) {
  const sync::Atomic<int>& limit = bound == Bound::Core ? corePoolSize_ : maximumPoolSize_;
  while (true) {
    const Ctl ctl = ctl_.load();
    // The mask keeps the count from spilling into the state. It also makes a limit of 2^29 act
    // as 0, in Java as here.
    if (!mayAddWorker(ctl, firstTask) || ctl.workerCount() >= (limit.load() & Ctl::kCountMask)) {
      return false;
    }
    // Race: another submitter takes the last slot, or the pool shuts down. Either changes the word.
    if (ctl_.compareAndSet(ctl, ctl.withOneMoreWorker())) {
      return true;
    }
  }
}

// After `shutdown` a worker may still be added, but only to finish what is already queued.
bool ThreadPoolExecutor::mayAddWorker(Ctl ctl, const Task& firstTask) const {
  return ctl.isRunning() ||
         (ctl.runState() == RunState::Shutdown && !firstTask && !workQueue_->isEmpty());
}
// [/reserve-slot]

ThreadPoolExecutor::WorkerPtr ThreadPoolExecutor::newWorker(const Task& firstTask) {
  auto worker = std::make_shared<Worker>(firstTask);
  const auto factory = threadFactory_.load();
  // The worker owns the thread, so the thread refers to the worker weakly. `admitted` stops a
  // thread that a faulty factory starts by itself: the pool would never wait for that one.
  worker->thread = (*factory)([this, weak = std::weak_ptr(worker)] {
    if (const WorkerPtr self = weak.lock(); self && self->admitted.load()) {
      runWorker(self);
    }
  });
  return worker;
}

// [admit]
// Puts the worker in the set, and says whether it did.
bool ThreadPoolExecutor::admit(const WorkerPtr& worker) {
  const LockGuard guard(mainLock_);
  // Race: the pool shut down while the factory ran. Shutdown holds this lock as it goes through
  // the set, so either it will find this worker or this recheck sees the new state.
  const Ctl ctl = ctl_.load();
  if (!ctl.isRunning() && (ctl.isAtLeast(RunState::Stop) || worker->firstTask)) {
    return false;
  }
  if (worker->thread->getState() != sync::Thread::State::New) {
    throw IllegalThreadStateException("the thread factory returned a thread that was started");
  }
  workers_.push_back(worker);
  worker->admitted.store(true);
  threadsToJoin_.add(worker->thread);
  const int size = static_cast<int>(workers_.size());
  setSize_.store(size);
  largestPoolSize_ = std::max(largestPoolSize_, size);
  return true;
}
// [/admit]

// [add-worker-failed]
// Gives the slot back. A task that was queued in the belief that this worker was coming is left
// with nobody to run it; Java has the same gap.
void ThreadPoolExecutor::addWorkerFailed(const WorkerPtr& worker) {
  const LockGuard guard(mainLock_);
  if (worker && worker->admitted.load()) {
    eraseFromSet(worker);
    threadsToJoin_.remove(worker->thread);
  }
  decrementWorkerCount();
  tryTerminate();  // This slot may have been all that kept a shut-down pool alive.
}
// [/add-worker-failed]

void ThreadPoolExecutor::reject(const Task& task) {
  const auto handler = handler_.load();
  (*handler)(task, *this);
}

bool ThreadPoolExecutor::prestartCoreThread() {
  return addWorker(nullptr, Bound::Core);
}

bool ThreadPoolExecutor::remove(const Task& task) {
  const bool removed = workQueue_->remove(task);
  tryTerminate();  // That task may have been all that kept a shut-down pool alive.
  return removed;
}

void ThreadPoolExecutor::purge() {
  workQueue_->removeIf([](const Task& task) {
    const auto* future = task.as<FutureTask>();
    return future != nullptr && future->isCancelled();
  });
  tryTerminate();
}

}  // namespace poolbook::jdk
