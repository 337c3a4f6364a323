// Which thread may go next, and what each option costs.

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "poolbook/scheduler/detail/search_runtime.hpp"

namespace poolbook::scheduler::detail {

namespace {

using Kind = Option::Kind;

bool canRun(const Strand& strand) {
  return strand.state == Strand::State::Ready && strand.lockIsFree();
}

bool canTimeOut(const Strand& strand) {
  return strand.hasDeadline() && strand.lockIsFree();
}

}  // namespace

void SearchRuntime::becameReady(Strand& strand) {
  progress_.resize(std::max(progress_.size(), static_cast<std::size_t>(strand.id) + 1));
  progressOf(strand).justChosen = true;
  waysGivenInARow_ = 0;
}

Strand* SearchRuntime::turnEnded(Strand* self) {
  if (isAbandoned_.load(std::memory_order_relaxed)) {
    return nullptr;
  }
  watchdog_.feed();
  if (self == nullptr && sharing_) {
    sharing_->ended(running_);
  }
  if (watchdog_.hasOverslept()) {
    failAsStuck("the test slept in real time for " + std::to_string(options_.patience.count()) +
                " ms in all. It probably polls with std::this_thread::sleep_for or a timed wait of "
                "the standard's, which lets no other thread run. Use those of poolbook::stdlike, "
                "or raise SearchOptions::patience.");
    endRun();
    return nullptr;
  }
  if (++steps_ > options_.maxSteps) {
    fail(Violation::Kind::NeverEnds, "every run ends",
         "the run was still going after " + std::to_string(options_.maxSteps) +
             " steps; if a thread spins, it must call sync::Thread::yield() or "
             "stdlike::this_thread::yield()");
    endRun();
    return nullptr;
  }
  if (tracing_ == Tracing::Watches && isTracing()) {
    report_.trace.watchThreads(liveStrands());
  }
  if (spinsInARow_ > kSpinsBeforeTimePasses) {
    fireNextTimeouts();
  }
  const sync::TimePoint before = clock();
  const bool selfCanGoOn = listOptions(self);
  if (followsStretches_ && chooser_.isOnNewGround()) {
    noteWaiting(self);
  }
  for (; available_.empty(); listOptions(self)) {
    if (isExploring() && chooser_.isOnNewGround()) {
      reportStretch(Stretch::End::Quiet);
    }
    stretch_.touched = Footprint::everything();
    if (!wakeAfterQuiet()) {
      return nullptr;
    }
  }
  spinsInARow_ = available_.front().kind == Kind::Spin ? spinsInARow_ + 1 : 0;

  const Option chosen = choose(selfCanGoOn ? Stretch::End::Pause : Stretch::End::Stop);
  Strand& next = *std::ranges::find(liveStrands(), chosen.target, &Strand::id);
  if (isTracing()) {
    report_.trace.switched(self, next, chosen, clock() > before);
  }
  if (chosen.kind == Kind::TimeOut) {
    timeOut(next);
  }
  progressOf(next).yieldedAt = 0;
  progressOf(next).hasRun = true;
  running_ = next.id;
  return &next;
}

void SearchRuntime::timeOut(const Strand& first) {
  stretch_.timedOutBesideOne = std::ranges::count_if(liveStrands(), canRun) == 1;
  stretch_.touched.write(Footprint::kClock);
  for (const Strand& strand : liveStrands()) {
    if (strand.hasDeadline() && strand.deadline.when() <= first.deadline.when()) {
      stretch_.touched.write(Footprint::parkingOf(strand.id));
    } else if (canRun(strand) && strand.wantedLock != nullptr) {
      stretch_.touched.read(Footprint::of(*strand.wantedLock));  // That is why it can run.
    }
  }
  fireTimeoutsUntil(first.deadline.when());
}

// Going on with the same strand is free, and then any other is a preemption. If it cannot go on,
// the choice among the others is free. Returns whether it can go on.
bool SearchRuntime::listOptions(const Strand* self) {
  available_.clear();
  const auto isEager = [this](const Strand& strand) {
    return canRun(strand) && progressOf(strand).yieldedAt == 0;
  };
  const bool selfCanGoOn = self != nullptr && isEager(*self) && !progressOf(*self).justChosen;
  if (selfCanGoOn) {
    available_.push_back({Kind::Run, self->id, 0});
  }
  for (const Strand& strand : liveStrands()) {
    if (isEager(strand) && (!selfCanGoOn || &strand != self)) {
      available_.push_back({Kind::Run, strand.id, selfCanGoOn ? 1 : 0});
    }
  }
  if (yields_ > 0) {
    listSpinners(self);
  }
  if (available_.empty()) {
    return false;  // Time will pass by itself, which is no preemption.
  }
  for (const Strand& strand : liveStrands()) {
    if (canTimeOut(strand)) {
      available_.push_back({Kind::TimeOut, strand.id, 1});
    }
  }
  return selfCanGoOn;
}

// What the reduction must know besides the steps themselves. A thread that waits for a lock might
// have run if that had been taken later. Spinning and settling threads keep an order of their own.
void SearchRuntime::noteWaiting(const Strand* self) {
  if (yields_ > 0 || (self != nullptr && self->state == Strand::State::Settling)) {
    stretch_.touched = Footprint::everything();
  }
  for (const Strand& strand : liveStrands()) {
    const bool isReady = strand.state == Strand::State::Ready;
    if (!strand.lockIsFree() && (isReady || strand.hasDeadline())) {
      Footprint& footprint = &strand == self && isReady ? stretch_.touched : stretch_.awaited;
      footprint.read(Footprint::of(*strand.wantedLock));
    }
  }
}

void SearchRuntime::reportStretch(Stretch::End end) {
  if (followsStretches_) {
    stretch_.end = end;
    stretch_.timeoutIsPending = hasTimeouts();
    chooser_.observe(stretch_);
  }
}

// A strand that has yielded goes last, and the longest waiting of those first. Any other order is
// a preemption. Otherwise two spinners could pass the turn to and fro for free, and for ever.
void SearchRuntime::listSpinners(const Strand* self) {
  std::vector<const Strand*> spinners;
  for (const Strand& strand : liveStrands()) {
    if (canRun(strand) && progressOf(strand).yieldedAt > 0) {
      spinners.push_back(&strand);
    }
  }
  std::ranges::sort(spinners, {},
                    [this](const Strand* strand) { return progressOf(*strand).yieldedAt; });
  for (const Strand* spinner : spinners) {
    if (available_.empty() || spinner != self) {
      available_.push_back({Kind::Spin, spinner->id, available_.empty() ? 0 : 1});
    }
  }
}

std::size_t SearchRuntime::chooseWaiter(std::size_t waiters) {
  const Unobserved unobserved;
  if (waiters == 1 || isAbandoned_.load(std::memory_order_relaxed) || !options_.anyWaiterMayWake) {
    return 0;
  }
  available_.clear();
  for (std::size_t place = 0; place < waiters; ++place) {
    available_.push_back({Kind::WakeWaiter, static_cast<int>(place), 0});
  }
  const auto place = static_cast<std::size_t>(choose(Stretch::End::WithinStep).target);
  progressOf(currentStrand()).history.add(place);
  return place;
}

// Something that the standard allows and that seldom happens, at the cost of a preemption.
bool SearchRuntime::choosesOddity(int& timesSoFar, int mostTimes) {
  if (timesSoFar >= mostTimes) {
    return false;
  }
  stretch_.touched = Footprint::everything();
  available_ = {{Kind::Oddity, 0, 0}, {Kind::Oddity, 1, 1}};
  const int happens = choose(Stretch::End::WithinStep).target;
  timesSoFar += happens;
  progressOf(currentStrand()).history.add(static_cast<std::uint64_t>(happens));
  return happens == 1;
}

Option SearchRuntime::choose(Stretch::End end) {
  const Place place{running_, ++progress_[static_cast<std::size_t>(running_)].steps};
  const bool isAsked = available_.size() > 1 || chooser_.takesEveryStep() ||
                       (followsStretches_ && end == Stretch::End::Stop);
  if (!isExploring() || !isAsked) {
    return available_.front();
  }
  if (chooser_.isOnNewGround()) {
    reportStretch(end);
    markMirrors();
    if (available_.size() > 1 && chooser_.wantsDigests()) {
      addDigests();
    }
  }
  stretch_ = {};
  const std::size_t index = chooser_.choose(place, available_);
  const Option chosen = available_[index];
  ++report_.choices;
  keepsHistory_ = tracing_ != Tracing::Off || sharing_ || !chooser_.isDoneWithHistory();
  report_.preemptions += chosen.cost;
  if (index != 0) {
    report_.schedule.push_back({place, chosen.target});
  }
  return chosen;
}

void SearchRuntime::markMirrors() {
  for (Option& option : available_) {
    const auto id = static_cast<std::size_t>(option.target);
    option.isMirror = option.kind == Kind::Run && progress_[id].isTwin && !progress_[id].hasRun &&
                      !progress_[id - 1].hasRun;
  }
}

void SearchRuntime::addDigests() {
  const Progress& chooser = progress_[static_cast<std::size_t>(running_)];
  const std::uint64_t state = digestOfState();
  for (Option& option : available_) {
    const auto target = static_cast<std::size_t>(option.target);
    option.history = option.kind == Kind::WakeWaiter || option.kind == Kind::Oddity
                         ? mix(chooser.history.digest(), target)
                         : progress_[target].history.digest();
    option.digest = mix(state, option.history);
  }
}

std::optional<std::uint64_t> SearchRuntime::digestOfRun() {
  digestWhatWasExplored();
  return chooser_.isDoneWithHistory() ? std::nullopt : std::optional(exploredDigest_);
}

// An unexplored part runs threads in the order of their starts, which is no part of the state.
void SearchRuntime::digestWhatWasExplored() {
  const bool tookSteps = std::exchange(stepsLookedAt_, steps_) != steps_;
  if (tookSteps && unexplored_ == 0 && keepsHistory_) {
    exploredDigest_ = digestOfState();
  }
}

// Sums, so that the order of the strands does not matter.
std::uint64_t SearchRuntime::digestOfState() {
  std::uint64_t sum = 0;
  for (const Progress& progress : progress_) {
    sum += progress.history.digest();
  }
  for (const Strand& strand : liveStrands()) {
    const Progress& progress = progressOf(strand);
    const auto spinnersAhead =
        progress.yieldedAt == 0 ? 0 : std::ranges::count_if(progress_, [&](const Progress& other) {
          return other.yieldedAt > 0 && other.yieldedAt <= progress.yieldedAt;
        });
    std::uint64_t digest = mix(progress.history.digest(), static_cast<std::uint64_t>(strand.state));
    digest = mix(digest, (strand.permit ? 2U : 0U) + (progress.justChosen ? 1U : 0U));
    sum += mix(digest, static_cast<std::uint64_t>(spinnersAhead));
  }
  return mix(sum, static_cast<std::uint64_t>(clock().time_since_epoch().count()));
}

}  // namespace poolbook::scheduler::detail
