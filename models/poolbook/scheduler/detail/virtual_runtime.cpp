#include "poolbook/scheduler/detail/virtual_runtime.hpp"

#include <exception>
#include <filesystem>
#include <system_error>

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
  start(std::move(main), Where::current());

  std::string blocked;
  {
    UnobservedLock lock(mutex_);
    becameOver_.wait(lock.native(), [this] { return over_; });
    blocked = describeBlocked();
    for (Strand& strand : live_) {
      strand.native.detach();
    }
  }
  joinEnded();
  static_cast<void>(published_.load(std::memory_order_acquire));
  if (!blocked.empty()) {
    throw Deadlock("deadlock: every thread is blocked and no timeout is pending" + blocked);
  }
  if (thrown) {
    std::rethrow_exception(thrown);
  }
}

void VirtualRuntime::start(sync::ThreadPtr thread, Where /*where*/) {
  joinEnded();
  // The new thread is created where ThreadSanitizer can see it, since that really does order
  // the starter before it. It waits for its first turn.
  Strand& strand = enrol(*thread);
  std::thread native;
  try {
    native = std::thread([self = shared_from_this(), &strand, thread]() mutable {
      self->strandMain(strand, std::move(thread));
    });
  } catch (const std::system_error&) {
    const UnobservedLock lock(mutex_);
    ThreadAccess::runtimeRecord(*thread) = nullptr;
    live_.erase(strand.position);
    throw;
  }
  const UnobservedLock lock(mutex_);
  strand.native = std::move(native);
  becameReady(strand);
}

Strand& VirtualRuntime::enrol(sync::Thread& thread) {
  const UnobservedLock lock(mutex_);
  if (live_.size() >= kMaxThreads) {
    throw std::system_error(std::make_error_code(std::errc::resource_unavailable_try_again),
                            "a run is limited to " + std::to_string(kMaxThreads) + " threads");
  }
  Strand& strand = live_.emplace_back();
  strand.position = std::prev(live_.end());
  strand.id = started_++;
  strand.name = thread.getName();
  ThreadAccess::runtimeRecord(thread) = &strand;
  return strand;
}

void VirtualRuntime::strandMain(Strand& self, sync::ThreadPtr thread) {
  {
    UnobservedLock lock(mutex_);
    awaitTurn(lock, self);
  }
  context = {.runtime = this, .thread = thread.get()};
  ThreadAccess::main(*thread);
  {
    const UnobservedLock lock(mutex_);
    ThreadAccess::runtimeRecord(*thread) = nullptr;
  }
  context = {};
  thread.reset();  // It may be the last owner, and the user's destructors must run within our turn.

  publishToCallerOfRun();
  const UnobservedLock lock(mutex_);
  ended_.splice(ended_.end(), live_, self.position);
  turnEnded();
}

// Gives ended threads back to the operating system.
void VirtualRuntime::joinEnded() {
  const Unobserved unobserved;
  std::list<Strand> ended;
  {
    const std::scoped_lock lock(mutex_);
    ended.swap(ended_);
  }
  for (Strand& strand : ended) {
    strand.native.join();
  }
}

sync::TimePoint VirtualRuntime::now() {
  const UnobservedLock lock(mutex_);
  return now_;
}

sync::Deadline VirtualRuntime::nextTimeout() {
  const UnobservedLock lock(mutex_);
  return timeouts_.empty() ? sync::Deadline::never()
                           : sync::Deadline(timeouts_.begin()->first.first);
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
  auto* strand = static_cast<Strand*>(ThreadAccess::runtimeRecord(thread));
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
  } else if (!timeouts_.empty()) {
    fireNextTimeouts();
  } else {
    over_ = true;
    becameOver_.notify_one();
  }
  return !over_;
}

void VirtualRuntime::fireNextTimeouts() {
  now_ = timeouts_.begin()->first.first;
  while (!timeouts_.empty() && timeouts_.begin()->first.first == now_) {
    wake(*timeouts_.begin()->second);
  }
}

void VirtualRuntime::wake(Strand& strand) {
  timeouts_.erase({strand.deadline.when(), strand.id});
  strand.state = Strand::State::Ready;
  becameReady(strand);
}

void VirtualRuntime::giveTurn(Strand& strand) {
  strand.hasTurn = true;
  strand.turnGiven.notify_one();
}

void VirtualRuntime::endTurnAndWait(UnobservedLock& lock, Strand& self) {
  self.hasTurn = false;
  turnEnded();
  awaitTurn(lock, self);
}

void VirtualRuntime::awaitTurn(UnobservedLock& lock, Strand& self) {
  self.turnGiven.wait(lock.native(), [&self] { return self.hasTurn; });
}

Strand& VirtualRuntime::currentStrand() {
  return *static_cast<Strand*>(ThreadAccess::runtimeRecord(*context.thread));
}

std::string VirtualRuntime::describeBlocked() const {
  std::string text;
  for (const Strand& strand : live_) {
    text += "\n  " + strand.name + " waits";
    if (strand.wantedLock != nullptr) {
      text += std::string(" for ") + strand.wantedLock->name;
    }
    text += " at " + std::filesystem::path(strand.where.file_name()).filename().string() + ":" +
            std::to_string(strand.where.line());
  }
  return text;
}

}  // namespace poolbook::scheduler::detail
