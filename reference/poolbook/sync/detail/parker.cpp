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
  // Sleeping and being woken take several microseconds, and the permit often comes sooner than
  // that. Yielding, unlike spinning, leaves the processor to whoever is about to give it.
  constexpr int kYieldsBeforeSleeping = 32;
  const auto hasPermit = [this] { return state_.load() == State::HasPermit; };
  for (int i = 0; i < kYieldsBeforeSleeping && !hasPermit() && !deadline.hasPassed(); ++i) {
    std::this_thread::yield();
  }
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
