#include "poolbook/dubbo/pools/abort_policy_with_report.hpp"

#include <sstream>
#include <utility>

#include "poolbook/jdk/detail/checked_settings.hpp"

namespace poolbook::dubbo {

std::string ExhaustionReport::toString() const {
  std::ostringstream text;
  text << std::boolalpha << "Pool EXHAUSTED: thread name " << threadName << ", pool size "
       << poolSize << " (active " << activeCount << ", core " << corePoolSize << ", max "
       << maximumPoolSize << ", largest " << largestPoolSize << "), tasks " << taskCount
       << " (completed " << completedTaskCount << "), isShutdown " << isShutdown
       << ", isTerminated " << isTerminated << ", isTerminating " << isTerminating << ", at "
       << protocol << "://" << host << ':' << port;
  return text.str();
}

AbortPolicyWithReport::AbortPolicyWithReport(std::string threadName, Url url, Logger logger)
    : threadName_(std::move(threadName)), url_(std::move(url)), logger_(std::move(logger)) {}

void AbortPolicyWithReport::addThreadPoolExhaustedEventListener(ExhaustionListener listener) {
  listeners_.push_back(jdk::detail::requireNonNull(std::move(listener), "the listener"));
}

void AbortPolicyWithReport::operator()(const jdk::Task& /*task*/,
                                       jdk::ThreadPoolExecutor& pool) const {
  const ExhaustionReport report = reportOn(pool);
  const std::string text = report.toString();
  detail::warn(logger_, text);
  for (const ExhaustionListener& listener : listeners_) {
    listener(report);
  }
  throw jdk::RejectedExecutionException(text);
}

ExhaustionReport AbortPolicyWithReport::reportOn(const jdk::ThreadPoolExecutor& pool) const {
  return {
      .threadName = threadName_,
      .poolSize = pool.getPoolSize(),
      .activeCount = pool.getActiveCount(),
      .corePoolSize = pool.getCorePoolSize(),
      .maximumPoolSize = pool.getMaximumPoolSize(),
      .largestPoolSize = pool.getLargestPoolSize(),
      .taskCount = pool.getTaskCount(),
      .completedTaskCount = pool.getCompletedTaskCount(),
      .isShutdown = pool.isShutdown(),
      .isTerminated = pool.isTerminated(),
      .isTerminating = pool.isTerminating(),
      .protocol = url_.getProtocol(),
      .host = url_.getHost(),
      .port = url_.getPort(),
  };
}

}  // namespace poolbook::dubbo
