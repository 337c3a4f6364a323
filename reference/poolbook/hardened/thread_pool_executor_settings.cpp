// What is left once the algorithm is taken out: settings, statistics, and owning the threads.

#include <algorithm>
#include <utility>

#include "poolbook/hardened/thread_pool_executor.hpp"
#include "poolbook/jdk/detail/checked_settings.hpp"

namespace poolbook::hardened {

using jdk::Task;
using sync::LockGuard;

ThreadPoolExecutor::ThreadPoolExecutor(Options options) : options_(std::move(options)) {
  jdk::detail::checkSizes(options_.corePoolSize, options_.maximumPoolSize);
  jdk::detail::checkKeepAlive(options_.keepAliveTime, false);
  if (options_.queueCapacity < 0) {
    throw jdk::IllegalArgumentException("the queue's capacity must be 0 or more");
  }
  jdk::detail::requireNonNull(options_.threadFactory, "the thread factory");
}

// Whether the factory gives null, throws, or gives a thread that will not start, the answer is no.
bool ThreadPoolExecutor::startThreadFor(const std::shared_ptr<Worker>& worker) {
  // The worker owns the thread, so the thread refers to the worker weakly.
  const auto body = [this, weak = std::weak_ptr(worker)] {
    if (const auto self = weak.lock()) {
      runWorker(*self);
    }
    releaseFinishedThreads();
  };
  try {
    worker->thread = options_.threadFactory(body);
    if (!worker->thread) {
      return false;
    }
    threadsToJoin_.add(worker->thread);
    worker->thread->start();
    return true;
  } catch (const jdk::IllegalThreadStateException&) {
    return false;  // The factory started it. It may reach the pool, so it must still be joined.
  } catch (...) {
    threadsToJoin_.remove(worker->thread);
    return false;
  }
}

void ThreadPoolExecutor::releaseFinishedThreads() {
  std::vector<sync::ThreadPtr> finished;  // Declared first, so that it is dropped after unlocking.
  const LockGuard guard(lock_);
  finished = threadsToJoin_.takeFinished(workers_.size());
}

bool ThreadPoolExecutor::prestartCoreThread() {
  const LockGuard guard(lock_);
  if (state_ != jdk::RunState::Running || size() >= options_.corePoolSize) {
    return false;
  }
  if (queue_.empty()) {
    return tryStartWorker(nullptr);
  }
  const int before = size();
  startWorkersForQueue();
  return size() > before;
}

bool ThreadPoolExecutor::remove(const Task& task) {
  const LockGuard guard(lock_);
  const auto found = std::ranges::find(queue_, task);
  if (found == queue_.end()) {
    return false;
  }
  queue_.erase(found);
  return true;
}

// Each works out its deadline again.
void ThreadPoolExecutor::wakeIdleWorkers() {
  for (Worker* worker : idle_) {
    worker->woken.signal();
  }
}

void ThreadPoolExecutor::setCorePoolSize(int size) {
  const LockGuard guard(lock_);
  jdk::detail::checkSizes(size, options_.maximumPoolSize);
  options_.corePoolSize = size;
  wakeIdleWorkers();
}

void ThreadPoolExecutor::setKeepAliveTime(sync::Duration time) {
  const LockGuard guard(lock_);
  jdk::detail::checkKeepAlive(time, coreThreadsTimeOut_);
  options_.keepAliveTime = time;
  wakeIdleWorkers();
}

void ThreadPoolExecutor::allowCoreThreadTimeOut(bool allow) {
  const LockGuard guard(lock_);
  jdk::detail::checkKeepAlive(options_.keepAliveTime, allow);
  coreThreadsTimeOut_ = allow;
  wakeIdleWorkers();
}

void ThreadPoolExecutor::setThreadFactory(jdk::ThreadFactory factory) {
  const LockGuard guard(lock_);
  options_.threadFactory = jdk::detail::requireNonNull(std::move(factory), "the thread factory");
}

bool ThreadPoolExecutor::isShutdown() const {
  const LockGuard guard(lock_);
  return state_ != jdk::RunState::Running;
}

int ThreadPoolExecutor::getCorePoolSize() const {
  const LockGuard guard(lock_);
  return options_.corePoolSize;
}

int ThreadPoolExecutor::getMaximumPoolSize() const {
  const LockGuard guard(lock_);
  return options_.maximumPoolSize;
}

sync::Duration ThreadPoolExecutor::getKeepAliveTime() const {
  const LockGuard guard(lock_);
  return options_.keepAliveTime;
}

bool ThreadPoolExecutor::allowsCoreThreadTimeOut() const {
  const LockGuard guard(lock_);
  return coreThreadsTimeOut_;
}

jdk::ThreadFactory ThreadPoolExecutor::getThreadFactory() const {
  const LockGuard guard(lock_);
  return options_.threadFactory;
}

int ThreadPoolExecutor::getPoolSize() const {
  const LockGuard guard(lock_);
  return size();
}

int ThreadPoolExecutor::getActiveCount() const {
  const LockGuard guard(lock_);
  return size() - static_cast<int>(idle_.size());
}

int ThreadPoolExecutor::getLargestPoolSize() const {
  const LockGuard guard(lock_);
  return largestPoolSize_;
}

std::int64_t ThreadPoolExecutor::getCompletedTaskCount() const {
  const LockGuard guard(lock_);
  return completedTasks_;
}

std::int64_t ThreadPoolExecutor::getTaskCount() const {
  const LockGuard guard(lock_);
  return completedTasks_ + getActiveCount() + getQueueSize();
}

int ThreadPoolExecutor::getQueueSize() const {
  const LockGuard guard(lock_);
  return static_cast<int>(queue_.size());
}

std::vector<Task> ThreadPoolExecutor::getQueuedTasks() const {
  const LockGuard guard(lock_);
  return {queue_.begin(), queue_.end()};
}

bool ThreadPoolExecutor::isOwnThread() const {
  const LockGuard guard(lock_);
  return threadsToJoin_.contains(sync::Thread::current());
}

std::vector<Task> ThreadPoolExecutor::joinWorkers() {
  jdk::detail::joinAll([this] {
    const LockGuard guard(lock_);
    return threadsToJoin_.takeOldest();
  });
  return {};  // The last worker leaves only when the queue is empty.
}

}  // namespace poolbook::hardened
