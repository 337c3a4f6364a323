#include "commands.hpp"

#include <algorithm>
#include <charconv>
#include <iostream>

#include "poolbook/scenario/input.hpp"
#include "poolbook/scenario/protocol.hpp"
#include "poolbook/scenario/scenario_file.hpp"
#include "poolbook/spec/settings.hpp"

#include "compare.hpp"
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

Comparison compareFlags(const CompareArguments& arguments, const Traffic& traffic) {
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
  Comparison comparison = compare(pools, traffic);
  comparison.notes = std::move(notes);
  return comparison;
}

}  // namespace

Status compareCommand(const CompareArguments& arguments, const CommonArguments& common) {
  const Traffic traffic{.tasks = kTasks.parse(arguments.tasks),
                        .oneAtATime = arguments.oneAtATime,
                        .threads = threadsOf(common)};
  if (arguments.url) {
    const std::vector<Policy> versions = arguments.pools.empty() ? std::vector{Policy::DubboEager33}
                                                                 : chosenPolicies(arguments.pools);
    print(compareUrl(*arguments.url, versions, traffic), common);
  } else {
    print(compareFlags(arguments, traffic), common);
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

Status serveCommand(const CommonArguments& common) {
  std::ios::sync_with_stdio(false);
  scheduler::run([] { scenario::serve(std::cin, std::cout); }, threadsOf(common));
  return Status::Fine;
}

}  // namespace poolbook::lab
