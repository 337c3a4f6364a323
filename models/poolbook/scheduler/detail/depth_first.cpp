#include "poolbook/scheduler/detail/depth_first.hpp"

#include <utility>

#include "poolbook/sync/exceptions.hpp"

namespace poolbook::scheduler::detail {

std::size_t DepthFirst::choose(Place place, std::span<const Option> options) {
  if (coasting_ || diverged_) {
    return 0;
  }
  if (depth_ < path_.size()) {
    const Choice& earlier = path_[depth_++];
    diverged_ = earlier.place != place || earlier.options.size() != options.size();
    return diverged_ ? 0 : earlier.taken;
  }

  Choice choice{.place = place, .options = {options.begin(), options.end()}};
  if (!path_.empty()) {
    choice.costBefore = path_.back().costBefore + path_.back().options[path_.back().taken].cost;
  }
  if (!takeFirstNewOption(choice)) {
    coasting_ = true;  // A run cannot be stopped halfway, so let it finish by itself.
    return 0;
  }
  ++depth_;
  return path_.emplace_back(std::move(choice)).taken;
}

bool DepthFirst::advance() {
  if (diverged_ || depth_ < path_.size()) {
    throw sync::IllegalStateException(
        "the test did something different under the same schedule: it must keep no state between "
        "runs, and must not use real time, random numbers or addresses");
  }
  depth_ = 0;
  coasting_ = false;
  for (; !path_.empty(); path_.pop_back()) {
    ++path_.back().taken;
    if (takeFirstNewOption(path_.back())) {
      return true;
    }
  }
  return false;
}

// Moves `taken` on to an option that is within the bound and leads somewhere new.
bool DepthFirst::takeFirstNewOption(Choice& choice) {
  for (; choice.taken < choice.options.size(); ++choice.taken) {
    const Option& option = choice.options[choice.taken];
    const int cost = choice.costBefore + option.cost;
    if (cost > bound_) {
      hitBound_ = true;
    } else if (isNew(option.digest, cost)) {
      return true;
    }
  }
  return false;
}

// A state that is reached more cheaply than before counts as new: more can still happen from it.
bool DepthFirst::isNew(std::uint64_t digest, int cost) {
  if (!hashing_) {
    return true;
  }
  const auto [visit, first] = cheapestVisit_.try_emplace(digest, cost);
  if (!first && visit->second <= cost) {
    return false;
  }
  visit->second = cost;
  return true;
}

}  // namespace poolbook::scheduler::detail
