#include "poolbook/dubbo/pools/eager_thread_pool_executor.hpp"

#include <utility>

namespace poolbook::dubbo {

using jdk::RejectedExecutionException;

EagerThreadPoolExecutor::EagerThreadPoolExecutor(Options options)
    : ThreadPoolExecutor({
          .corePoolSize = options.corePoolSize,
          .maximumPoolSize = options.maximumPoolSize,
          .keepAliveTime = options.keepAliveTime,
          .workQueue = options.workQueue,
          .threadFactory = std::move(options.threadFactory),
          .handler = std::move(options.handler),
      }),
      queue_(*options.workQueue) {}

void EagerThreadPoolExecutor::afterConstruction() {
  queue_.setExecutor(this);
}

EagerThreadPoolExecutor::~EagerThreadPoolExecutor() {
  queue_.setExecutor(nullptr);  // The queue is shared, and may outlive us.
}

void EagerThreadPoolExecutor::execute(const jdk::Task& task) {
  task.requireNonNull();
  submissionStarted();
  try {
    ThreadPoolExecutor::execute(task);
  } catch (const RejectedExecutionException&) {
    // Race: the queue said no so that the pool would grow, but another submitter took the last
    // slot. The queue was never really full, so ask again.
    retryOrReject(task, std::current_exception());
  } catch (...) {
    submissionFailed();
    throw;
  }
}

void EagerThreadPoolExecutor::retryOrReject(const jdk::Task& task,
                                            const std::exception_ptr& refusal) {
  try {
    if (!queue_.retryOffer(task, sync::Duration::zero())) {
      submissionFailed();
      throw RejectedExecutionException("task rejected: the queue is full", refusal);
    }
  } catch (const jdk::InterruptedException&) {
    submissionFailed();
    throw RejectedExecutionException("task rejected: the submitter was interrupted",
                                     std::current_exception());
  }
}

}  // namespace poolbook::dubbo
