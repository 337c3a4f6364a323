#include "poolbook/scheduler/detail/depth_first.hpp"

#include "poolbook/sync/exceptions.hpp"

namespace poolbook::scheduler::detail {

DepthFirst::DepthFirst(int bound, const SearchOptions& options, Visited& visited)
    : bound_(bound), hashing_(options.hashing), hasCompany_(options.jobs > 1), visited_(visited) {
  if (options.reduction) {
    reduction_.emplace(bound);
  }
}

bool DepthFirst::passes(Place place) {
  if (coasting_ || diverged_) {
    return true;
  }
  if (depth_ == path_.size()) {
    return hitBound_ && totals_.cost == bound_;  // Anything else would be a preemption too many.
  }
  const Choice& earlier = path_[depth_];
  if (earlier.place == place && earlier.taken == 0) {
    ++depth_;
    return true;
  }
  return earlier.place != place;
}

void DepthFirst::observe(const Stretch& stretch) {
  if (reduction_) {
    reduction_->observe(stretch);
  }
}

std::size_t DepthFirst::choose(Place place, std::span<const Option> options) {
  if (coasting_ || diverged_) {
    return 0;
  }
  if (depth_ < path_.size()) {
    const Choice& earlier = path_[depth_++];
    diverged_ = earlier.place != place || earlier.count != options.size();
    return diverged_ ? 0 : earlier.taken;
  }

  Choice choice{place, options_.size(), options.size(), totals_};
  options_.insert(options_.end(), options.begin(), options.end());
  if (reduction_) {
    reduction_->push(place, options, totals_.cost);
  }
  if (!takeFirstNewOption(choice)) {
    coasting_ = true;  // A run cannot be stopped halfway, so let it finish by itself.
    return 0;
  }
  ++depth_;
  return path_.emplace_back(choice).taken;
}

bool DepthFirst::advance() {
  if (diverged_ || depth_ < path_.size()) {
    throw sync::IllegalStateException(
        "the test did something different under the same schedule: it must keep no state between "
        "runs, and must not use real time, random numbers, addresses or threads that the "
        "search did not start");
  }
  if (reduction_ && !coasting_) {
    reduction_->loseTrack();
  }
  depth_ = 0;
  coasting_ = false;
  for (; !path_.empty(); path_.pop_back()) {
    Choice& last = path_.back();
    options_.resize(last.first + last.count);
    ++last.taken;
    if (takeFirstNewOption(last)) {
      return true;
    }
  }
  return false;
}

DepthFirst::Totals DepthFirst::totalsAfter(const Choice& choice) const {
  Totals totals = choice.before;
  totals.cost += options_[choice.first + choice.taken].cost;
  if (choice.taken > 0) {
    ++totals.deviations;
    totals.digest = mix(totals.digest, static_cast<std::uint64_t>(choice.place.strand));
    totals.digest =
        mix(mix(totals.digest, static_cast<std::uint64_t>(choice.place.step)), choice.taken);
  }
  return totals;
}

// Moves `taken` on to an option that is within the bound and leads somewhere new. If there is none,
// the choice is done with.
bool DepthFirst::takeFirstNewOption(Choice& choice) {
  for (; choice.taken < choice.count; ++choice.taken) {
    const Totals after = totalsAfter(choice);
    if (after.cost > bound_) {
      hitBound_ = true;
    } else if (options_[choice.first + choice.taken].isMirror ||
               (reduction_ && reduction_->skips(choice.taken))) {
      continue;
    } else if (claims(choice, after)) {
      totals_ = after;
      if (reduction_) {
        reduction_->take(choice.taken, after.digest);
      }
      return true;
    } else if (reduction_) {
      reduction_->passBy(choice.taken);
    }
  }
  if (reduction_) {
    reduction_->pop();
  }
  return false;
}

bool DepthFirst::claims(const Choice& choice, const Totals& after) {
  if (hasCompany_ && after.isForAllToWalk()) {
    return true;
  }
  if (hasCompany_ && choice.before.isForAllToWalk() && !ownsBranch(choice)) {
    return false;
  }
  if (!hashing_ || choice.count == 1) {
    return true;
  }
  const std::uint64_t context = reduction_ ? reduction_->contextOf(choice.taken) : 0;
  return visited_.claim(options_[choice.first + choice.taken].digest + context, after.cost);
}

// One job gets all the switches from one thread to another, since the reduction learns from each
// which of the rest to skip.
bool DepthFirst::ownsBranch(const Choice& choice) {
  const std::uint64_t from =
      mix(choice.before.digest, static_cast<std::uint64_t>(choice.place.strand));
  const std::uint64_t branch =
      mix(from, static_cast<std::uint64_t>(options_[choice.first + choice.taken].target));
  if (visited_.claim(branch, 0)) {
    ownBranches_.insert(branch);
  }
  return ownBranches_.contains(branch);
}

}  // namespace poolbook::scheduler::detail
