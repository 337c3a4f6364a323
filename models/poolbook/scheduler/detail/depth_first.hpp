/// @file
/// Every schedule with at most so many preemptions, one after another.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "poolbook/scheduler/detail/chooser.hpp"
#include "poolbook/scheduler/detail/reduction.hpp"
#include "poolbook/scheduler/detail/visited.hpp"
#include "poolbook/scheduler/explore.hpp"

namespace poolbook::scheduler::detail {

/// A program's state cannot be saved and restored, so each run starts from the beginning. It
/// repeats the last run's choices up to the deepest one that has an option left, and takes that
/// option.
///
/// Three things keep it from trying every option. Hashing knows the states that it has been in, the
/// Reduction knows which switches make no difference, and of two twins only one need start first.
///
/// Several may search together, with one table of states. All of them walk the top of the tree.
/// Below that, whoever claims a branch in the table first explores it, and the others pass it by.
class DepthFirst final : public Chooser {
 public:
  DepthFirst(int bound, const SearchOptions& options, Visited& visited);

  bool passes(Place place) override;
  [[nodiscard]] bool isOnNewGround() const override {
    return !coasting_ && !diverged_ && depth_ == path_.size();
  }
  [[nodiscard]] bool wantsDigests() const override { return hashing_; }
  [[nodiscard]] bool isDoneWithHistory() const override {
    return coasting_ || (!hashing_ && !reduction_);
  }
  [[nodiscard]] bool followsStretches() const override { return reduction_.has_value(); }
  void observe(const Stretch& stretch) override;
  std::size_t choose(Place place, std::span<const Option> options) override;

  /// Prepares the next run, and returns false if there is none.
  /// @throws sync::IllegalStateException if the last run did not repeat the one before it.
  bool advance();

  /// Whether any option was left out for having too many preemptions.
  [[nodiscard]] bool hitBound() const {
    return hitBound_ || (reduction_ && reduction_->hitBound());
  }

 private:
  /// What the choices so far add up to.
  struct Totals {
    int cost = 0;
    int deviations = 0;
    std::uint64_t digest = 0;  // Of the deviations.

    /// Whether this is still the top of the tree.
    [[nodiscard]] bool isForAllToWalk() const { return cost == 0 && deviations <= 2; }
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
  bool claims(const Choice& choice, const Totals& after);
  bool ownsBranch(const Choice& choice);

  const int bound_;
  const bool hashing_;
  const bool hasCompany_;
  Visited& visited_;
  std::optional<Reduction> reduction_;
  std::set<std::uint64_t> ownBranches_;
  std::vector<Choice> path_;
  std::vector<Option> options_;
  Totals totals_;  // Of the whole path.
  std::size_t depth_ = 0;
  bool coasting_ = false;  // The rest of this run was covered by an earlier one.
  bool diverged_ = false;
  bool hitBound_ = false;
};

}  // namespace poolbook::scheduler::detail
