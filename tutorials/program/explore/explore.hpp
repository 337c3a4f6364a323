/// @file
/// `poolbook explore`: the search of a named race.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "poolbook/races/catalog.hpp"

namespace poolbook::program {

/// For `--list`.
struct RaceList {};

/// What the user asks for. Whatever is empty is as the race has it.
struct RaceRequest {
  std::string name;
  std::optional<std::string> pool;
  std::optional<std::int64_t> core;
  std::optional<std::int64_t> max;
  std::optional<std::int64_t> queue;
  std::optional<std::string> token;  ///< Of a schedule to replay.
  /// Every race is judged by how it ends, so neither short cut can change a verdict.
  scheduler::SearchOptions search{.reduction = true, .symmetry = true};
};

struct Exploration {
  const races::NamedRace* race = nullptr;
  std::string_view pool;
  std::optional<std::string> token;  ///< Of the schedule that was replayed, if one was.
  std::optional<spec::Settings> settings;
  bool resized = false;
  std::int64_t busyThreads = 0;  ///< Beside the race's own, to bring a larger pool to its edge.
  scheduler::Test test;
  scheduler::SearchOptions options;
  scheduler::SearchResult result;
  /// Why finding nothing at these sizes proves nothing, if that is so.
  std::optional<std::string> doubt;

  [[nodiscard]] bool passed() const { return result.passed() && !doubt; }
};

/// Searches the race, or follows the token if there is one.
/// @throws scenario::InputError if there is no such race, or it does not suit the pool or sizes.
Exploration exploreRace(const RaceRequest& request);

}  // namespace poolbook::program
