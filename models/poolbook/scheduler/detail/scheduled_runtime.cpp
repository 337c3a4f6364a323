#include "poolbook/scheduler/detail/scheduled_runtime.hpp"

#include <algorithm>

namespace poolbook::scheduler::detail {

void ScheduledRuntime::yield(Where where) {
  publishToCallerOfRun();
  {
    const UnobservedLock lock(mutex());
    if (++yieldsInARow_ > kSpinsBeforeTimePasses * std::ssize(liveStrands())) {
      fireNextTimeouts();
    }
  }
  goToBackOfLine(where);
}

// The caller takes the real mutex next, so it must not get a turn while that is held.
void ScheduledRuntime::beforeLock(sync::detail::Cell& cell, Where where) {
  publishToCallerOfRun();
  const Unobserved unobserved;
  if (cell.locked) {
    currentStrand().wantedLock = &cell;
    goToBackOfLine(where);
    currentStrand().wantedLock = nullptr;
  }
  cell.locked = true;
}

void ScheduledRuntime::beforeUnlock(sync::detail::Cell& cell, Where /*where*/) {
  const Unobserved unobserved;
  cell.locked = false;
}

void ScheduledRuntime::goToBackOfLine(Where where) {
  UnobservedLock lock(mutex());
  Strand& self = currentStrand();
  self.where = where;
  ready_.push_back(&self);
  endTurnAndWait(lock, self);
}

void ScheduledRuntime::becameReady(Strand& strand) {
  yieldsInARow_ = 0;
  ready_.push_back(&strand);
}

Strand* ScheduledRuntime::turnEnded(Strand* /*self*/) {
  Strand* next = takeFirstRunnable();
  while (next == nullptr && wakeAfterQuiet()) {
    next = takeFirstRunnable();
  }
  return next;
}

Strand* ScheduledRuntime::takeFirstRunnable() {
  const auto found = std::ranges::find_if(ready_, &Strand::lockIsFree);
  if (found == ready_.end()) {
    return nullptr;
  }
  Strand* strand = *found;
  ready_.erase(found);
  return strand;
}

}  // namespace poolbook::scheduler::detail
