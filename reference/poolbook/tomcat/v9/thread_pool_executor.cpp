#include "poolbook/tomcat/v9/thread_pool_executor.hpp"

// NOLINTBEGIN(bugprone-parent-virtual-call): 9.0.27 builds on the JDK's pool, not on Tomcat 11's.

namespace poolbook::tomcat::v9 {

using jdk::RejectedExecutionException;
using jdk::Task;

void ThreadPoolExecutor::execute(const Task& task, sync::Duration timeout) {
  addToSubmittedCount(1);
  try {
    jdk::ThreadPoolExecutor::execute(task);
  } catch (const RejectedExecutionException&) {
    auto* queue = dynamic_cast<TaskQueue*>(&getQueue());
    if (queue == nullptr) {
      addToSubmittedCount(-1);
      throw;
    }
    forceOrReject(*queue, task, timeout);
  }
}

void ThreadPoolExecutor::forceOrReject(TaskQueue& queue, const Task& task, sync::Duration timeout) {
  try {
    if (!queue.force(task, timeout)) {
      addToSubmittedCount(-1);
      throw RejectedExecutionException("task rejected: the queue is full");
    }
  } catch (const jdk::InterruptedException&) {
    addToSubmittedCount(-1);
    throw RejectedExecutionException("task rejected: the submitter was interrupted",
                                     std::current_exception());
  }
}

void ThreadPoolExecutor::afterExecute(const Task& /*task*/, const std::exception_ptr& thrown) {
  addToSubmittedCount(-1);
  if (!thrown) {
    stopCurrentThreadIfNeeded();
  }
}

bool ThreadPoolExecutor::needsReplacement(int workerCount) const {
  return jdk::ThreadPoolExecutor::needsReplacement(workerCount);
}

}  // namespace poolbook::tomcat::v9

// NOLINTEND(bugprone-parent-virtual-call)
