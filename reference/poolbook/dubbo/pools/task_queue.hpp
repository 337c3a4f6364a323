/// @file
/// Dubbo's version of the queue that says no.
#pragma once

#include "poolbook/jdk/linked_blocking_queue.hpp"
#include "poolbook/sync/atomic.hpp"

namespace poolbook::dubbo {

class EagerThreadPoolExecutor;

/// Refuses a task, however much room it has, when the pool looks busy and may still grow.
///
/// It is the same trick as tomcat::TaskQueue with a different test for "busy", and that small
/// difference decides when the pool grows. See EagerThreadPoolExecutor::demand.
///
/// @threads Safe.
/// @java `org.apache.dubbo.common.threadpool.support.eager.TaskQueue`
class TaskQueue : public jdk::LinkedBlockingQueue {
 public:
  using LinkedBlockingQueue::LinkedBlockingQueue;
  using LinkedBlockingQueue::offer;

  /// The pool whose numbers `offer` reads. An EagerThreadPoolExecutor sets this itself, and clears
  /// it when it is destroyed.
  void setExecutor(EagerThreadPoolExecutor* executor) { executor_.store(executor); }
  /// Whether a pool is set.
  [[nodiscard]] bool hasExecutor() const { return executor_.load() != nullptr; }

  /// Returns false if the queue is full, or if the pool should start a thread instead.
  /// @throws jdk::RejectedExecutionException if there is no executor.
  bool offer(const jdk::Task& task) override;

  /// Skips the rules of `offer`, but not the capacity, and waits up to `timeout` for room.
  /// @throws jdk::RejectedExecutionException if the executor is missing or shut down.
  /// @throws jdk::InterruptedException
  bool retryOffer(const jdk::Task& task, sync::Duration timeout);

 private:
  [[nodiscard]] const EagerThreadPoolExecutor& executor() const;

  sync::Atomic<EagerThreadPoolExecutor*> executor_{"executor", nullptr};
};

}  // namespace poolbook::dubbo
