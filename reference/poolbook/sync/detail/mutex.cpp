#include "poolbook/sync/detail/mutex.hpp"

#include <chrono>
#include <thread>

#include "poolbook/sync/thread.hpp"

namespace poolbook::sync::detail {

// A thread that sleeps on the mutex makes its holder pay for a system call at the next unlock. One
// that steps aside lets the holder get on with several operations while its cache is warm. Each
// try takes the cache line away from the holder, so they are as far apart as a sleep would be.
void Mutex::lockWhenContended() {
  constexpr int kTriesBeforeSleeping = 4;
  constexpr std::chrono::microseconds kPause{20};
  for (int i = 0; i < kTriesBeforeSleeping; ++i) {
    for (const TimePoint end = Clock::now() + kPause; Clock::now() < end;) {
      std::this_thread::yield();
    }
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
