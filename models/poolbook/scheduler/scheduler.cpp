#include "poolbook/scheduler/scheduler.hpp"

#include "poolbook/scheduler/detail/observed_runtime.hpp"
#include "poolbook/scheduler/detail/scheduled_runtime.hpp"

namespace poolbook::scheduler {

namespace {

detail::VirtualRuntime& currentRuntime() {
  auto* runtime = dynamic_cast<detail::VirtualRuntime*>(sync::detail::context.runtime);
  if (runtime == nullptr) {
    throw sync::IllegalStateException("this call works only inside scheduler::run");
  }
  return *runtime;
}

}  // namespace

void run(const std::function<void()>& body, Threads threads) {
  if (threads == Threads::Scheduled) {
    detail::ScheduledRuntime().run(body);
  } else {
    detail::ObservedRuntime().run(body);
  }
}

void settle() {
  currentRuntime().settle(sync::Where::current());
}

void advance(sync::Duration time) {
  detail::VirtualRuntime& runtime = currentRuntime();
  // Not Thread::sleep, which would clear the caller's interrupt flag and throw.
  const auto deadline = sync::Deadline::after(time);
  while (!deadline.hasPassed()) {
    runtime.park(deadline, sync::Where::current());
  }
  settle();
}

sync::Deadline nextTimeout() {
  return currentRuntime().nextTimeout();
}

std::vector<std::string> liveThreads() {
  return currentRuntime().liveThreads();
}

}  // namespace poolbook::scheduler
