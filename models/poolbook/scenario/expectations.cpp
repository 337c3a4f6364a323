#include "poolbook/scenario/expectations.hpp"

#include <utility>

#include "poolbook/scenario/input.hpp"
#include "poolbook/scenario/scenario_file.hpp"

namespace poolbook::scenario {

namespace {

// Reads only the field that is asked for. Listing the queue after every step would make a long
// scenario take quadratic time.
std::string actualValue(Field field, const StepReport& report, const Driver& driver) {
  switch (field) {
    case Field::Outcome:
      return tomlText(nameOf(report.seen.outcome));
    case Field::Rule:
      return tomlText(report.rule());
    case Field::State:
      return tomlText(nameOf(driver.state()));
    case Field::Threads:
      return std::to_string(report.threads);
    case Field::Running:
      return tomlText(driver.running());
    case Field::Queued:
      return tomlText(driver.queued());
    case Field::Completed:
      return std::to_string(driver.pool().getCompletedTaskCount());
    case Field::Largest:
      return std::to_string(driver.pool().getLargestPoolSize());
    case Field::Returned:
      break;
  }
  return tomlText(report.seen.returned);
}

}  // namespace

std::vector<Mismatch> mismatches(const std::vector<Expectation>& expectations,
                                 const StepReport& report, const Session& session) {
  std::vector<Mismatch> found;
  for (const auto& [field, expected] : expectations) {
    if (std::string actual = actualValue(field, report, session.driver()); actual != expected) {
      found.push_back({field, expected, std::move(actual)});
    }
  }
  return found;
}

std::vector<Expectation> expectationsOf(const spec::Verdict& verdict,
                                        const spec::Snapshot& snapshot) {
  return {
      {Field::Outcome, tomlText(nameOf(verdict.outcome))},
      {Field::State, tomlText(nameOf(snapshot.state))},
      {Field::Threads, std::to_string(snapshot.threads)},
      {Field::Running, tomlText(snapshot.running)},
      {Field::Queued, tomlText(snapshot.queued)},
      {Field::Completed, std::to_string(snapshot.completed)},
      {Field::Largest, std::to_string(snapshot.largest)},
      {Field::Returned, tomlText(verdict.returned)},
  };
}

std::string describe(const Mismatch& mismatch) {
  return fmt::format("{}: expected {}, actual {}", spec::nameOf(mismatch.field), mismatch.expected,
                     mismatch.actual);
}

}  // namespace poolbook::scenario
