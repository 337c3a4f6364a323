/// @file
/// Named concurrent scenarios. None spells out a schedule: finding one is the search's job.
#pragma once

#include <string_view>
#include <vector>

#include "poolbook/races/invariants.hpp"
#include "poolbook/scheduler/explore.hpp"

namespace poolbook::races {

struct Role {
  std::string_view name;
  void (*act)(Rig& rig);
};

struct Race {
  std::string_view name;
  std::string_view story;
  /// Its policy is the default pool: the one in which the race is known, if it is known in any.
  spec::Settings settings;
  /// Runs unexplored, and then the pool settles. May be null.
  void (*setUp)(Rig& rig) = nullptr;
  std::vector<Role> threads;
  const Invariant* invariant = nullptr;

  /// The scenario on the given pool, for scheduler::explore.
  [[nodiscard]] scheduler::Test on(spec::Policy policy) const;
};

const std::vector<Race>& allRaces();

}  // namespace poolbook::races
