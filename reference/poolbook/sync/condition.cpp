#include "poolbook/sync/condition.hpp"

#include "poolbook/sync/thread.hpp"

namespace poolbook::sync {

void Condition::await(Where where) {
  awaitUntil(Deadline::never(), where);
}

void Condition::awaitUntil(Deadline deadline, Where where) {
  if (!awaitSignal(deadline, OnInterrupt::Stop, where)) {
    Thread::throwIfInterrupted(where);
  }
}

void Condition::awaitUninterruptibly(Where where) {
  awaitSignal(Deadline::never(), OnInterrupt::KeepWaiting, where);
}

void Condition::signal(Where where) {
  lock_.requireHeld();
  if (waiters_.empty()) {
    return;
  }
  // Only a search ever picks another than the oldest, to show that nothing depends on the order.
  detail::Runtime* runtime = lock_.turnstile_ ? nullptr : detail::context.runtime;
  const std::size_t index = runtime != nullptr ? runtime->chooseWaiter(waiters_.size()) : 0;
  wake(*waiters_[index], where);
  waiters_.erase(waiters_.begin() + static_cast<std::ptrdiff_t>(index));
}

void Condition::signalAll(Where where) {
  lock_.requireHeld();
  for (Waiter* waiter : waiters_) {
    wake(*waiter, where);
  }
  waiters_.clear();
}

// Returns whether a signal ended the wait.
bool Condition::awaitSignal(Deadline deadline, OnInterrupt onInterrupt, Where where) {
  lock_.requireHeld();
  Waiter self{Thread::current()};
  waiters_.push_back(&self);
  const int holds = lock_.holds_;
  lock_.stopBeingOwner(where);

  // An interrupt sets the flag and then unparks, so one that comes after this test still ends
  // the park.
  const auto interrupted = [&] {
    return onInterrupt == OnInterrupt::Stop && self.thread.isInterrupted(where);
  };
  while (!self.signalled && !deadline.hasPassed() && !interrupted()) {
    lock_.mutex_.parkUnlocked(deadline, where);
  }

  if (!self.signalled) {
    std::erase(waiters_, &self);
    self.ticket = lock_.takeTicket(where);
  }
  lock_.becomeOwner(self.ticket, holds, where);
  return self.signalled;
}

void Condition::wake(Waiter& waiter, Where where) {
  waiter.signalled = true;
  // On a fair lock the waiter joins the line now, ahead of threads that arrive while it wakes.
  waiter.ticket = lock_.takeTicket(where);
  detail::unpark(waiter.thread, where);
}

}  // namespace poolbook::sync
