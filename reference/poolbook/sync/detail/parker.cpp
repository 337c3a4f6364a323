#include "poolbook/sync/detail/parker.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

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

// Sleeping and being woken take many microseconds, and the permit often comes sooner than that.
// Yielding, unlike spinning, leaves the processor to whoever is about to give it.
//
// But on a busy processor a yield gives away a whole time slice, and `unpark` cannot cut that short
// as it would a sleep. So after one slow yield, this thread does without for a long while.
void Parker::yieldForPermit(Deadline deadline) {
  constexpr int kMostYields = 32;
  constexpr std::chrono::microseconds kSlowYield{200};
  constexpr int kRestForEachUnitLost = 200;

  TimePoint now = Clock::now();
  for (int i = 0; i < kMostYields && now >= yieldsAgainAt_ && now < deadline.when(); ++i) {
    if (state_.load() == State::HasPermit) {
      return;
    }
    std::this_thread::yield();
    const TimePoint before = std::exchange(now, Clock::now());
    if (now - before > kSlowYield) {
      yieldsAgainAt_ =
          now + std::min<Duration>(kRestForEachUnitLost * (now - before), std::chrono::seconds(1));
    }
  }
}

void Parker::park(Deadline deadline) {
  yieldForPermit(deadline);
  const auto hasPermit = [this] { return state_.load() == State::HasPermit; };
  if (!hasPermit()) {
    std::unique_lock guard(mutex_);
    State awake = State::Awake;
    state_.compare_exchange_strong(awake, State::Asleep);
    if (deadline.isNever()) {
      permitGiven_.wait(guard, hasPermit);
    } else {
      permitGiven_.wait_until(guard, deadline.when(), hasPermit);
    }
  }
  state_.exchange(State::Awake);
}

void Parker::unpark() {
  if (state_.exchange(State::HasPermit) == State::Asleep) {
    // Race: it has said that it is asleep, but is not yet waiting. It holds the mutex until it is.
    const std::scoped_lock guard(mutex_);
    permitGiven_.notify_one();
  }
}

}  // namespace poolbook::sync::detail
