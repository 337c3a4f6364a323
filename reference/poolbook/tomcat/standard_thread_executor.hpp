/// @file
/// The `<Executor>` element of Tomcat 11's `server.xml`.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "poolbook/tomcat/thread_pool_executor.hpp"

namespace poolbook::tomcat {

/// The element's attributes, with Tomcat's defaults.
struct StandardThreadExecutorOptions {
  int maxThreads = 200;
  int minSpareThreads = 25;  ///< The core size.
  sync::Duration maxIdleTime = std::chrono::seconds(60);
  int maxQueueSize = jdk::kUnbounded;
  std::string namePrefix = "tomcat-exec-";
  bool daemon = true;
  int threadPriority = 5;
  sync::Duration threadRenewalDelay = std::chrono::seconds(1);
};

/// A ThreadPoolExecutor that the server starts and stops. Any thread may call any function.
///
/// Applications share it, so its own `shutdown` calls do nothing: only `stop` ends it. Destroying
/// it is like dropping a jdk::Pool.
class StandardThreadExecutor : public jdk::ExecutorService {
 public:
  using Options = StandardThreadExecutorOptions;

  // NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved.
  explicit StandardThreadExecutor(Options options = {}) : options_(std::move(options)) {}
  ~StandardThreadExecutor() override { dropPools(); }

  /// Builds a new pool from the current settings, unless one is running.
  /// @throws jdk::IllegalArgumentException if the pool refuses the settings.
  void start();
  /// Calls `shutdownNow` and does not wait. Queued tasks are dropped. It can be started again.
  void stop();

  /// @throws jdk::IllegalStateException unless it is started.
  void execute(const jdk::Task& task) override;

  void shutdown() override {}
  std::vector<jdk::Task> shutdownNow() override { return {}; }
  bool awaitTermination(sync::Duration /*timeout*/) override { return false; }
  void close() override {}
  /// @throws jdk::IllegalStateException unless it is started.
  [[nodiscard]] bool isShutdown() const override { return startedPool().isShutdown(); }
  /// @throws jdk::IllegalStateException unless it is started.
  [[nodiscard]] bool isTerminated() const override { return startedPool().isTerminated(); }

  /// Renews the threads: see ThreadPoolExecutor::contextStopping.
  void contextStopping();

  /// @name Settings
  /// A setter records the value for the next `start` and then applies it to the running pool. So,
  /// as in Tomcat, a value that the pool refuses stays recorded.
  /// @{
  void setMaxThreads(int maxThreads);
  void setMinSpareThreads(int minSpareThreads);
  void setMaxIdleTime(sync::Duration maxIdleTime);
  void setThreadRenewalDelay(sync::Duration delay);
  [[nodiscard]] Options getOptions() const;

  /// Resizes the running pool only, and returns false if there is none. It sets core first, so a
  /// valid pair throws jdk::IllegalArgumentException when the new core is above the old max.
  bool resizePool(int corePoolSize, int maximumPoolSize);
  /// Always false: the queue's capacity is fixed.
  static bool resizeQueue(int /*capacity*/) { return false; }
  /// @}

  /// @name Statistics
  /// When it is not started they are 0, and the queue size is -1.
  /// @{
  [[nodiscard]] int getActiveCount() const;
  [[nodiscard]] std::int64_t getCompletedTaskCount() const;
  [[nodiscard]] int getCorePoolSize() const;
  [[nodiscard]] int getLargestPoolSize() const;
  [[nodiscard]] int getPoolSize() const;
  [[nodiscard]] int getQueueSize() const;
  /// @}

 protected:
  /// Makes the pool for `start`.
  virtual jdk::Pool<ThreadPoolExecutor> newPool(ThreadPoolOptions options);

  /// @throws jdk::IllegalStateException unless it is started.
  [[nodiscard]] ThreadPoolExecutor& startedPool() const;

  /// Waits for every thread. A subclass whose overrides tasks can reach calls this in its own
  /// destructor, so that no task meets it half destroyed.
  void dropPools();

 private:
  sync::Atomic<ThreadPoolExecutor*> pool_{"executor", nullptr};

  mutable sync::ReentrantLock lock_{"lifecycle lock"};
  Options options_ POOLBOOK_GUARDED_BY(lock_);
  // Stopped pools are kept too, because `stop` must not wait for their threads.
  std::vector<jdk::Pool<ThreadPoolExecutor>> pools_ POOLBOOK_GUARDED_BY(lock_);
};

}  // namespace poolbook::tomcat
