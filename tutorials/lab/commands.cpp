#include "commands.hpp"

#include <algorithm>
#include <charconv>
#include <iostream>

#include "poolbook/scenario/input.hpp"
#include "poolbook/scenario/protocol.hpp"
#include "poolbook/scenario/scenario_file.hpp"
#include "poolbook/spec/settings.hpp"

#include "compare.hpp"
#include "explore.hpp"
#include "run_steps.hpp"
#include "run_workload.hpp"

namespace poolbook::lab {

using scenario::InputError;
using spec::Policy;

namespace {

scheduler::Threads threadsOf(const CommonArguments& common) {
  return common.realThreads ? scheduler::Threads::Observed : scheduler::Threads::Scheduled;
}

template <class Report>
void print(const Report& report, const CommonArguments& common) {
  if (common.json) {
    printJson(report);
  } else {
    printText(report);
  }
}

/// What a numeric flag accepts.
struct NumberFlag {
  std::string_view name;
  std::int64_t least = 0;
  std::int64_t most = spec::kLargestSize;
  std::optional<std::int64_t> unbounded;  ///< The value of the word `unbounded`, if it is allowed.

  [[nodiscard]] std::int64_t parse(std::string_view typed) const {
    const std::string word = scenario::normalWord(typed);
    if (unbounded && (scenario::meansUnbounded(word) || word == std::to_string(*unbounded))) {
      return *unbounded;
    }
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || end != word.data() + word.size() || value < least || value > most) {
      throw InputError(fmt::format("{} must be a whole number from {} to {}{}, not {}", name, least,
                                   most, unbounded ? ", or unbounded" : "",
                                   scenario::inQuotes(typed)));
    }
    return value;
  }
};

constexpr NumberFlag kCore{.name = "--core"};
constexpr NumberFlag kMax{.name = "--max", .least = 1, .unbounded = spec::kLargestSize};
constexpr NumberFlag kQueue{.name = "--queue", .unbounded = spec::kUnboundedQueue};
// With --one-at-a-time, a task takes two steps.
constexpr NumberFlag kTasks{.name = "--tasks", .least = 1, .most = scenario::kMaxSteps / 2};

constexpr NumberFlag kBurstTasks{
    .name = "with --burst, --tasks", .least = 1, .most = kMaxBurstTasks};
constexpr NumberFlag kBound{.name = "--bound", .unbounded = scheduler::kNoBound};
constexpr NumberFlag kSamples{.name = "--samples"};
constexpr NumberFlag kSeed{.name = "--seed", .most = INT64_MAX};
constexpr NumberFlag kMaxSchedules{.name = "--max-schedules"};

std::vector<Policy> chosenPolicies(const std::vector<std::string>& names) {
  std::vector<Policy> policies;
  for (const std::string& name : names) {
    const Policy policy = scenario::parsePolicy(name);
    if (std::ranges::count(policies, policy) == 0) {
      policies.push_back(policy);
    }
  }
  return policies;
}

struct ChosenPools {
  std::vector<spec::Settings> pools;
  std::vector<std::string> notes;
};

ChosenPools choosePools(const CompareArguments& arguments) {
  spec::Settings settings{.core = kCore.parse(arguments.core),
                          .max = kMax.parse(arguments.max),
                          .queue = kQueue.parse(arguments.queue)};
  const bool byDefault = arguments.pools.empty();
  std::vector<spec::Settings> pools;
  std::vector<std::string> notes;
  for (const Policy policy :
       byDefault ? scenario::newestPolicies() : chosenPolicies(arguments.pools)) {
    settings.policy = policy;
    if (byDefault && settings.queue == spec::kHandOff && !allowsHandOff(policy)) {
      notes.push_back(fmt::format("{} is left out: it has no direct hand-off.", nameOf(policy)));
    } else if (const auto objection = objectionTo(settings)) {
      throw InputError(fmt::format("with --core {} --max {} --queue {} (given or by default): {}",
                                   arguments.core, arguments.max, arguments.queue,
                                   objection->message));
    } else {
      pools.push_back(settings);
    }
  }
  return {pools, notes};
}

BurstReport compareBurst(const CompareArguments& arguments) {
  const auto [pools, notes] = choosePools(arguments);
  BurstReport report{.tasks = static_cast<int>(kBurstTasks.parse(arguments.tasks)), .notes = notes};
  for (const spec::Settings& settings : pools) {
    if (spec::Model(settings).threads() > kMaxBurstTasks) {
      throw InputError(fmt::format(
          "with --burst, --core must be at most {} for {}, which starts its core threads at once",
          kMaxBurstTasks, nameOf(settings.policy)));
    }
  }
  for (const spec::Settings& settings : pools) {
    report.columns.push_back(exploreBurst(settings, report.tasks));
  }
  return report;
}

const races::Race& chosenRace(const std::string& name) {
  if (name.empty()) {
    throw InputError("give the name of a race; 'poolbook explore --list' shows them");
  }
  const races::Race* race = races::raceNamed(scenario::normalWord(name));
  if (race == nullptr) {
    throw InputError(fmt::format("unknown race {}; 'poolbook explore --list' shows them",
                                 scenario::inQuotes(name)));
  }
  return *race;
}

}  // namespace

