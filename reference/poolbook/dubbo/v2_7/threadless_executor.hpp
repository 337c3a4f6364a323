/// @file
/// Dubbo 2.7.9's ThreadlessExecutor.
#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "poolbook/dubbo/caller_executor.hpp"
#include "poolbook/dubbo/logger.hpp"
#include "poolbook/jdk/linked_blocking_queue.hpp"

namespace poolbook::dubbo::v2_7 {

/// Good for one wait. It expects exactly one task, the response or the timeout, and passes any that
/// come later to a shared pool.
/// @threads Any thread may post a task or shut it down. Only the caller waits.
/// @java `ThreadlessExecutor` in Dubbo 2.7.9.
class ThreadlessExecutor : public CallerExecutor {
 public:
  /// `shared` must outlive it. What a task throws is logged and dropped.
  explicit ThreadlessExecutor(jdk::Executor& shared, Logger logger = logToStandardError);

  /// Waits for one task, with no timeout, and runs it and any behind it. A second call returns at
  /// once. @throws jdk::InterruptedException, after which it still counts as waiting, so later
  /// tasks are queued for a thread that has gone.
  void waitAndDrain();

  /// Queues the task while the caller is waiting, and after that gives it to the shared pool.
  void execute(const jdk::Task& task) override;

  /// True until just before the first task runs.
  [[nodiscard]] bool isWaiting() const { return waiting_.load(); }

  /// The future that notifyReturn fails.
  void setWaitingFuture(const std::shared_ptr<DefaultFuture>& future) override;

  /// Posts a task that fails the waiting future with `error`, unless it is done by then.
  void notifyReturn(const std::exception_ptr& error);

  /// It has no shut-down state. This only calls notifyReturn, with an IllegalStateException.
  std::vector<jdk::Task> shutdownNow() override;
  /// Always false.
  [[nodiscard]] bool isShutdown() const override { return false; }

  /// One `waitAndDrain`. The timeout starts only after that.
  sync::Deadline drainFor(const DefaultFuture& future, sync::Duration timeout) override;
  void releaseCaller() override;

 private:
  jdk::Executor& shared_;
  const Logger logger_;
  jdk::LinkedBlockingQueue queue_;
  sync::Atomic<bool> finished_{"finished", false};

  sync::ReentrantLock lock_{"threadless lock"};
  sync::Atomic<bool> waiting_{"waiting", true};  // Written only under the lock.
  std::weak_ptr<DefaultFuture> waitingFuture_;  // Set before any other thread can see the executor.
};

}  // namespace poolbook::dubbo::v2_7
