/// @file
/// The file schedule.txt: who does what, and in which interleaving.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "kit/check.hpp"
#include "kit/pool.hpp"

namespace race {

/// From pool.cpp, which you fix.
std::unique_ptr<kit::Pool> makePool(const kit::Sizes& sizes);
/// From planted.cpp, which keeps the bug, so that your schedule goes on fitting.
std::unique_ptr<kit::Pool> makePlantedPool(const kit::Sizes& sizes);

enum class Action : std::uint8_t { Submit, Finish, Shutdown };

struct Scenario {
  kit::Sizes sizes{.core = 0, .max = 1, .queue = 1};
  std::vector<Action> before;
  std::vector<std::vector<Action>> threads;
  std::string schedule;

  /// @throws kit::Failure naming the line.
  static Scenario parse(const std::string& text);

  /// Plays the scenario on a pool, and judges each of the pool's promises.
  [[nodiscard]] poolbook::scheduler::Test on(const kit::PoolFactory& make) const;
};

}  // namespace race
