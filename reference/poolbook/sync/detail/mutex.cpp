#include "poolbook/sync/detail/mutex.hpp"

#include "poolbook/sync/thread.hpp"

namespace poolbook::sync::detail {

// A thread that sleeps on the mutex makes its holder pay for a system call at the next unlock. One
// that steps aside lets the holder get on with several operations while its cache is warm.
void Mutex::lockWhenContended() {
  constexpr int kYieldsBeforeSleeping = 8;
  for (int i = 0; i < kYieldsBeforeSleeping; ++i) {
    std::this_thread::yield();
    if (native_.try_lock()) {
      return;
    }
  }
  native_.lock();
}

// The waker usually still holds the mutex, and is about to let go. A yield here could delay every
// wake-up on a busy processor, so this only tries for a moment.
void Mutex::lockAfterWaking() {
  constexpr int kTriesBeforeSleeping = 200;
  for (int i = 0; i < kTriesBeforeSleeping; ++i) {
    if (native_.try_lock()) {
      return;
    }
  }
  native_.lock();
}

void Turnstile::awaitTurn(Ticket ticket, Mutex& mutex, Where where) {
  while (nowServing_ != ticket) {
    waiting_.push_back(&Thread::current());
    mutex.parkUnlocked(Deadline::never(), where);
    std::erase(waiting_, &Thread::current());
  }
}

void Turnstile::finishTurn(Where where) {
  ++nowServing_;
  for (Thread* thread : waiting_) {
    unpark(*thread, where);
  }
}

}  // namespace poolbook::sync::detail
