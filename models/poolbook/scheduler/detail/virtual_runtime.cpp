#include "poolbook/scheduler/detail/virtual_runtime.hpp"

#include <exception>
#include <system_error>

#include "poolbook/scheduler/detail/places.hpp"
#include "poolbook/scheduler/scheduler.hpp"

namespace poolbook::scheduler::detail {

using sync::detail::context;
using sync::detail::ThreadAccess;

void VirtualRuntime::run(const std::function<void()>& body) {
  if (context.runtime != nullptr) {
    throw sync::IllegalStateException("scheduler::run cannot be called from inside a run");
  }
  std::exception_ptr thrown;
  const auto launcher = [&body, &thrown] {
    try {
      body();
    } catch (...) {
      thrown = std::current_exception();
    }
  };
  auto main = std::make_shared<sync::Thread>(sync::ThreadOptions{.name = "main"}, launcher);
  ThreadAccess::markRunning(*main);
  Carrier& first = *launch(std::move(main)).carrier;
  first.resume();
  first.lendThread();

  std::string blocked;
  {
    UnobservedLock lock(mutex_);
    while (!over_) {
      if (!becameOver_.wait_for(lock.native(), kTick, [this] { return over_; })) {
        over_ = givesUp();
      }
    }
    blocked = describeBlocked();
    for (Strand& strand : live_) {
      [[maybe_unused]] const Carrier* suspendedForGood = strand.carrier.release();
    }
  }
  static_cast<void>(published_.load(std::memory_order_acquire));
  retireEnded();
  if (!blocked.empty()) {
    throw Deadlock("deadlock: every thread is blocked and no timeout is pending" + blocked);
  }
  if (thrown) {
    std::rethrow_exception(thrown);
  }
}

void VirtualRuntime::start(sync::ThreadPtr thread, Where /*where*/) {
  retireEnded();
  Strand& strand = launch(std::move(thread));
  const UnobservedLock lock(mutex_);
  becameReady(strand);
}

// The strand waits for its first turn.
Strand& VirtualRuntime::launch(sync::ThreadPtr thread) {
  std::unique_ptr<Carrier> carrier = newCarrier();
  Strand* strand = nullptr;
  {
    const UnobservedLock lock(mutex_);
    if (live_.size() >= kMaxThreads) {
      throw std::system_error(std::make_error_code(std::errc::resource_unavailable_try_again),
                              "a run is limited to " + std::to_string(kMaxThreads) + " threads");
    }
    strand = &live_.emplace_back();
    strand->position = std::prev(live_.end());
    strand->id = started_++;
    strand->name = thread->getName();
    ThreadAccess::runtimeRecord(*thread) = strand;
    strand->thread = std::move(thread);
    strand->carrier = std::move(carrier);
  }
  strand->carrier->assign([this, strand] { strandMain(*strand); });
  return *strand;
}

void VirtualRuntime::strandMain(Strand& self) {
  sync::ThreadPtr thread = std::move(self.thread);
  context = {.runtime = this, .thread = thread.get()};
  ThreadAccess::main(*thread);
  {
    const UnobservedLock lock(mutex_);
    ThreadAccess::runtimeRecord(*thread) = nullptr;
  }
  context = {};
  thread.reset();  // It may be the last owner, and the user's destructors must run within our turn.

  publishToCallerOfRun();
  UnobservedLock lock(mutex_);
  ended_.splice(ended_.end(), live_, self.position);
  if (const Strand* next = turnEnded(nullptr)) {
    Carrier& carrier = *next->carrier;
    lock.native().unlock();
    carrier.resume();
  }
}

void VirtualRuntime::retireEnded() {
  const Unobserved unobserved;
  std::list<Strand> ended;
  {
    const std::scoped_lock lock(mutex_);
    ended.swap(ended_);
  }
  for (Strand& strand : ended) {
    retire(std::move(strand.carrier));
  }
}

sync::TimePoint VirtualRuntime::now() {
  const UnobservedLock lock(mutex_);
  return now_;
}

sync::Deadline VirtualRuntime::nextTimeout() {
  const UnobservedLock lock(mutex_);
  wasInspected();
  return timeouts_.empty() ? sync::Deadline::never()
                           : sync::Deadline(timeouts_.begin()->first.first);
}

std::vector<std::string> VirtualRuntime::liveThreads() {
  const UnobservedLock lock(mutex_);
  wasInspected();
  std::vector<std::string> names;
  names.reserve(live_.size());
  for (const Strand& strand : live_) {
    names.push_back(strand.name);
  }
  return names;
}

void VirtualRuntime::park(sync::Deadline deadline, Where where) {
  publishToCallerOfRun();
  UnobservedLock lock(mutex_);
  Strand& self = currentStrand();
  if (std::exchange(self.permit, false) || deadline.when() <= now_) {
    return;
  }
  self.state = Strand::State::Parked;
  self.deadline = deadline;
  self.where = where;
  if (!deadline.isNever()) {
    timeouts_[{deadline.when(), self.id}] = &self;
  }
  endTurnAndWait(lock, self);
}

// The waker marks the strand ready. If the strand did that itself on waking, then for a moment
// every thread would look blocked, and `settle` would return too soon.
void VirtualRuntime::unpark(sync::Thread& thread, Where /*where*/) {
  const UnobservedLock lock(mutex_);
  Strand* strand = strandOf(thread);
  if (strand == nullptr) {
    return;  // Not started, or ended.
  }
  if (strand->state == Strand::State::Parked) {
    wake(*strand);
  } else {
    strand->permit = true;
  }
}

void VirtualRuntime::settle(Where where) {
  publishToCallerOfRun();
  UnobservedLock lock(mutex_);
  Strand& self = currentStrand();
  self.state = Strand::State::Settling;
  self.where = where;
  settling_.push_back(&self);
  endTurnAndWait(lock, self);
}

bool VirtualRuntime::wakeAfterQuiet() {
  if (!settling_.empty()) {
    wake(*settling_.back());
    settling_.pop_back();
  } else if (!fireNextTimeouts()) {
    endRun();
  }
  return !over_;
}

void VirtualRuntime::endRun() {
  over_ = true;
  becameOver_.notify_one();
}

bool VirtualRuntime::fireNextTimeouts() {
  if (timeouts_.empty()) {
    return false;
  }
  fireTimeoutsUntil(timeouts_.begin()->first.first);
  return true;
}

void VirtualRuntime::fireTimeoutsUntil(sync::TimePoint time) {
  now_ = time;
  while (!timeouts_.empty() && timeouts_.begin()->first.first <= now_) {
    wake(*timeouts_.begin()->second);
  }
}

void VirtualRuntime::wake(Strand& strand) {
  timeouts_.erase({strand.deadline.when(), strand.id});
  strand.state = Strand::State::Ready;
  becameReady(strand);
}

void VirtualRuntime::endTurnAndWait(UnobservedLock& lock, Strand& self) {
  // Once the lock is released the run may be over, and the strands gone. Carriers outlive them.
  Carrier* own = self.carrier.get();
  const Strand* next = turnEnded(&self);
  Carrier* other = next != nullptr ? next->carrier.get() : nullptr;
  lock.native().unlock();
  if (other == own) {
    return;
  }
  if (other != nullptr) {
    other->resume();
  }
  own->suspend();
}

std::string VirtualRuntime::describeBlocked() const {
  std::string text;
  for (const Strand& strand : live_) {
    text += "\n  " + strand.name + " waits";
    if (strand.state == Strand::State::Ready && !strand.lockIsFree()) {
      text += std::string(" for ") + strand.wantedLock->name;
    }
    text += atLine(strand.where);
  }
  return text;
}

}  // namespace poolbook::scheduler::detail
