// "Be the scheduler": the named races, steered by the reader or searched.

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "poolbook/races/catalog.hpp"
#include "poolbook/scenario/input.hpp"

#include "lab/engine/answers.hpp"
#include "lab/engine/steering.hpp"
#include "program/views/embedded.hpp"
#include "program/views/json.hpp"
#include "program/views/pictures.hpp"
#include "program/views/table.hpp"

namespace poolbook::lab {

using scenario::InputError;

namespace {

/// A race on one pool.
struct Level {
  const races::NamedRace* race = nullptr;
  std::string pool;
};

Level levelOf(const Request& request) {
  const std::string name = request.text("race");
  const auto race = std::ranges::find(races::catalog(), name, &races::NamedRace::name);
  if (race == races::catalog().end()) {
    throw InputError("there is no race named " + scenario::inQuotes(name));
  }
  const std::string pool = request.text("pool");
  if (!pool.empty() && std::ranges::count(race->pools, pool) == 0) {
    throw InputError(fmt::format("{} has no pool {}; it has {}", name, scenario::inQuotes(pool),
                                 fmt::join(race->pools, ", ")));
  }
  return {&*race, pool.empty() ? std::string(race->defaultPool) : pool};
}

Wish wishOf(const Request& request) {
  if (const std::string move = request.text("step"); !move.empty()) {
    return {.kind = Wish::Kind::Step, .move = parseMove(move)};
  }
  if (const std::string move = request.text("run"); !move.empty()) {
    return {.kind = Wish::Kind::RunOn, .move = parseMove(move)};
  }
  if (const std::string token = request.text("token"); !token.empty()) {
    return {.kind = Wish::Kind::Follow, .token = token};
  }
  return {};
}

std::string lineOfSource(const std::string& file, int number) {
  const auto source = program::embeddedFiles().find(file);
  if (source == program::embeddedFiles().end()) {
    return "";
  }
  const std::string line = split(source->second, '\n').at(static_cast<std::size_t>(number - 1));
  return line.substr(std::min(line.find_first_not_of(' '), line.size()));
}

Json contenderJson(const Contender& thread) {
  return {{"name", thread.name},
          {"move", thread.move ? textOf(*thread.move) : ""},
          {"times_out", thread.move && thread.move->kind == Move::Kind::TimeOut},
          {"lock", thread.lock},
          {"file", thread.file},
          {"line", thread.line},
          {"code", lineOfSource(thread.file, thread.line)}};
}

Json madeMoveJson(const MadeMove& made) {
  return {{"move", textOf(made.move)},
          {"thread", made.thread},
          {"times_out", made.move.kind == Move::Kind::TimeOut},
          {"first_step", made.firstStep}};
}

Json waitersJson(int waiters) {
  Json moves = Json::array();
  for (int place = 0; place < waiters; ++place) {
    moves.push_back(textOf(Move{Move::Kind::WakeWaiter, place}));
  }
  return moves;
}

std::string lastStepOf(const scheduler::Recording& recording) {
  if (recording.trace.empty()) {
    return "";
  }
  const scheduler::TraceStep& step = recording.trace.back();
  return recording.threads[static_cast<std::size_t>(step.thread)] + ": " + step.what;
}

Json brokenJson(const std::optional<scheduler::Violation>& violation) {
  if (!violation) {
    return nullptr;
  }
  return {{"invariant", violation->invariant},
          {"detail", violation->detail},
          {"preemptions", violation->preemptions},
          {"token", violation->token},
          {"text", violation->toString()}};
}

Json recordingOf(const Level& level, const Steered& steered) {
  program::Panel panel{.name = level.pool};
  panel.performance.recording = steered.recording;
  return program::recordingJson(std::string(level.race->name), {panel});
}

}  // namespace

Json answerPlay(const Request& request) {
  const Level level = levelOf(request);
  const races::NamedRace& race = *level.race;
  std::vector<Move> moves;
  for (const std::string& move : request.list("moves")) {
    moves.push_back(parseMove(move));
  }
  const Steered steered = steer(race.on(level.pool), moves, wishOf(request));
  return {{"story", race.story},
          {"statement", race.statement},
          {"sizes", race.settings ? program::describeSizes(*race.settings) : ""},
          {"pool", level.pool},
          {"pools", race.pools},
          {"moves", program::arrayOf(steered.moves, madeMoveJson)},
          {"steps", steered.recording.trace.size()},
          {"last_step", lastStepOf(steered.recording)},
          {"preemptions", steered.preemptions},
          {"token", steered.token},
          {"threads", program::arrayOf(steered.threads, contenderJson)},
          {"waiters", waitersJson(steered.waiters)},
          {"over", steered.isOver},
          {"broken", brokenJson(steered.violation)},
          {"recording", recordingOf(level, steered)}};
}

Json answerSearch(const Request& request) {
  constexpr int kHighestBound = 10;
  constexpr std::int64_t kMostSchedules = 1'000'000;
  constexpr std::int64_t kRunsPerReport = 100;
  const Level level = levelOf(request);
  const scheduler::Test test = level.race->on(level.pool);
  const scheduler::SearchOptions options{
      .bound = static_cast<int>(request.number("bound", {0, kHighestBound, scheduler::kNoBound})),
      .maxSchedules = kMostSchedules,
      .reduction = true,
      .symmetry = true};
  // SearchOptions::progress is paced for a native build, which is far faster.
  std::int64_t runs = 0;
  const auto counted = [&] {
    if (++runs % kRunsPerReport == 0) {
      reportProgress({{"schedules", runs}});
    }
    test();
  };
  const scheduler::SearchResult result = scheduler::explore(counted, options);
  return {{"broken", brokenJson(result.violation)},
          {"coverage", program::coverageJson(result.coverage)},
          {"warnings", result.warnings}};
}

}  // namespace poolbook::lab
