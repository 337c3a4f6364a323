/// @file
/// Tomcat 11's pool. v9/thread_pool_executor.hpp has what 9.0.27 did differently.
#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <limits>
#include <memory>
#include <optional>

#include "poolbook/jdk/thread_pool_executor.hpp"
#include "poolbook/tomcat/task_queue.hpp"
#include "poolbook/tomcat/task_thread.hpp"

namespace poolbook::tomcat {

/// Tomcat's default handler: a RejectedExecutionException with no details.
struct RejectPolicy {
  void operator()(const jdk::Task& task, jdk::ThreadPoolExecutor& pool) const;
};

/// The same fields as jdk::ThreadPoolOptions. The defaults are those of a connector's own pool.
struct ThreadPoolOptions {
  int corePoolSize = 10;
  int maximumPoolSize = 200;
  sync::Duration keepAliveTime = std::chrono::seconds(60);
  /// If it is left out, each pool makes an unbounded TaskQueue of its own. With any other kind of
  /// queue, the pool decides as the JDK's does.
  std::optional<std::shared_ptr<jdk::BlockingQueue>> workQueue;
  jdk::ThreadFactory threadFactory = taskThreadFactory();
  /// Runs *before* the pool tries `force`, which it does only if the handler throws.
  jdk::RejectedExecutionHandler handler = RejectPolicy();
};

/// A pool that prefers growing to queueing. The decision is in TaskQueue::offer; this class keeps
/// the count that `offer` needs, and gives a refused task a second chance.
///
/// Make one with `jdk::makePool<tomcat::ThreadPoolExecutor>`. All core threads start at once.
class ThreadPoolExecutor : public jdk::ThreadPoolExecutor {
 public:
  using Options = ThreadPoolOptions;

  /// @throws jdk::IllegalArgumentException if the TaskQueue already belongs to another pool.
  explicit ThreadPoolExecutor(Options options = {});
  ~ThreadPoolExecutor() override;

  void execute(const jdk::Task& task) override;

  /// Tasks submitted and not yet finished. It drifts upwards, for good, with each task that leaves
  /// by another door, such as `remove` or a discarding handler. The pool then grows needlessly.
  [[nodiscard]] int getSubmittedCount() const { return submittedCount_.load(); }

  /// @name Thread renewal
  /// A stopped web application may have left thread-locals in the workers, which would keep all
  /// its classes in memory. So Tomcat replaces every thread that is older than the stop, gradually.
  /// @{

  /// Marks every existing TaskThread as stale.
  void contextStopping();
  /// The least time between two renewals; 1 s at first. A negative delay turns renewal off.
  void setThreadRenewalDelay(sync::Duration delay) { threadRenewalDelay_.store(delay); }
  [[nodiscard]] sync::Duration getThreadRenewalDelay() const { return threadRenewalDelay_.load(); }
  /// @}

 protected:
  void afterConstruction() override;
  /// An override must call this one, or the submitted count never falls.
  void afterExecute(const jdk::Task& task, const std::exception_ptr& thrown) override;
  [[nodiscard]] bool needsReplacement(int workerCount) const override;

  /// The pool size as TaskQueue::offer reads it.
  [[nodiscard]] virtual int poolSizeForOffer() const { return getPoolSizeNoLock(); }

  /// Whether the calling thread is stale.
  [[nodiscard]] bool currentThreadShouldBeStopped() const;
  /// @throws StopPooledThreadException if the caller is stale and it is its turn to be renewed.
  void stopCurrentThreadIfNeeded();

  void addToSubmittedCount(int delta, sync::Where where = sync::Where::current()) {
    submittedCount_.addAndGet(delta, where);
  }

 private:
  friend class TaskQueue;

  // Times are milliseconds on the Clock.
  static constexpr std::int64_t kLongAgo = std::numeric_limits<std::int64_t>::min();

  sync::Atomic<int> submittedCount_{"submittedCount"};
  sync::Atomic<sync::Duration> threadRenewalDelay_{"threadRenewalDelay", std::chrono::seconds(1)};
  sync::Atomic<std::int64_t> lastContextStop_{"lastContextStop", kLongAgo};
  sync::Atomic<std::int64_t> lastRenewal_{"lastRenewal", kLongAgo};
};

}  // namespace poolbook::tomcat
