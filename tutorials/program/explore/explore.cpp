#include "program/explore/explore.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "poolbook/races/races.hpp"
#include "poolbook/scenario/input.hpp"

#include "program/views/table.hpp"

namespace poolbook::program {

using scenario::InputError;

namespace {

const races::NamedRace& chosenRace(const std::string& name) {
  if (name.empty()) {
    throw InputError("give the name of a race; 'poolbook explore --list' shows them");
  }
  const auto found =
      std::ranges::find(races::catalog(), scenario::normalWord(name), &races::NamedRace::name);
  if (found == races::catalog().end()) {
    throw InputError(fmt::format("unknown race {}; 'poolbook explore --list' shows them",
                                 scenario::inQuotes(name)));
  }
  return *found;
}

std::string_view chosenPool(const races::NamedRace& race, const std::string& typed) {
  const std::string word = scenario::normalWord(typed);
  for (const std::string_view pool : race.pools | std::views::reverse) {  // Newest first.
    if (pool == word || pool.starts_with(word + "@")) {
      return pool;
    }
  }
  throw InputError(fmt::format(
      "--pool {} is unknown or does not apply to {}, which checks that {}; use one of: {}",
      scenario::printable(word), race.name, race.statement, fmt::join(race.pools, ", ")));
}

/// @throws InputError for a race in a call, which has no pool to resize.
const races::Race& poolRaceOf(const races::NamedRace& named) {
  const auto found = std::ranges::find(races::allRaces(), named.name, &races::Race::name);
  if (found == races::allRaces().end()) {
    throw InputError(fmt::format(
        "{} is about a call and not a pool, so it takes no --core, --max or --queue", named.name));
  }
  return *found;
}

void resize(Exploration& exploration, const RaceRequest& request) {
  const races::Race& race = poolRaceOf(*exploration.race);
  spec::Settings sizes = race.settings;
  sizes.core = request.core.value_or(sizes.core);
  sizes.max = request.max.value_or(sizes.max);
  sizes.queue = request.queue.value_or(sizes.queue);
  if (sizes == race.settings) {
    return;
  }
  sizes.policy = scenario::parsePolicy(exploration.pool);
  try {
    race.checkSizes(sizes);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{} cannot be tried on {} with {} (given, or its own): {}. Nothing was "
                    "searched, so this does not show that the pool is safe.",
                    race.name, exploration.pool, describeSizes(sizes), error.what()));
  }
  exploration.settings = sizes;
  exploration.resized = true;
  exploration.busyThreads = race.busyThreadsAt(sizes);
  exploration.test = race.at(sizes);
  // Starting and ending a thread takes some dozens of steps, which are no sign of an endless run.
  exploration.options.maxSteps += static_cast<int>(exploration.busyThreads) * 500;
}

/// A control: sizes at which even the pool that is known to have the race passes do not test for
/// it.
std::optional<std::string> doubtAbout(const Exploration& exploration, spec::Settings sizes) {
  const races::Race& race = poolRaceOf(*exploration.race);
  if (race.isClosed) {
    return std::nullopt;
  }
  sizes.policy = race.settings.policy;
  const std::string control =
      fmt::format("{}, which is known to have this race,", nameOf(sizes.policy));
  try {
    race.checkSizes(sizes);
  } catch (const InputError& error) {
    return fmt::format("{} cannot be tried at these sizes: {}.", control, error.what());
  }
  // The usual bound finds every known race.
  const scheduler::SearchOptions& given = exploration.options;
  const scheduler::SearchOptions usual{.maxSteps = given.maxSteps,
                                       .progress = given.progress,
                                       .backEnd = given.backEnd,
                                       .jobs = given.jobs,
                                       .reduction = given.reduction,
                                       .symmetry = given.symmetry};
  if (scheduler::explore(race.at(sizes), usual).violation) {
    return std::nullopt;
  }
  return fmt::format("{} does not show it at these sizes, so they may not exercise it.", control);
}

}  // namespace

Exploration exploreRace(const RaceRequest& request) {
  const races::NamedRace& race = chosenRace(request.name);
  const std::string_view pool = request.pool ? chosenPool(race, *request.pool) : race.defaultPool;
  Exploration exploration{.race = &race,
                          .pool = pool,
                          .token = request.token,
                          .settings = race.settings,
                          .test = race.on(pool),
                          .options = request.search};
  if (request.core || request.max || request.queue) {
    resize(exploration, request);
  }
  exploration.result =
      request.token ? scheduler::replay(exploration.test, *request.token, exploration.options)
                    : scheduler::explore(exploration.test, exploration.options);
  if (exploration.resized && exploration.settings && exploration.result.passed() &&
      !request.token) {
    exploration.doubt = doubtAbout(exploration, *exploration.settings);
  }
  return exploration;
}

}  // namespace poolbook::program
