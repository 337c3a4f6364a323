#include "poolbook/sync/detail/parker.hpp"

#include "poolbook/sync/thread.hpp"

namespace poolbook::sync::detail {

void park(Deadline deadline, Where where) {
  if (Runtime* runtime = context.runtime) {
    runtime->park(deadline, where);
  } else {
    ThreadAccess::parker(Thread::current()).park(deadline);
  }
}

void unpark(Thread& thread, Where where) {
  if (Runtime* runtime = context.runtime) {
    runtime->unpark(thread, where);
  } else {
    ThreadAccess::parker(thread).unpark();
  }
}

void Parker::park(Deadline deadline) {
  std::unique_lock guard(mutex_);
  const auto hasPermit = [this] { return hasPermit_; };
  if (deadline.isNever()) {
    permitGiven_.wait(guard, hasPermit);
  } else {
    permitGiven_.wait_until(guard, deadline.when(), hasPermit);
  }
  hasPermit_ = false;
}

void Parker::unpark() {
  // Held to the end, or the thread could wake, finish and take its Parker with it.
  const std::scoped_lock guard(mutex_);
  hasPermit_ = true;
  permitGiven_.notify_one();
}

}  // namespace poolbook::sync::detail
