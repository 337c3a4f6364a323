#include "poolbook/dubbo/pools/eager_thread_pool_executor.hpp"

#include <utility>

namespace poolbook::dubbo {

using jdk::RejectedExecutionException;

EagerThreadPoolExecutor::EagerThreadPoolExecutor(Options options)
    : ThreadPoolExecutor({
          .corePoolSize = options.corePoolSize,
          .maximumPoolSize = options.maximumPoolSize,
          .keepAliveTime = options.keepAliveTime,
          .workQueue = options.workQueue.value_or(std::make_shared<TaskQueue>(1)),
          .threadFactory = std::move(options.threadFactory),
          .handler = std::move(options.handler),
      }),
      queue_(dynamic_cast<TaskQueue&>(getQueue())) {
  if (queue_.hasExecutor()) {
    throw jdk::IllegalArgumentException("a TaskQueue can serve only one pool at a time");
  }
}

void EagerThreadPoolExecutor::afterConstruction() {
  queue_.setExecutor(this);
}

EagerThreadPoolExecutor::~EagerThreadPoolExecutor() {
  queue_.setExecutor(nullptr);  // The queue is shared, and may outlive us.
}

// [execute]
void EagerThreadPoolExecutor::execute(const jdk::Task& task) {
  task.requireNonNull();
  submissionStarted();
  try {
    ThreadPoolExecutor::execute(task);
  } catch (const RejectedExecutionException&) {
    // Usually the queue is simply full, and the retry fails too.
    // Race: the queue said no only so that the pool would grow, and another submitter then took the
    // last slot. In that case there is room, and the retry finds it.
    retryOrReject(task, std::current_exception());
  } catch (...) {
    submissionFailed();
    throw;
  }
}
// [/execute]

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
