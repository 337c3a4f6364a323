/// @file
/// Dubbo 3.3's ThreadlessExecutor. v2_7/threadless_executor.hpp has the older design.
#pragma once

#include <utility>
#include <vector>

#include "poolbook/dubbo/caller_executor.hpp"
#include "poolbook/dubbo/logger.hpp"
#include "poolbook/jdk/linked_blocking_queue.hpp"

namespace poolbook::dubbo {

/// A queue, and one slot that says who is waiting: nobody, a thread, or "shut down".
/// @threads Any thread may post a task or shut it down, with the races that are noted below. Only
/// one can wait.
/// @java `ThreadlessExecutor` in Dubbo 3.3.
class ThreadlessExecutor : public CallerExecutor {
 public:
  /// What a task throws is logged and dropped.
  explicit ThreadlessExecutor(Logger logger = logToStandardError) : logger_(std::move(logger)) {}

  /// Runs every queued task. If there is none, it first waits for a task, the deadline or shutdown;
  /// the last two return normally. While one thread is waiting, a second does not wait.
  /// @throws jdk::InterruptedException, even if tasks are queued.
  void waitAndDrain(sync::Deadline deadline);

  /// Queues the task for the next `waitAndDrain`.
  /// @throws jdk::RejectedExecutionException after shutdown.
  /// @throws jdk::ClassCastException, rarely, during shutdown. The task runs all the same.
  void execute(const jdk::Task& task) override;

  /// Runs what is left on the calling thread, and so returns nothing.
  /// @throws jdk::ClassCastException, rarely, if another thread is shutting it down too.
  std::vector<jdk::Task> shutdownNow() override;
  [[nodiscard]] bool isShutdown() const override;

  /// Drains until the future is done, and then always shuts down.
  /// @throws jdk::TimeoutException at the deadline.
  sync::Deadline drainFor(const DefaultFuture& future, sync::Duration timeout) override;
  void releaseCaller() override;

 private:
  jdk::Task awaitTask(sync::Deadline deadline);
  bool wakeWaiter();
  void runFrom(jdk::Task task);

  const Logger logger_;
  jdk::LinkedBlockingQueue queue_;
  sync::AtomicReference<sync::Thread> waiter_{"waiter"};
};

}  // namespace poolbook::dubbo
