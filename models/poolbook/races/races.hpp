/// @file
/// Named concurrent scenarios. None spells out a schedule: finding one is the search's job.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "poolbook/races/invariants.hpp"
#include "poolbook/races/room.hpp"
#include "poolbook/scheduler/explore.hpp"

namespace poolbook::races {

/// Every schedule starts them all afresh.
inline constexpr std::int64_t kMaxBusyThreads = 1'000;

struct Role {
  std::string_view name;
  void (*act)(Rig& rig);
  bool isTwin = false;  ///< See scheduler::Actor::isTwin.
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
  /// Null if it has no meaning at other sizes.
  const Room* room = nullptr;
  /// Whether no pool is known to have it.
  bool isClosed = false;

  /// The scenario on the given pool, for scheduler::explore.
  [[nodiscard]] scheduler::Test on(spec::Policy policy) const;
  /// The same at other sizes, which checkSizes must have accepted.
  [[nodiscard]] scheduler::Test at(const spec::Settings& chosen) const;

  /// How many more threads it keeps busy at these sizes than at its own.
  [[nodiscard]] std::int64_t busyThreadsAt(const spec::Settings& chosen) const;
  /// @throws scenario::InputError if the set-up could not tell the same story at these sizes.
  void checkSizes(const spec::Settings& chosen) const;
};

const std::vector<Race>& allRaces();

}  // namespace poolbook::races
