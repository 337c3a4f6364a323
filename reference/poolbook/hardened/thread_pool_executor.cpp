// The whole algorithm. The getters and the simple setters are in thread_pool_executor_settings.cpp.

#include "poolbook/hardened/thread_pool_executor.hpp"

#include <algorithm>
#include <utility>

#include "poolbook/jdk/detail/checked_settings.hpp"
#include "poolbook/jdk/detail/reporting.hpp"

namespace poolbook::hardened {

using jdk::RejectedExecutionException;
using jdk::RunState;
using jdk::Task;
using sync::Deadline;
using sync::LockGuard;

// [execute]
void ThreadPoolExecutor::execute(const Task& task) {
  task.requireNonNull();
  const LockGuard guard(lock_);
  if (state_ != RunState::Running) {
    throw RejectedExecutionException("task rejected: the pool is shut down");
  }

  // 1. The worker that went idle last gets it, so that the others can reach their keep-alive.
  if (!idle_.empty()) {
    Worker& worker = *idle_.back();
    idle_.pop_back();
    worker.promised = task;
    worker.woken.signal();
    return;
  }

  // 2. Grow. Tasks that were queued because a thread failed to start go first.
  startWorkersForQueue();
  if (queue_.empty() && tryStartWorker(task)) {
    return;
  }

  // 3. Queue it, unless nobody would ever take it. 4. Otherwise reject.
  if (workers_.empty()) {
    throw RejectedExecutionException("task rejected: no thread could be started");
  }
  if (std::ssize(queue_) >= options_.queueCapacity) {
    throw RejectedExecutionException(
        "task rejected: no thread is to be had, and the queue is full");
  }
  queue_.push_back(task);
}
// [/execute]

// The worker joins the pool only once its thread has started, so a failure leaves nothing to undo.
// The new thread cannot see the difference: its first act is to wait for the lock.
bool ThreadPoolExecutor::tryStartWorker(const Task& firstTask) {
  requireOwned();  // C++ only: no thread may start before makePool has built the whole object.
  if (size() >= options_.maximumPoolSize) {
    return false;
  }
  const auto worker = std::make_shared<Worker>(lock_);
  if (!startThreadFor(worker)) {
    return false;
  }
  worker->inPool = true;
  worker->promised = firstTask;
  workers_.push_back(worker);
  if (!firstTask) {
    idle_.push_back(worker.get());
  }
  largestPoolSize_ = std::max(largestPoolSize_, size());
  return true;
}

void ThreadPoolExecutor::startWorkersForQueue() {
  while (!queue_.empty() && tryStartWorker(queue_.front())) {
    queue_.pop_front();
  }
}

void ThreadPoolExecutor::runWorker(Worker& worker) {
  bool ranTask = false;
  while (const Task task = getTask(worker, std::exchange(ranTask, true))) {
    jdk::detail::reportingExceptions([&] { task.run(); });
  }
}

// Returns null when the worker has left the pool.
Task ThreadPoolExecutor::getTask(Worker& worker, bool ranTask) {
  const LockGuard guard(lock_);
  if (ranTask) {
    ++completedTasks_;
    findWork(worker);
  }
  waitWhileIdle(worker);

  // Start the task interrupted if the pool is stopping, and otherwise not. `shutdownNow` needs the
  // lock, so its interrupt cannot be the one that is cleared.
  if (state_ == RunState::Stop) {
    sync::Thread::current().interrupt();
  } else {
    sync::Thread::interrupted();
  }
  return std::exchange(worker.promised, nullptr);
}

void ThreadPoolExecutor::findWork(Worker& worker) {
  const bool nothingMoreToDo = state_ != RunState::Running && queue_.empty();
  if (nothingMoreToDo || size() > options_.maximumPoolSize) {
    dismiss(worker);
  } else if (queue_.empty()) {
    idle_.push_back(&worker);
  } else {
    worker.promised = std::move(queue_.front());
    queue_.pop_front();
  }
}

// [wait-while-idle]
// A promise is looked for before the clock is, so one that was made just as the keep-alive ran out
// is still kept. That is the step at which Tomcat's pool strands a task.
void ThreadPoolExecutor::waitWhileIdle(Worker& worker) {
  const auto isIdle = [&worker] { return worker.inPool && !worker.promised; };
  const sync::TimePoint idleSince = isIdle() ? sync::Clock::now() : sync::TimePoint();
  while (isIdle()) {
    const bool mayRetire = coreThreadsTimeOut_ || size() > options_.corePoolSize;
    const Deadline deadline =
        mayRetire ? Deadline::after(options_.keepAliveTime, idleSince) : Deadline::never();
    if (deadline.hasPassed()) {
      dismiss(worker);
      return;
    }
    try {
      worker.woken.awaitUntil(deadline);
    } catch (const jdk::InterruptedException&) {
      continue;  // Left over from the last task. This pool never wakes a worker by interrupting it.
    }
  }
}
// [/wait-while-idle]

void ThreadPoolExecutor::dismiss(Worker& worker) {
  worker.inPool = false;
  worker.woken.signal();
  std::erase(idle_, &worker);
  workerLeft_.signalAll();
  // Last, since it destroys a worker whose thread has not yet begun.
  workers_.erase(std::ranges::find(workers_, &worker, [](const auto& each) { return each.get(); }));
}

void ThreadPoolExecutor::dismissIdleWorkersAbove(int limit) {
  while (size() > limit && !idle_.empty()) {
    dismiss(*idle_.front());
  }
}

void ThreadPoolExecutor::setMaximumPoolSize(int size) {
  const LockGuard guard(lock_);
  jdk::detail::checkSizes(options_.corePoolSize, size);
  options_.maximumPoolSize = size;
  dismissIdleWorkersAbove(size);  // Busy ones leave in findWork.
  startWorkersForQueue();
}

void ThreadPoolExecutor::shutdown() {
  const LockGuard guard(lock_);
  state_ = std::max(state_, RunState::Shutdown);
  dismissIdleWorkersAbove(0);
  workerLeft_.signalAll();  // There may have been no worker to leave.
}

std::vector<Task> ThreadPoolExecutor::shutdownNow() {
  const LockGuard guard(lock_);
  state_ = RunState::Stop;
  ThreadPoolExecutor::shutdown();
  for (const auto& worker : workers_) {
    worker->thread->interrupt();
  }
  std::vector<Task> neverRan(queue_.begin(), queue_.end());
  queue_.clear();
  return neverRan;
}

bool ThreadPoolExecutor::isTerminated() const {
  const LockGuard guard(lock_);
  return state_ != RunState::Running && workers_.empty();
}

bool ThreadPoolExecutor::awaitTermination(sync::Duration timeout) {
  const auto deadline = Deadline::after(timeout);
  const LockGuard guard(lock_);
  while (!isTerminated() && !deadline.hasPassed()) {
    workerLeft_.awaitUntil(deadline);
  }
  return isTerminated();
}

}  // namespace poolbook::hardened
