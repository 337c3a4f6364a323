// Changing a live pool, and asking how it is doing.
//
// A setter never tells a worker what to do. It stores the value and interrupts the idle workers,
// and each of those decides for itself in getTask.

#include <algorithm>
#include <utility>

#include "poolbook/jdk/detail/checked_settings.hpp"
#include "poolbook/jdk/thread_pool_executor.hpp"

namespace poolbook::jdk {

using sync::LockGuard;

void ThreadPoolExecutor::setCorePoolSize(int size) {
  detail::checkSizes(size, maximumPoolSize_.load());
  const int increase = size - corePoolSize_.getAndSet(size);
  if (ctl_.load().workerCount() > size) {
    interruptIdleWorkers();
    return;
  }
  // New workers are only of use to tasks that are already waiting.
  for (int wanted = std::min(increase, workQueue_->size()); wanted > 0; --wanted) {
    if (!addWorker(nullptr, Bound::Core) || workQueue_->isEmpty()) {
      break;
    }
  }
}

void ThreadPoolExecutor::setMaximumPoolSize(int size) {
  detail::checkSizes(corePoolSize_.load(), size);
  maximumPoolSize_.store(size);
  if (ctl_.load().workerCount() > size) {
    interruptIdleWorkers();
  }
}

void ThreadPoolExecutor::setKeepAliveTime(sync::Duration time) {
  detail::checkKeepAlive(time, allowCoreThreadTimeOut_.load());
  if (time < keepAliveTime_.getAndSet(time)) {
    interruptIdleWorkers();
  }
}

void ThreadPoolExecutor::allowCoreThreadTimeOut(bool allow) {
  detail::checkKeepAlive(keepAliveTime_.load(), allow);
  const bool allowedBefore = allowCoreThreadTimeOut_.getAndSet(allow);
  if (allow && !allowedBefore) {
    interruptIdleWorkers();
  }
}

void ThreadPoolExecutor::setThreadFactory(ThreadFactory factory) {
  threadFactory_.store(detail::share(std::move(factory), "the thread factory"));
}

void ThreadPoolExecutor::setRejectedExecutionHandler(RejectedExecutionHandler handler) {
  handler_.store(detail::share(std::move(handler), "the rejection handler"));
}

int ThreadPoolExecutor::getCorePoolSize() const {
  return corePoolSize_.load();
}

int ThreadPoolExecutor::getMaximumPoolSize() const {
  return maximumPoolSize_.load();
}

sync::Duration ThreadPoolExecutor::getKeepAliveTime() const {
  return keepAliveTime_.load();
}

bool ThreadPoolExecutor::allowsCoreThreadTimeOut() const {
  return allowCoreThreadTimeOut_.load();
}

ThreadFactory ThreadPoolExecutor::getThreadFactory() const {
  return *threadFactory_.load();
}

RejectedExecutionHandler ThreadPoolExecutor::getRejectedExecutionHandler() const {
  return *handler_.load();
}

int ThreadPoolExecutor::getPoolSize() const {
  const LockGuard guard(mainLock_);
  return getPoolSizeNoLock();
}

int ThreadPoolExecutor::getPoolSizeNoLock() const {
  // The last workers may still be in the set when the pool terminates. Do not report them.
  return ctl_.load().isAtLeast(RunState::Tidying) ? 0 : setSize_.load();
}

int ThreadPoolExecutor::getActiveCount() const {
  const LockGuard guard(mainLock_);
  return static_cast<int>(std::ranges::count_if(workers_, &Worker::isActive));
}

int ThreadPoolExecutor::getLargestPoolSize() const {
  const LockGuard guard(mainLock_);
  return largestPoolSize_;
}

std::int64_t ThreadPoolExecutor::getCompletedTaskCount() const {
  const LockGuard guard(mainLock_);
  std::int64_t completed = completedByRetiredWorkers_;
  for (const WorkerPtr& worker : workers_) {
    completed += worker->completedTasks.load();
  }
  return completed;
}

std::int64_t ThreadPoolExecutor::getTaskCount() const {
  const LockGuard guard(mainLock_);
  const std::int64_t completed = getCompletedTaskCount();
  const int active = getActiveCount();
  return completed + active + workQueue_->size();
}

std::string ThreadPoolExecutor::toString() const {
  const LockGuard guard(mainLock_);
  std::string text = "ThreadPoolExecutor[";
  if (isTerminated()) {
    text += "Terminated";
  } else {
    text += isShutdown() ? "Shutting down" : "Running";
  }
  text += ", pool size = " + std::to_string(workers_.size());
  text += ", active threads = " + std::to_string(getActiveCount());
  text += ", queued tasks = " + std::to_string(workQueue_->size());
  text += ", completed tasks = " + std::to_string(getCompletedTaskCount());
  return text + "]";
}

}  // namespace poolbook::jdk
