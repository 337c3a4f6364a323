// The flags of `poolbook explore`.

#include "program/command.hpp"

#include <array>
#include <cstdio>
#include <memory>
#include <string_view>

#include <fmt/format.h>
#include <unistd.h>

#include "poolbook/scenario/input.hpp"

#include "program/explore/view.hpp"
#include "program/files.hpp"

template <>
inline constexpr auto poolbook::spec::kNames<poolbook::scheduler::BackEnd> =
    std::to_array<std::string_view>({"fastest", "threads", "fibers"});

namespace poolbook::program {

namespace {

struct ExploreFlags : CommonFlags {
  RaceRequest request;
  bool list = false;
  bool requireComplete = false;
};

Exploration exploreWithProgress(const ExploreFlags& flags) {
  RaceRequest request = flags.request;
  const bool onTerminal = isatty(STDERR_FILENO) == 1;
  if (onTerminal) {
    request.search.progress = [](int bound, std::int64_t schedules) {
      fmt::print(stderr, "\rbound {}: {} schedules so far", bound, schedules);
    };
  }
  Exploration exploration = exploreRace(request);
  if (onTerminal) {
    fmt::print(stderr, "\r{:50}\r", "");
  }
  return exploration;
}

void addSize(CLI::App& command, const char* flag, std::optional<std::int64_t>& size,
             const Range& range) {
  command
      .add_option_function<std::int64_t>(
          flag, [&size](std::int64_t given) { size = given; },
          "As for compare (default: the race's own)")
      ->transform(wholeNumber(flag, range))
      ->type_name("N")
      ->excludes("--list");
}

Status execute(const ExploreFlags& flags) {
  if (flags.list) {
    flags.print(RaceList());
    return Status::Fine;
  }
  flags.checkPictures(0);
  const Exploration exploration = exploreWithProgress(flags);
  if (flags.html) {
    writeFile(*flags.html, pageOf(exploration));
  }
  flags.print(exploration);
  if (!exploration.passed()) {
    return Status::Violation;
  }
  if (flags.requireComplete && exploration.result.coverage.cutShort) {
    fmt::print(stderr,
               "poolbook: the search was cut short; raise --max-schedules or lower --bound\n");
    return Status::Violation;
  }
  return Status::Fine;
}

}  // namespace

Action exploreCommand(CLI::App& command) {
  const auto flags = std::make_shared<ExploreFlags>();
  scheduler::SearchOptions& search = flags->request.search;
  const auto setBackEnd = [&search](const std::string& typed) {
    search.backEnd = scenario::parseWord<scheduler::BackEnd>("--backend", typed);
  };
  command.add_option("NAME", flags->request.name, "The race to look for")->type_name("");
  CLI::Option* list = command.add_flag("--list", flags->list, "List the races");
  addText(command, "--pool", flags->request.pool, "The pool to try it on (default: see --list)")
      ->type_name("POOL");
  addSize(command, "--core", flags->request.core, {});
  addSize(command, "--max", flags->request.max, {.least = 1, .unbounded = spec::kLargestSize});
  addSize(command, "--queue", flags->request.queue, {.unbounded = spec::kUnboundedQueue});
  addNumber(command, "--bound", search.bound, {.unbounded = scheduler::kNoBound},
            "The most preemptions in a schedule, or 'unbounded'");
  addNumber(command, "--samples", search.samples, {},
            "Random and PCT schedules to try after the bound");
  addNumber(command, "--seed", search.seed, {.most = INT64_MAX}, "The seed for those");
  addNumber(command, "--max-schedules", search.maxSchedules, {.least = 1},
            "Cut the bounded search short after this many");
  command.add_flag("--require-complete", flags->requireComplete, "Exit with 1 if it is cut short");
  command.add_flag_callback(
      "--no-reduction", [&search] { search.reduction = search.symmetry = false; },
      "Do not skip schedules that are like others (slower)");
  addNumber(command, "--jobs", search.jobs, {1, 256}, "How many cores to search on");
  command
      .add_option_function<std::string>("--backend", setBackEnd,
                                        "fibers, threads, or the fastest there is")
      ->type_name("NAME")
      ->default_str("fastest");
  addText(command, "--replay", flags->request.token, "Run only the schedule that a failure printed")
      ->type_name("TOKEN")
      ->excludes("--require-complete");
  flags->addHtml(command);
  flags->addJson(command);
  flags->addSummary(command);
  command
      .add_flag_callback(
          "--short", [flags] { flags->detail = Detail::Short; },
          "Print only the steps at which the threads affect one another")
      ->excludes("--json", "--summary", "--list");
  list->excludes("NAME", "--pool", "--html", "--require-complete", "--summary");
  return [flags] { return execute(*flags); };
}

}  // namespace poolbook::program
