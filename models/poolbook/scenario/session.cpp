#include "poolbook/scenario/session.hpp"

#include <algorithm>
#include <utility>

#include "poolbook/scenario/input.hpp"
#include "poolbook/spec/burst.hpp"

namespace poolbook::scenario {

using spec::Op;

Disagreement::Disagreement(spec::Policy policy, const StepReport& report)
    : std::runtime_error(fmt::format(
          "{} disagrees with its specification at '{}': expected {} by [{}], but saw {} with {} "
          "threads",
          nameOf(policy), describe(report.step), nameOf(report.verdict.outcome),
          fmt::join(report.verdict.rules, ", "), nameOf(report.seen.outcome), report.threads)) {}

Session::Session(const spec::Settings& settings) : Session(settings, makeReferencePool(settings)) {}

Session::Session(const spec::Settings& settings, AnyPool pool)
    : driver_(std::move(pool)), model_(settings) {}

StepReport Session::apply(const spec::Step& step) {
  if (steps_ == kMaxSteps) {
    throw InputError(fmt::format("the limit is {} steps for one pool", kMaxSteps));
  }
  driver_.check(step);
  checkThreadLimit(model_.threads() + model_.threadsAddedBy(step));
  ++steps_;

  StepReport report{.step = step, .seen = driver_.apply(step)};
  report.threads = driver_.pool().getPoolSize();
  report.queueSize = driver_.pool().getQueueSize();
  if (step.op == Op::Burst) {
    followBurst(report);
    return report;
  }
  report.verdict = model_.apply(step);
  report.agrees =
      report.seen.outcome == report.verdict.outcome && report.threads == model_.threads();
  return report;
}

// The specification allows several endings, and goes on from the one that really came about.
void Session::followBurst(StepReport& report) {
  const spec::Snapshot seen = driver_.snapshot();
  const std::vector<spec::BurstEnding> endings = endingsOfBurst(model_, report.step.tasks);
  const auto found = std::ranges::find_if(endings, [&](const spec::BurstEnding& ending) {
    return ending.rejected == report.seen.rejected && ending.pool.snapshot() == seen;
  });
  report.verdict.reason = fmt::format("allowed endings: {}", endings.size());
  report.agrees = found != endings.end();
  if (report.agrees) {
    model_ = found->pool;
  } else {
    model_.apply(report.step);
  }
}

StepReport Session::applyChecked(const spec::Step& step) {
  StepReport report = apply(step);
  if (!report.agrees) {
    throw Disagreement(model_.settings().policy, report);
  }
  return report;
}

std::string_view valueFieldOf(Op op) {
  switch (op) {
    case Op::Submit:
    case Op::Finish:
    case Op::Fail:
    case Op::Remove:
      return "task";
    case Op::SetCore:
    case Op::SetMax:
      return "size";
    case Op::CoreTimeout:
      return "allow";
    case Op::Burst:
      return "tasks";
    default:
      return "";
  }
}

std::string describe(const spec::Step& step) {
  if (step.op == Op::CoreTimeout) {
    return fmt::format("{} {}", nameOf(step.op), step.value != 0);
  }
  if (step.op == Op::Burst) {
    return fmt::format("{} {}", nameOf(step.op), fmt::join(step.tasks, " "));
  }
  return valueFieldOf(step.op).empty() ? std::string(nameOf(step.op))
                                       : fmt::format("{} {}", nameOf(step.op), step.value);
}

}  // namespace poolbook::scenario
