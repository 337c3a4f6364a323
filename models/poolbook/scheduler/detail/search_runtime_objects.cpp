// What the search does for the objects of `stdlike`. Code that was written for the standard's may
// spin without yielding, yield without spinning, and wake for no reason.
//
// It may also pass plain data in ways that no footprint shows, so the reduction moves no such step.

#include <algorithm>
#include <utility>

#include "poolbook/scheduler/detail/search_runtime.hpp"

namespace poolbook::scheduler::detail {

using sync::detail::Cell;

namespace {

// A thread that keeps looking at an object that nobody changes is spinning, or has a fixed number
// of tries. It may be paused at its first few looks. Then it runs on, to use up its tries if it
// can. If it is still looking, it gives way.
constexpr int kLooksWithPauses = 8;
constexpr int kLooksBeforeGivingWay = 200;
// It may be paused after a look too, but only after the first: the rest see nothing new.
constexpr int kLooksWithLingering = 1;

// With no limit, a loop that yields could be made to spin for ever.
constexpr int kMostIgnoredYields = 2;
// Once every thread could have given way this often, with none woken, the next timeout fires.
constexpr int kRoundsBeforeTimePasses = 4;

}  // namespace

std::uint64_t SearchRuntime::serial() {
  static std::atomic<std::uint64_t> last = 0;
  const Unobserved unobserved;
  if (serial_ == 0) {
    serial_ = ++last;
  }
  return serial_;
}

int& SearchRuntime::looksAt(const Cell* cell) {
  if (std::exchange(looker_, currentId()) != currentId()) {
    looks_.clear();
  }
  const auto found = std::ranges::find(looks_, cell, &std::pair<const Cell*, int>::first);
  return found != looks_.end() ? found->second : looks_.emplace_back(cell, 0).second;
}

void SearchRuntime::beforeStepOn(const Cell& cell, bool untilFree, Where where) {
  int looks = 0;
  {
    const Unobserved unobserved;
    looks = untilFree || isAbandoned_.load(std::memory_order_relaxed) ? 0 : looksAt(&cell);
    if (looks >= kLooksWithPauses && looks < kLooksBeforeGivingWay && !watchdog_.hasOverslept()) {
      blindSpots_.skippedPauses |= isExploring() && liveStrands().size() > 1;
      return;
    }
  }
  if (looks >= kLooksBeforeGivingWay) {
    giveWay(where);
  }
  awaitTurn(untilFree ? &cell : nullptr, where);
}

Tracer* SearchRuntime::afterStepOn(Cell& cell, Effect effect, bool countsAsSharing) {
  if (countsAsSharing) {
    noteSharing(cell, effect != Effect::Look);
  }
  stretch_.touched = Footprint::everything();
  History& history = progressOf(currentStrand()).history;
  for (const Strand& other : liveStrands()) {
    // Hashing must tell a step that comes before another's plain code from one that comes after.
    if (progressOf(other).lingersAt == &cell) {
      history.add(progressOf(other).history.digest());
    }
  }
  if (effect == Effect::Look) {
    history.read(cell);
    return ++looksAt(&cell) <= kLooksWithPauses ? tracer() : nullptr;
  }
  history.write(cell);
  looks_.clear();
  report_.trace.locksHeld += (effect == Effect::Lock ? 1 : 0) - (effect == Effect::Unlock ? 1 : 0);
  return tracer();
}

void SearchRuntime::lingerAt(const Cell* cell, Where where) {
  {
    const Unobserved unobserved;
    if (liveStrands().size() == 1 || looksAt(cell) > kLooksWithLingering) {
      return;
    }
    progressOf(currentStrand()).lingersAt = cell;
  }
  awaitTurn(nullptr, where);
  const Unobserved unobserved;
  Progress& progress = progressOf(currentStrand());
  progress.lingersAt = nullptr;
  stretch_.touched = Footprint::everything();
  progress.history.add(0);  // It has moved on.
}

void SearchRuntime::lingerAfterStart(Where where) {
  std::size_t child = 0;
  {
    const Unobserved unobserved;
    child = static_cast<std::size_t>(liveStrands().back().id);
  }
  awaitTurn(nullptr, where);
  const Unobserved unobserved;
  stretch_.touched = Footprint::everything();
  // For hashing: how far the child got before the caller's plain code.
  progressOf(currentStrand()).history.add(progress_[child].history.digest());
}

void SearchRuntime::giveWay(Where where) {
  {
    const UnobservedLock lock(mutex());
    looks_.clear();
    if (!isAbandoned_.load(std::memory_order_relaxed) &&
        choosesOddity(ignoredYields_, kMostIgnoredYields)) {
      return;
    }
    // Those that keep giving way may be waiting for a thread that is asleep.
    if (++waysGivenInARow_ > kRoundsBeforeTimePasses * std::ssize(liveStrands())) {
      fireNextTimeouts();
    }
  }
  yield(where);
}

bool SearchRuntime::wakesSpuriously() {
  const Unobserved unobserved;
  return !isAbandoned_.load(std::memory_order_relaxed) &&
         choosesOddity(spuriousWakeUps_, options_.spuriousWakeUps);
}

}  // namespace poolbook::scheduler::detail
