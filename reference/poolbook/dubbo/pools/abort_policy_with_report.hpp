/// @file
/// The rejection handler of all Dubbo's pools.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "poolbook/dubbo/logger.hpp"
#include "poolbook/dubbo/url.hpp"
#include "poolbook/jdk/thread_pool_executor.hpp"

namespace poolbook::dubbo {

/// What a pool looked like just after it refused a task. Each number is read separately while the
/// pool runs on, so they need not agree: a report can show a full pool with no active thread.
struct ExhaustionReport {
  std::string threadName;
  int poolSize = 0;
  int activeCount = 0;
  int corePoolSize = 0;
  int maximumPoolSize = 0;
  int largestPoolSize = 0;
  std::int64_t taskCount = 0;
  std::int64_t completedTaskCount = 0;
  bool isShutdown = false;
  bool isTerminated = false;
  bool isTerminating = false;
  std::string protocol;
  std::string host;
  int port = 0;

  /// One line with the word `EXHAUSTED` and the fields above, in Dubbo's order.
  [[nodiscard]] std::string toString() const;
};

/// Hears of each refusal, on the submitting thread. What it throws reaches the submitter.
using ExhaustionListener = std::function<void(const ExhaustionReport&)>;

/// Logs an ExhaustionReport, tells the listeners, and throws it as a RejectedExecutionException.
///
/// It reports a pool that is shut down as exhausted too. In an eager pool it runs before the
/// second attempt to queue, so a task that it has reported may still run.
class AbortPolicyWithReport {
 public:
  /// A null `logger` logs nothing.
  AbortPolicyWithReport(std::string threadName, Url url, Logger logger = logToStandardError);

  /// Listeners are called in the order added. A pool keeps its own copy of the policy, so add them
  /// before you hand it over. @throws jdk::NullPointerException
  void addThreadPoolExhaustedEventListener(ExhaustionListener listener);

  void operator()(const jdk::Task& task, jdk::ThreadPoolExecutor& pool) const;

 private:
  [[nodiscard]] ExhaustionReport reportOn(const jdk::ThreadPoolExecutor& pool) const;

  std::string threadName_;
  Url url_;
  Logger logger_;
  std::vector<ExhaustionListener> listeners_;
};

}  // namespace poolbook::dubbo
