#include "poolbook/tomcat/task_thread.hpp"

#include <memory>
#include <utility>

namespace poolbook::tomcat {

TaskThread::TaskThread(sync::ThreadOptions options, Body body)
    : Thread(std::move(options), std::move(body)), creationTime_(detail::currentTime()) {}

void TaskThread::run() {
  try {
    Thread::run();
  } catch (const StopPooledThreadException&) {
    return;  // Not a failure, so the uncaught-exception handler must not hear of it.
  }
}

jdk::ThreadFactory taskThreadFactory(sync::ThreadOptions options) {
  return [namer = jdk::ThreadNamer(std::move(options))](sync::Thread::Body body) {
    return std::make_shared<TaskThread>(namer.next(), std::move(body));
  };
}

}  // namespace poolbook::tomcat
