/// @file
/// Every schedule with at most so many preemptions, one after another.
#pragma once

#include <cstdint>
#include <vector>

#include "poolbook/scheduler/detail/chooser.hpp"
#include "poolbook/scheduler/detail/visited.hpp"

namespace poolbook::scheduler::detail {

/// A program's state cannot be saved and restored, so each run starts from the beginning. It
/// repeats the last run's choices up to the deepest one that has an option left, and takes that
/// option.
///
/// Several may search together, with one table of states. All of them walk the top of the tree.
/// Below that, whoever claims a branch in the table first explores it, and the others pass it by.
class DepthFirst final : public Chooser {
 public:
  DepthFirst(int bound, bool hashing, Visited& visited, bool hasCompany)
      : bound_(bound), hashing_(hashing), hasCompany_(hasCompany), visited_(visited) {}

  bool passes(Place place) override;
  [[nodiscard]] bool wantsDigests() const override;
  [[nodiscard]] bool isDoneWithDigests() const override { return coasting_ || !hashing_; }
  std::size_t choose(Place place, std::span<const Option> options) override;

  /// Prepares the next run, and returns false if there is none.
  /// @throws sync::IllegalStateException if the last run did not repeat the one before it.
  bool advance();

  /// Whether any option was left out for having too many preemptions.
  [[nodiscard]] bool hitBound() const { return hitBound_; }

 private:
  /// What the choices so far add up to.
  struct Totals {
    int cost = 0;
    int deviations = 0;
    std::uint64_t digest = 0;  // Of the deviations.
  };

  struct Choice {
    Place place;
    std::size_t first = 0;  // Its options are options_[first] and the next count - 1.
    std::size_t count = 0;
    Totals before;
    std::size_t taken = 0;
  };

  [[nodiscard]] Totals totalsAfter(const Choice& choice) const;
  bool takeFirstNewOption(Choice& choice);

  const int bound_;
  const bool hashing_;
  const bool hasCompany_;
  Visited& visited_;
  std::vector<Choice> path_;
  std::vector<Option> options_;
  Totals totals_;  // Of the whole path.
  std::size_t depth_ = 0;
  bool coasting_ = false;  // The rest of this run was covered by an earlier one.
  bool diverged_ = false;
  bool hitBound_ = false;
};

}  // namespace poolbook::scheduler::detail
