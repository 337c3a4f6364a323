/// @file
/// Every schedule with at most so many preemptions, one after another.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "poolbook/scheduler/detail/chooser.hpp"

namespace poolbook::scheduler::detail {

/// A program's state cannot be saved and restored, so each run starts from the beginning. It
/// repeats the last run's choices up to the deepest one that has an option left, and takes that
/// option.
class DepthFirst final : public Chooser {
 public:
  DepthFirst(int bound, bool hashing) : bound_(bound), hashing_(hashing) {}

  std::size_t choose(Place place, std::span<const Option> options) override;

  /// Prepares the next run, and returns false if there is none.
  /// @throws sync::IllegalStateException if the last run did not repeat the one before it.
  bool advance();

  /// Whether any option was left out for having too many preemptions.
  [[nodiscard]] bool hitBound() const { return hitBound_; }

 private:
  struct Choice {
    Place place;
    std::vector<Option> options;
    int costBefore = 0;
    std::size_t taken = 0;
  };

  bool takeFirstNewOption(Choice& choice);
  bool isNew(std::uint64_t digest, int cost);

  const int bound_;
  const bool hashing_;
  std::vector<Choice> path_;
  std::size_t depth_ = 0;
  bool coasting_ = false;  // The rest of this run was covered by an earlier one.
  bool diverged_ = false;
  bool hitBound_ = false;
  std::unordered_map<std::uint64_t, int> cheapestVisit_;
};

}  // namespace poolbook::scheduler::detail
