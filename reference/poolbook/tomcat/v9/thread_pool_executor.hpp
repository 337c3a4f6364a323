/// @file
/// Tomcat 9.0.27's pool, the design that most articles describe.
#pragma once

#include "poolbook/tomcat/thread_pool_executor.hpp"

namespace poolbook::tomcat::v9 {

/// Each override here is one difference from Tomcat 11.
/// @threads Safe, from the pool's own tasks too.
/// @java `org.apache.tomcat.util.threads.ThreadPoolExecutor` in Tomcat 9.0.27.
class ThreadPoolExecutor : public tomcat::ThreadPoolExecutor {
 public:
  using tomcat::ThreadPoolExecutor::ThreadPoolExecutor;

  /// The timed `execute` with no time. So an interrupted submitter that reaches `force` is
  /// rejected even when the queue has room.
  void execute(const jdk::Task& task) override { execute(task, sync::Duration::zero()); }

  /// Waits up to `timeout` for room in the queue before it rejects.
  /// An interrupt becomes the cause of a RejectedExecutionException, and the flag is lost.
  void execute(const jdk::Task& task, sync::Duration timeout);

 protected:
  /// Counts a task twice when its thread is then renewed (Tomcat bug 64765).
  void afterExecute(const jdk::Task& task, const std::exception_ptr& thrown) override;

  /// The JDK's rule, which can strand a task (Tomcat bug 65454).
  [[nodiscard]] bool needsReplacement(int workerCount) const override;

  /// Takes the pool's lock, up to three times for each task.
  [[nodiscard]] int poolSizeForOffer() const override { return getPoolSize(); }

 private:
  void forceOrReject(TaskQueue& queue, const jdk::Task& task, sync::Duration timeout);
};

}  // namespace poolbook::tomcat::v9
