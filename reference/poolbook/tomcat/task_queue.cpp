#include "poolbook/tomcat/task_queue.hpp"

#include "poolbook/tomcat/thread_pool_executor.hpp"

namespace poolbook::tomcat {

using jdk::Task;

// [offer]
// The pool size is read afresh for each rule, and nothing holds it still until the insert. A
// worker can retire in that gap, and leave the task that was counting on it stranded.
bool TaskQueue::offer(const Task& task) {
  const ThreadPoolExecutor* pool = parent_.load();
  if (pool == nullptr) {
    return LinkedBlockingQueue::offer(task);
  }
  // The pool cannot grow, so the task must wait.
  if (const int size = pool->poolSizeForOffer(); size == pool->getMaximumPoolSize()) {
    return LinkedBlockingQueue::offer(task);
  }
  // A worker is free for it. The submitted count already includes this task, hence `<=`.
  if (const int submitted = pool->getSubmittedCount(); submitted <= pool->poolSizeForOffer()) {
    return LinkedBlockingQueue::offer(task);
  }
  // Pretend to be full, so that the pool starts a thread.
  if (const int size = pool->poolSizeForOffer(); size < pool->getMaximumPoolSize()) {
    return false;
  }
  // The pool is above max, because max was lowered, or it has just grown to max.
  return LinkedBlockingQueue::offer(task);
}
// [/offer]

// [force]
// Nothing tests the state again after the insert, so a pool that shuts down in between accepts a
// task that it will never run.
bool TaskQueue::force(const Task& task) {
  requireRunningParent();
  return LinkedBlockingQueue::offer(task);
}
// [/force]

bool TaskQueue::force(const Task& task, sync::Duration timeout) {
  requireRunningParent();
  return LinkedBlockingQueue::offer(task, timeout);
}

void TaskQueue::requireRunningParent() const {
  const ThreadPoolExecutor* pool = parent_.load();
  if (pool == nullptr || pool->isShutdown()) {
    throw jdk::RejectedExecutionException("task rejected: the executor is not running");
  }
}

Task TaskQueue::poll(sync::Duration timeout) {
  Task task = LinkedBlockingQueue::poll(timeout);
  if (!task) {
    if (ThreadPoolExecutor* pool = parent_.load()) {
      pool->stopCurrentThreadIfNeeded();
    }
  }
  return task;
}

Task TaskQueue::take() {
  // A core thread would wait here for ever, and never reach the renewal check in `poll`.
  if (const ThreadPoolExecutor* pool = parent_.load();
      pool != nullptr && pool->currentThreadShouldBeStopped()) {
    return poll(pool->getKeepAliveTime().inMilliseconds());
  }
  return LinkedBlockingQueue::take();
}

}  // namespace poolbook::tomcat