Status compareCommand(const CompareArguments& arguments, const CommonArguments& common) {
  if (arguments.burst) {
    print(compareBurst(arguments), common);
    return Status::Fine;
  }
  const Traffic traffic{.tasks = kTasks.parse(arguments.tasks),
                        .oneAtATime = arguments.oneAtATime,
                        .threads = threadsOf(common)};
  if (arguments.url) {
    const std::vector<Policy> versions = arguments.pools.empty() ? std::vector{Policy::DubboEager33}
                                                                 : chosenPolicies(arguments.pools);
    print(compareUrl(*arguments.url, versions, traffic), common);
  } else {
    const auto [pools, notes] = choosePools(arguments);
    Comparison comparison = compare(pools, traffic);
    comparison.notes = notes;
    print(comparison, common);
  }
  return Status::Fine;
}

Status runCommand(const std::string& path, const CommonArguments& common) {
  const scenario::Scenario scenario = scenario::readScenarioFile(path);
  if (!scenario.workload.arrivals.empty()) {
    print(runWorkloads(path, scenario, threadsOf(common)), common);
    return Status::Fine;
  }
  const StepsReport report = runSteps(path, scenario, threadsOf(common));
  print(report, common);
  return report.failures == 0 ? Status::Fine : Status::Violation;
}

Status exploreCommand(const ExploreArguments& arguments, const CommonArguments& common) {
  if (arguments.list) {
    print(RaceList(), common);
    return Status::Fine;
  }
  const races::Race& race = chosenRace(arguments.name);
  const Policy policy =
      arguments.pool ? scenario::parsePolicy(*arguments.pool) : race.settings.policy;
  if (!race.invariant->appliesTo(policy)) {
    throw InputError(
        fmt::format("--pool {} does not apply to {}: only an eager pool aims to keep {} ({})",
                    nameOf(policy), race.name, race.invariant->name, race.invariant->statement));
  }
  const scheduler::SearchOptions options{
      .bound = static_cast<int>(kBound.parse(arguments.bound)),
      .samples = kSamples.parse(arguments.samples),
      .seed = static_cast<std::uint64_t>(kSeed.parse(arguments.seed)),
      .maxSchedules = kMaxSchedules.parse(arguments.maxSchedules),
  };
  const Exploration exploration = exploreRace(race, policy, options, arguments.replay);
  print(exploration, common);
  return exploration.result.violation ? Status::Violation : Status::Fine;
}

Status serveCommand(const CommonArguments& common) {
  std::ios::sync_with_stdio(false);
  scheduler::run([] { scenario::serve(std::cin, std::cout); }, threadsOf(common));
  return Status::Fine;
}

}  // namespace poolbook::lab
