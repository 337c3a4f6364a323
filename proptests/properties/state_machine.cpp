#include "state_machine.hpp"

#include <filesystem>
#include <fstream>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <rapidcheck/state.h>

#include "poolbook/scenario/expectations.hpp"
#include "poolbook/scenario/scenario_file.hpp"

#include "generators.hpp"

namespace poolbook::properties {

namespace {

using spec::Op;
using spec::Step;

/// Java keeps 29 bits of max, so a max just above this is tiny. That is the only way for a lone
/// submitter to be refused by the queue and then find no slot, and so reach `force`.
constexpr std::int64_t kMaxThatWraps = std::int64_t{1} << 29;

/// RapidCheck's model: the specification, and which task numbers are taken.
struct Expected {
  spec::Model pool;
  std::set<spec::TaskId> submitted;
};

/// RapidCheck's system under test: the real pool, and the story so far.
struct Actual {
  StateMachine& machine;
  spec::Settings settings;
  scenario::Session session;
  std::vector<scenario::ScriptedStep> steps;
  std::string story;
};

std::string explainAndSave(const Actual& actual, const std::vector<scenario::Mismatch>& wrong) {
  std::string text = fmt::format("{}\n{}", rc::toString(actual.settings), actual.story);
  for (const scenario::Mismatch& mismatch : wrong) {
    text += fmt::format("       {}\n", describe(mismatch));
  }
  // Each smaller failure overwrites the last, so the file ends up with the smallest.
  std::ofstream(actual.machine.saveAs) << scenario::toToml(actual.settings, actual.steps);
  return text + fmt::format("Replay it: poolbook run {}",
                            std::filesystem::absolute(actual.machine.saveAs).string());
}

class Take : public rc::state::Command<Expected, Actual> {
 public:
  explicit Take(Step step) : step_(step) {}

  // Shrinking drops steps, which can leave later ones with no meaning.
  void checkPreconditions(const Expected& expected) const override {
    const spec::Snapshot now = expected.pool.snapshot();
    if (step_.op == Op::Submit || step_.op == Op::Remove) {
      RC_PRE(expected.submitted.contains(step_.value) == (step_.op == Op::Remove));
    } else if (step_.op == Op::Finish || step_.op == Op::Fail) {
      RC_PRE(std::ranges::binary_search(now.running, step_.value));
    } else if (step_.op == Op::Prestart) {
      // After shutdown, how many workers this starts depends on how fast they empty the queue.
      RC_PRE(now.state == spec::State::Running || expected.pool.threadsAddedBy(step_) == 0);
    }
  }

  void apply(Expected& expected) const override {
    expected.pool.apply(step_);
    if (step_.op == Op::Submit) {
      expected.submitted.insert(step_.value);
    }
  }

  void run(const Expected& before, Actual& actual) const override {
    spec::Model after = before.pool;
    const spec::Verdict verdict = after.apply(step_);
    const auto expectations = scenario::expectationsOf(verdict, after.snapshot());
    actual.steps.push_back({step_, expectations});
    actual.story +=
        fmt::format("  {:>3}. {} -> {} [{}]\n", actual.steps.size(), scenario::describe(step_),
                    nameOf(verdict.outcome), fmt::join(verdict.rules, ", "));

    const auto wrong = mismatches(expectations, actual.session.apply(step_), actual.session);
    if (!wrong.empty()) {
      RC_FAIL(explainAndSave(actual, wrong));
    }
    for (const spec::Rule rule : verdict.rules) {
      ++actual.machine.hits[rule];
    }
  }

  void show(std::ostream& out) const override { out << scenario::describe(step_); }

 private:
  Step step_;
};

// Shutdown is rare, because little can happen after it.
Step anyStep(const Expected& expected) {
  static const auto kAnyOp = rc::gen::weightedElement<Op>({{40, Op::Submit},
                                                           {22, Op::Finish},
                                                           {5, Op::Fail},
                                                           {5, Op::Idle},
                                                           {8, Op::SetCore},
                                                           {6, Op::SetMax},
                                                           {3, Op::CoreTimeout},
                                                           {2, Op::Prestart},
                                                           {5, Op::Remove},
                                                           {1, Op::Shutdown},
                                                           {1, Op::ShutdownNow}});
  const Op op = *kAnyOp;
  const spec::Snapshot now = expected.pool.snapshot();
  // These two steps do something only in states that are rare in an eager pool, so often take the
  // chance when it comes.
  for (const Step chance : {Step{Op::SetCore, now.threads + 1}, Step{Op::Prestart}}) {
    if (now.state == spec::State::Running && expected.pool.threadsAddedBy(chance) > 0 &&
        *between(0, 9) == 9) {
      return chance;
    }
  }
  const Step submit{Op::Submit, expected.submitted.empty() ? 1 : *expected.submitted.rbegin() + 1};
  const auto onOneOf = [&](const auto& tasks) {
    return tasks.empty() ? submit : Step{op, *rc::gen::elementOf(tasks)};
  };
  switch (op) {
    case Op::Submit:
      return submit;
    case Op::Finish:
    case Op::Fail:
      return onOneOf(now.running);
    case Op::Remove:
      return *between(0, 2) > 0 ? onOneOf(now.queued) : onOneOf(expected.submitted);
    case Op::SetCore:
    case Op::SetMax:
      return {op, *between(-1, 6)};
    case Op::CoreTimeout:
      return {op, *between(0, 1)};
    default:
      return {op};
  }
}

spec::Settings anySettings(spec::Policy policy) {
  spec::Settings settings = *smallSettings(policy);
  settings.keepAliveMs = *rc::gen::element<std::int64_t>(60'000, 60'000, 0, INT64_MAX);
  if (policy == spec::Policy::Jdk) {
    settings.rejection = *rc::gen::elementOf(spec::allOf<spec::Rejection>());
  }
  if (const std::int64_t oddity = *between(0, 15); oddity >= 14) {
    settings.max = oddity == 14 ? spec::kLargestSize : kMaxThatWraps + *between(0, 2);
  }
  return settings;
}

}  // namespace

void StateMachine::checkOneCase() {
  const spec::Settings settings = *rc::gen::exec([this] { return anySettings(policy); });
  const Expected start{spec::Model(settings)};
  const auto commands = *rc::state::gen::commands(start, [](const Expected& expected) {
    return rc::gen::exec(
        [expected]() -> std::shared_ptr<const rc::state::Command<Expected, Actual>> {
          return std::make_shared<const Take>(anyStep(expected));
        });
  });
  const auto runCommands = [&] {
    Actual actual{*this, settings, scenario::Session(settings, makePool(settings))};
    rc::state::runAll(commands, start, actual);
  };
  scheduler::run(runCommands, threads);
}

}  // namespace poolbook::properties
