#include "explore.hpp"

#include <cstdio>

#include <fmt/core.h>
#include <unistd.h>

#include "table.hpp"

namespace poolbook::lab {

std::string Exploration::command() const {
  return fmt::format("poolbook explore {} --pool {}", race->name, nameOf(policy));
}

Exploration exploreRace(const races::Race& race, spec::Policy policy,
                        scheduler::SearchOptions options, const std::optional<std::string>& token) {
  const bool onTerminal = isatty(STDERR_FILENO) == 1;
  if (onTerminal) {
    options.progress = [](int bound, std::int64_t schedules) {
      fmt::print(stderr, "\rbound {}: {} schedules so far", bound, schedules);
    };
  }
  Exploration exploration{.race = &race, .policy = policy};
  exploration.result = token ? scheduler::replay(race.on(policy), *token, options)
                             : scheduler::explore(race.on(policy), options);
  if (onTerminal) {
    fmt::print(stderr, "\r{:50}\r", "");
  }
  return exploration;
}

void printText(const RaceList& /*list*/) {
  std::vector<Row> rows{headerRow({"name", "default pool", "invariant", "what happens"})};
  for (const races::Race& race : races::allRaces()) {
    rows.push_back({std::string(race.name),
                    std::string(nameOf(race.settings.policy)),
                    std::string(race.invariant->name),
                    {std::string(race.story), Style::Faint}});
  }
  printTable(rows);
}

void printText(const Exploration& exploration) {
  const races::Race& race = *exploration.race;
  const scheduler::SearchResult& result = exploration.result;
  const scheduler::Coverage& coverage = result.coverage;
  fmt::print("{} on {}: {}, keep-alive {} ms\n{}\n\n", race.name, nameOf(exploration.policy),
             describeSizes(race.settings), race.settings.keepAliveMs, race.story);
  if (!result.violation) {
    fmt::print("No violation of {} ({}).\n{}\n", race.invariant->name, race.invariant->statement,
               coverage.toString());
    return;
  }
  fmt::print("{}\n", result.violation->toString());
  if (coverage.samples > 0) {
    fmt::print("Found by sample {} from seed {}.\n", coverage.samples, coverage.seed);
  } else if (!coverage.givenSchedule) {
    fmt::print("Found by schedule {} of the search. None with fewer preemptions breaks it.\n",
               coverage.schedules);
  }
  fmt::print("Replay it: {} --replay {}\n", exploration.command(), result.violation->token);
}

}  // namespace poolbook::lab
