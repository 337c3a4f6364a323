#include "poolbook/dubbo/detail/timer.hpp"

#include <chrono>

namespace poolbook::dubbo::detail {

using sync::Deadline;
using sync::LockGuard;

namespace {

Deadline nextTickFrom(Deadline deadline) {
  constexpr std::chrono::milliseconds kTick{30};
  const std::chrono::nanoseconds intoTick = deadline.when().time_since_epoch() % kTick;
  return intoTick.count() == 0 ? deadline : Deadline::after(kTick - intoTick, deadline.when());
}

}  // namespace

Timer::Timer()
    : thread_(sync::startThread("timer", [this] {
        while (const std::function<void()> action = nextDue()) {
          action();
        }
      })) {}

void Timer::stop() {
  {
    const LockGuard guard(lock_);
    stopped_ = true;
    changed_.signal();
  }
  thread_->joinUninterruptibly();
}

Timer::Ticket Timer::schedule(sync::Duration delay, std::function<void()> action) {
  const sync::TimePoint due = nextTickFrom(Deadline::after(delay, sync::Clock::now())).when();
  const LockGuard guard(lock_);
  const Ticket ticket{due, ++scheduled_};
  actions_.emplace(ticket, std::move(action));
  if (due < wakesAt_) {
    changed_.signal();
  }
  return ticket;
}

void Timer::cancel(const Ticket& ticket) {
  const LockGuard guard(lock_);
  actions_.erase(ticket);
}

// Returns null once the timer is stopped.
std::function<void()> Timer::nextDue() {
  const LockGuard guard(lock_);
  while (!stopped_) {
    wakesAt_ = actions_.empty() ? sync::TimePoint::max() : actions_.begin()->first.first;
    if (Deadline(wakesAt_).hasPassed()) {
      return std::move(actions_.extract(actions_.begin()).mapped());
    }
    sync::Thread::interrupted();  // One that a callback left must not end the thread.
    changed_.awaitUntil(Deadline(wakesAt_));
  }
  return nullptr;
}

}  // namespace poolbook::dubbo::detail
