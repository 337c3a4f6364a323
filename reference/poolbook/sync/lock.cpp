#include "poolbook/sync/lock.hpp"

#include "poolbook/sync/exceptions.hpp"
#include "poolbook/sync/thread.hpp"

namespace poolbook::sync {

ReentrantLock::ReentrantLock(const char* name, Fairness fairness)
    : mutex_(name),
      turnstile_(fairness == Fairness::Fair ? std::make_unique<detail::Turnstile>() : nullptr) {}

POOLBOOK_IMPLEMENTS_LOCK void ReentrantLock::lock(Where where) {
  if (isHeldByCurrentThread()) {
    ++holds_;
    return;
  }
  const Ticket ticket = takeTicket(where);
  mutex_.lock(where);
  becomeOwner(ticket, 1, where);
}

void ReentrantLock::unlock(Where where) {
  requireHeld();
  releaseOneHold(where);
}

bool ReentrantLock::isHeldByCurrentThread() const {
  return owner_.load(std::memory_order_relaxed) == &Thread::current();
}

void ReentrantLock::requireHeld() const {
  if (!isHeldByCurrentThread()) {
    throw IllegalStateException("the calling thread does not hold the lock");
  }
}

POOLBOOK_IMPLEMENTS_LOCK void ReentrantLock::releaseOneHold(Where where) {
  if (--holds_ == 0) {
    stopBeingOwner(where);
    mutex_.unlock(where);
  }
}

ReentrantLock::Ticket ReentrantLock::takeTicket(Where where) {
  return turnstile_ ? turnstile_->takeTicket(where) : Ticket{};
}

void ReentrantLock::becomeOwner(Ticket ticket, int holds, Where where) {
  if (turnstile_) {
    turnstile_->awaitTurn(ticket, mutex_, where);
  }
  owner_.store(&Thread::current(), std::memory_order_relaxed);
  holds_ = holds;
}

void ReentrantLock::stopBeingOwner(Where where) {
  owner_.store(nullptr, std::memory_order_relaxed);
  if (turnstile_) {
    turnstile_->finishTurn(where);
  }
}

}  // namespace poolbook::sync
