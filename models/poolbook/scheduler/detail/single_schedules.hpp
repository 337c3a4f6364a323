/// @file
/// Choosers for one run each: a given schedule, a random one, or one by PCT.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include "poolbook/scheduler/detail/chooser.hpp"

namespace poolbook::scheduler::detail {

/// Follows a schedule, skipping any deviation that cannot be made.
class Follow final : public Chooser {
 public:
  explicit Follow(const Schedule& schedule) {
    for (const auto& [place, target] : schedule) {
      targets_[place] = target;
    }
  }

  std::size_t choose(Place place, std::span<const Option> options) override {
    const auto wanted = targets_.find(place);
    if (wanted == targets_.end()) {
      return 0;
    }
    const auto found = std::ranges::find(options, wanted->second, &Option::target);
    return found == options.end() ? 0 : static_cast<std::size_t>(found - options.begin());
  }

 private:
  std::map<Place, int> targets_;
};

/// See scheduler::runWithChoices.
class Listed final : public Chooser {
 public:
  explicit Listed(std::span<const unsigned> choices) : choices_(choices) {}

  std::size_t choose(Place /*place*/, std::span<const Option> options) override {
    return next_ < choices_.size() ? choices_[next_++] % options.size() : 0;
  }

 private:
  std::span<const unsigned> choices_;
  std::size_t next_ = 0;
};

/// The engine's raw output is the same with every compiler. The standard distributions' is not.
using Random = std::mt19937_64;

/// Mostly lets a thread run on. A race needs one thread to stay paused while another gets a long
/// way, and switching at every step would almost never allow that.
class RandomWalk final : public Chooser {
 public:
  explicit RandomWalk(Random& random) : random_(random), preemptOneIn_(2U << (random() % 4)) {}

  std::size_t choose(Place /*place*/, std::span<const Option> options) override {
    const std::size_t index = random_() % options.size();
    return options[index].cost == 0 || random_() % preemptOneIn_ == 0 ? index : 0;
  }

 private:
  Random& random_;
  std::uint64_t preemptOneIn_;
};

/// Probabilistic concurrency testing. Each thread gets a random priority and the highest runs; at a
/// few random moments, the running thread drops to the bottom. A bug that needs d such moments is
/// then found with a probability that depends on d, and not on the number of schedules.
class Pct final : public Chooser {
 public:
  /// `expectedChoices` is about how many choices a run makes.
  Pct(Random& random, std::uint64_t expectedChoices) : random_(random) {
    for (std::uint64_t drops = 1 + random() % kMostDrops; drops > 0; --drops) {
      dropAt_.insert(random() % (expectedChoices + 1));
    }
  }

  std::size_t choose(Place /*place*/, std::span<const Option> options) override {
    if (dropAt_.contains(choices_++)) {
      priorityOf(options[highest(options)]) = --lowest_;
    }
    const std::size_t index = highest(options);
    // Otherwise a thread that polls with a timeout could keep the others from ever running.
    if (options[index].kind == Option::Kind::TimeOut) {
      priorityOf(options[index]) = --lowest_;
    }
    return index;
  }

 private:
  static constexpr std::uint64_t kMostDrops = 4;

  std::size_t highest(std::span<const Option> options) {
    std::size_t best = 0;
    for (std::size_t index = 1; index < options.size(); ++index) {
      const std::int64_t toBeat = priorityOf(options[best]);
      if (options[index].kind != Option::Kind::Spin && priorityOf(options[index]) > toBeat) {
        best = index;
      }
    }
    return best;
  }

  std::int64_t& priorityOf(const Option& option) {
    const auto [entry, isNew] = priorities_.try_emplace({option.kind, option.target});
    if (isNew) {
      entry->second = static_cast<std::int64_t>(random_() >> 1);
    }
    return entry->second;
  }

  Random& random_;
  std::set<std::uint64_t> dropAt_;
  std::uint64_t choices_ = 0;
  std::int64_t lowest_ = 0;
  std::map<std::pair<Option::Kind, int>, std::int64_t> priorities_;
};

}  // namespace poolbook::scheduler::detail
