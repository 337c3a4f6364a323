#include "poolbook/dubbo/pools/task_queue.hpp"

#include "poolbook/dubbo/pools/eager_thread_pool_executor.hpp"

namespace poolbook::dubbo {

// [offer]
bool TaskQueue::offer(const jdk::Task& task) {
  const EagerThreadPoolExecutor& pool = executor();
  const int size = pool.getPoolSize();
  // A worker seems to be free. The demand is the active workers in 3.3, and the unfinished tasks,
  // with this one, in 2.7.
  if (pool.demand() < size) {
    return LinkedBlockingQueue::offer(task);
  }
  // Pretend to be full, so that the pool starts a thread.
  if (size < pool.getMaximumPoolSize()) {
    return false;
  }
  // The pool cannot grow, so the task must wait.
  return LinkedBlockingQueue::offer(task);
}
// [/offer]

// Nothing tests the state or the worker count after this insert. If the pool shuts down or its
// last worker retires first, the task is accepted and never run.
bool TaskQueue::retryOffer(const jdk::Task& task, sync::Duration timeout) {
  if (executor().isShutdown()) {
    throw jdk::RejectedExecutionException("task rejected: the executor is shut down");
  }
  return LinkedBlockingQueue::offer(task, timeout);
}

const EagerThreadPoolExecutor& TaskQueue::executor() const {
  const EagerThreadPoolExecutor* pool = executor_.load();
  if (pool == nullptr) {
    throw jdk::RejectedExecutionException("task rejected: the queue has no executor");
  }
  return *pool;
}

}  // namespace poolbook::dubbo
