#include "poolbook/sync/detail/mutex.hpp"

#include <chrono>

#include "poolbook/sync/thread.hpp"

namespace poolbook::sync::detail {

// The holder usually lets go within a microsecond, and a sleep costs both threads a system call.
// Each try takes the cache line away from the holder, so there is a pause before it. That pause
// must not yield: on a busy processor, a yield gives away a whole time slice.
void Mutex::lockWhenContended() {
  constexpr int kTriesBeforeSleeping = 10;
  constexpr std::chrono::nanoseconds kPause{300};
  for (int i = 0; i < kTriesBeforeSleeping; ++i) {
    for (const TimePoint end = Clock::now() + kPause; Clock::now() < end;) {
    }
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
