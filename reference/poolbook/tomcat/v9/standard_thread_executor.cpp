#include "poolbook/tomcat/v9/standard_thread_executor.hpp"

#include <utility>

namespace poolbook::tomcat::v9 {

void StandardThreadExecutor::execute(const jdk::Task& task) {
  tomcat::ThreadPoolExecutor& pool = startedPool();
  try {
    pool.execute(task);
  } catch (const jdk::RejectedExecutionException&) {
    if (!dynamic_cast<TaskQueue&>(pool.getQueue()).force(task)) {
      throw jdk::RejectedExecutionException("task rejected: the queue is full");
    }
  }
}

void StandardThreadExecutor::execute(const jdk::Task& task, sync::Duration timeout) {
  dynamic_cast<ThreadPoolExecutor&>(startedPool()).execute(task, timeout);
}

jdk::Pool<tomcat::ThreadPoolExecutor> StandardThreadExecutor::newPool(ThreadPoolOptions options) {
  return jdk::makePool<ThreadPoolExecutor>(std::move(options));
}

}  // namespace poolbook::tomcat::v9
