#include "poolbook/scenario/session.hpp"

#include <utility>

#include "poolbook/scenario/input.hpp"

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
  report.verdict = model_.apply(step);
  report.agrees =
      report.seen.outcome == report.verdict.outcome && report.threads == model_.threads();
  return report;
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
    default:
      return "";
  }
}

std::string describe(const spec::Step& step) {
  if (step.op == Op::CoreTimeout) {
    return fmt::format("{} {}", nameOf(step.op), step.value != 0);
  }
  return valueFieldOf(step.op).empty() ? std::string(nameOf(step.op))
                                       : fmt::format("{} {}", nameOf(step.op), step.value);
}

}  // namespace poolbook::scenario
