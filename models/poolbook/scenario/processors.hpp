/// @file
/// The imaginary machine on which a workload's tasks compute.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "poolbook/spec/vocabulary.hpp"

namespace poolbook::scenario {

/// Shares its processors equally: with twice as many tasks as processors, each goes at half speed.
/// Switching between tasks costs nothing here, which flatters a pool with many threads.
class Processors {
 public:
  using Time = std::chrono::nanoseconds;

  explicit Processors(std::int64_t count) : count_(static_cast<double>(count)) {}

  void add(spec::TaskId task, Time work) {
    byFinish_.emplace(progress_ + static_cast<double>(work.count()), task);
  }

  /// How long until a task finishes, if no other is added.
  [[nodiscard]] std::optional<Time> untilNextFinish() const {
    if (byFinish_.empty()) {
      return std::nullopt;
    }
    return Time(std::llround(std::max(0.0, byFinish_.begin()->first - progress_) / speed()));
  }

  /// Lets `time` pass, which must be no more than untilNextFinish. Returns the finished tasks.
  std::vector<spec::TaskId> advance(Time time) {
    if (untilNextFinish() == time) {
      progress_ = byFinish_.begin()->first;  // Exactly, whatever the rounding.
    } else if (!byFinish_.empty()) {
      progress_ += static_cast<double>(time.count()) * speed();
    }
    std::vector<spec::TaskId> finished;
    while (!byFinish_.empty() && byFinish_.begin()->first <= progress_) {
      finished.push_back(byFinish_.extract(byFinish_.begin()).mapped());
    }
    return finished;
  }

 private:
  [[nodiscard]] double speed() const {
    return std::min(1.0, count_ / static_cast<double>(byFinish_.size()));
  }

  double count_;
  // All tasks gain work at the same speed, so one running total serves for all of them.
  double progress_ = 0;
  std::multimap<double, spec::TaskId> byFinish_;
};

}  // namespace poolbook::scenario
