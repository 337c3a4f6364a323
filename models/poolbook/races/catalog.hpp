/// @file
/// Every named race, whatever it acts on.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "poolbook/scheduler/explore.hpp"
#include "poolbook/spec/vocabulary.hpp"

namespace poolbook::races {

struct NamedRace {
  std::string_view name;
  std::string_view story;
  std::string_view invariant;
  std::string_view statement;
  std::string_view defaultPool;
  /// The implementations that it applies to, each family's oldest first.
  std::vector<std::string_view> pools;
  /// The pool's settings, if it is about a pool.
  std::optional<spec::Settings> settings;
  /// The scenario on one of `pools`, for scheduler::explore.
  std::function<scheduler::Test(std::string_view pool)> on;
};

/// The races of races.hpp, and then those of call_races.hpp.
const std::vector<NamedRace>& catalog();

}  // namespace poolbook::races
