/// @file
/// Tomcat's trick: a queue that says no.
#pragma once

#include "poolbook/jdk/linked_blocking_queue.hpp"
#include "poolbook/sync/atomic.hpp"

namespace poolbook::tomcat {

class ThreadPoolExecutor;

/// A queue that can be asked a second time, after the pool has failed to grow (Tomcat 11).
/// @threads Safe, and a subclass must be too.
/// @java `RetryableQueue` in Tomcat 11.
class RetryableQueue {
 public:
  virtual ~RetryableQueue() = default;

  /// Inserts the task if there is room, and says whether it did.
  /// @throws jdk::RejectedExecutionException if the pool is not running.
  virtual bool force(const jdk::Task& task) = 0;
};

/// Makes a JDK pool grow first and queue last.
///
/// The JDK starts a thread beyond core only when `offer` fails. So this queue fails on purpose,
/// however much room it has, whenever every worker is taken and the pool may still grow.
///
/// @threads Safe. @java `org.apache.tomcat.util.threads.TaskQueue`
class TaskQueue : public jdk::LinkedBlockingQueue, public RetryableQueue {
 public:
  using LinkedBlockingQueue::LinkedBlockingQueue;
  using LinkedBlockingQueue::offer;
  using LinkedBlockingQueue::poll;

  /// The pool whose numbers `offer` reads. A tomcat::ThreadPoolExecutor sets this itself, and
  /// clears it when it is destroyed. With no parent, this is an ordinary queue.
  void setParent(ThreadPoolExecutor* parent) { parent_.store(parent); }
  /// Whether a pool is set.
  [[nodiscard]] bool hasParent() const { return parent_.load() != nullptr; }

  /// Returns false if the queue is full, or if the pool should start a thread instead.
  bool offer(const jdk::Task& task) override;

  /// Skips the rules of `offer`, but not the capacity.
  bool force(const jdk::Task& task) override;

  /// Like `force(task)`, but waits for room. Only 9.0.27 has this.
  /// @throws jdk::InterruptedException
  bool force(const jdk::Task& task, sync::Duration timeout);

  /// A stale thread that finds no task may be stopped here.
  /// @throws StopPooledThreadException
  jdk::Task poll(sync::Duration timeout) override;

  /// A stale thread waits only for one keep-alive, so unlike other queues this can return null.
  jdk::Task take() override;

 private:
  void requireRunningParent() const;

  sync::Atomic<ThreadPoolExecutor*> parent_{"parent", nullptr};
};

}  // namespace poolbook::tomcat
