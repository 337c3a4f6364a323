#include "poolbook/scheduler/detail/reduction.hpp"

#include <algorithm>
#include <ranges>

namespace poolbook::scheduler::detail {

// Learning from a run.

void Reduction::observe(const Stretch& stretch) {
  stretch_ = stretch;
  if (depth_ == 0) {
    return;
  }
  learnOpening(stretch);
  learnMeanwhile(stretch);
  std::erase_if(sleepers_, [&](const Sleeper& sleeper) {
    return stretch.timedOutBesideOne || sleeper.opening.conflictsWith(stretch.touched);
  });
}

void Reduction::learnOpening(const Stretch& stretch) {
  const bool endsWithStep = stretch.end != Stretch::End::WithinStep;
  if (last().goesOnAt(last().taken) && endsWithStep) {
    last().branches.front().opening = stretch.touched;
  }
  turnSoFar_.add(stretch.touched);
  if (turn_ != nullptr && stretch.end == Stretch::End::Stop) {
    turn_->opening = turnSoFar_;
  }
  if (stretch.end != Stretch::End::Pause) {
    turn_ = nullptr;
  }
}

void Reduction::learnMeanwhile(const Stretch& stretch) {
  const bool isQuiet = stretch.end == Stretch::End::Quiet;
  for (const Absence& absence : absences_) {
    Branch& branch = *absence.branch;
    branch.meanwhile.add(stretch.touched);
    branch.meanwhile.add(stretch.awaited);
    // Had the absent thread still had a step to take, it would be next. Or else a timeout would.
    if (isQuiet && stretch.timeoutIsPending) {
      if (last().costAfter(last().taken) < absence.mostCost) {
        branch.meanwhile = Footprint::everything();
      }
      branch.meanwhileHitBound = true;
    }
  }
  std::erase_if(absences_, [&](const Absence& each) { return isQuiet || each.hasConflict(); });
}

void Reduction::loseTrack() {
  for (const Absence& absence : absences_) {
    absence.branch->meanwhile = Footprint::everything();
  }
}

// Moving through the tree.

void Reduction::push(Place place, std::span<const Option> options, int cost) {
  choices_.resize(std::max(choices_.size(), ++depth_));
  Choice& choice = last();
  choice.strand = place.strand;
  choice.cost = cost;
  choice.before = stretch_;
  choice.absences = absences_;
  choice.sleepers = sleepers_;
  choice.branches.clear();
  for (const Option& option : options) {
    choice.branches.push_back({option});
  }
}

void Reduction::take(std::size_t option, std::uint64_t path) {
  Choice& choice = last();
  choice.taken = option;
  sleepers_ = choice.sleepers;
  absences_.clear();
  for (const Absence& absence : choice.absences) {
    if (!choice.prolongs(absence, option)) {
      continue;
    }
    if (choice.costAfter(option) <= absence.mostCost) {
      absences_.push_back(absence);
    } else {
      absence.branch->meanwhileHitBound = true;
    }
  }
  if (choice.goesOnAt(option)) {
    return;
  }
  turn_ = nullptr;
  if (choice.switchesAt(option)) {
    turn_ = &choice.branches[option];
    turnSoFar_ = {};
    beginAbsence(option, path);
    std::erase_if(sleepers_,
                  [this](const Sleeper& one) { return one.strand == turn_->option.target; });
    for (std::size_t tried = 0; tried < option; ++tried) {
      if (const auto sleeper = choice.sleeperFor(tried, option)) {
        sleepers_.push_back(*sleeper);
      }
    }
  }
}

void Reduction::beginAbsence(std::size_t option, std::uint64_t path) {
  Branch& branch = last().branches[option];
  const int mostCost = branch.option.cost == 0 ? bound_ - 1 : bound_;
  if (const auto step = stepBeforeLast(); step && last().costAfter(option) <= mostCost) {
    branch.meanwhile = {};
    absences_.push_back({last().strand, &branch, *step, mostCost, path});
  }
}

// An absence that misses part of what can happen must assume the worst.
void Reduction::passBy(std::size_t option) {
  for (const Absence& absence : std::views::reverse(last().absences)) {
    if (!last().prolongs(absence, option)) {
      continue;
    }
    if (absence.mostCost == bound_) {
      return;  // By contextOf, it was covered during this very absence, and so the older ones too.
    }
    if (last().costAfter(option) <= absence.mostCost) {
      absence.branch->meanwhile = Footprint::everything();
    }
    absence.branch->meanwhileHitBound = true;
  }
}

// Rule 1. What this choice has taught holds one step earlier too, where that step is no conflict.
void Reduction::pop() {
  const std::optional<Footprint> step = stepBeforeLast();
  const Choice& later = choices_[--depth_];
  // Before such a step the timeout can still fire, and nobody has seen what that leads to.
  const bool cancelled = later.before.cancelledTimeout;
  if (!step || (cancelled && later.cost + 1 < bound_)) {
    return;
  }
  for (Branch& earlier : std::span(last().branches).subspan(1)) {
    for (const Branch& same : later.branches) {
      if (same.option.kind == earlier.option.kind && same.option.target == earlier.option.target &&
          !same.meanwhile.conflictsWith(*step)) {
        earlier.isNeedless = true;
        earlier.opening = same.opening;
        earlier.meanwhile = same.meanwhile;
        earlier.meanwhileHitBound = same.meanwhileHitBound || cancelled;
      }
    }
  }
}

// The step between the last choice and the one before, if one thread simply went on.
std::optional<Footprint> Reduction::stepBeforeLast() const {
  if (depth_ < 2) {
    return std::nullopt;
  }
  const Choice& earlier = choices_[depth_ - 2];
  return earlier.goesOnAt(earlier.taken) ? earlier.branches.front().opening : std::nullopt;
}

bool Reduction::Choice::prolongs(const Absence& absence, std::size_t option) const {
  const bool comesBack = switchesAt(option) && branches[option].option.target == absence.strand;
  return !comesBack && !absence.hasConflict();
}

std::optional<Reduction::Sleeper> Reduction::Choice::sleeperFor(std::size_t tried,
                                                                std::size_t option) const {
  const Branch& branch = branches[tried];
  if (branch.option.kind != Option::Kind::Run || !branch.opening ||
      *branch.opening == Footprint::everything()) {
    return std::nullopt;
  }
  // To put a turn first takes the preemption that `option` would have had. Any thread can follow
  // that turn for free, but a timeout would cost another.
  if (branch.option.cost > 0 && branches[option].option.kind == Option::Kind::TimeOut) {
    return std::nullopt;
  }
  return Sleeper{branch.option.target, branch.option.history, *branch.opening, goesOnAt(tried)};
}

// Answering the search.

bool Reduction::skips(std::size_t option) {
  const Branch& branch = last().branches[option];
  if (branch.isNeedless) {
    hitBound_ = hitBound_ || branch.meanwhileHitBound;
    return true;
  }
  const auto sleeper = std::ranges::find(last().sleepers, branch.option.target, &Sleeper::strand);
  if (branch.option.kind != Option::Kind::Run || sleeper == last().sleepers.end() ||
      !staysAsleep(*sleeper, option)) {
    return false;
  }
  // Its steps could have been taken here, and they may conflict with those of an absent thread.
  for (const Absence& absence : last().absences) {
    if (last().prolongs(absence, option)) {
      absence.branch->meanwhile.add(sleeper->opening);
    }
  }
  return true;
}

// Rule 2 has one exception. Part of a turn can be moved earlier by spending the preemption that
// ends it on the switch back. That cannot be done if the preemption is a timeout.
bool Reduction::staysAsleep(const Sleeper& sleeper, std::size_t option) {
  const Choice& choice = last();
  const bool isFree = choice.branches[option].option.cost == 0;
  if (sleeper.wasPreempted || !isFree || !choice.before.timeoutIsPending) {
    return true;
  }
  hitBound_ = hitBound_ || choice.cost == bound_;
  return choice.cost == bound_;
}

std::uint64_t Reduction::contextOf(std::size_t option) const {
  const Choice& choice = last();
  std::uint64_t context = 0;  // A sum, so that the order does not matter.
  const auto add = [&context](const Sleeper& sleeper) {
    context += mix(sleeper.history, sleeper.wasPreempted ? 1 : 0);
  };
  std::ranges::for_each(choice.sleepers, add);
  for (std::size_t tried = 0; tried < option; ++tried) {
    if (const auto sleeper = choice.sleeperFor(tried, option)) {
      add(*sleeper);
    }
  }
  // Rule 1 must see all that can happen during an absence. If hashing skipped a state that it had
  // met before the absence began, what follows that state would go unseen. So while a preempted
  // thread is absent, only the states met in that very absence count as visited.
  for (const Absence& absence : std::views::reverse(choice.absences)) {
    if (absence.mostCost == bound_ && choice.prolongs(absence, option)) {
      return context + absence.path;
    }
  }
  return context;
}

}  // namespace poolbook::scheduler::detail
