#include "poolbook/races/rig.hpp"

#include <memory>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "poolbook/jdk/thread_pool_executor.hpp"
#include "poolbook/scenario/recording.hpp"
#include "poolbook/scheduler/explore.hpp"
#include "poolbook/spec/decision.hpp"
#include "poolbook/spec/settings.hpp"

namespace poolbook::races {

using scheduler::note;

namespace {

int numberOf(const jdk::Task& task) {
  return static_cast<int>(task.as<scenario::GatedTask>()->id());
}

template <class... Values>
void noteAbout(fmt::format_string<Values...> text, Values... values) {
  if (scheduler::isTraced()) {
    note(fmt::format(text, std::move(values)...));
  }
}

}  // namespace

Rig::Rig(const spec::Settings& settings, int tasks, int background)
    : settings_(settings), background_(background), board_(scheduler::isTraced() ? note : nullptr) {
  for (int task = 1; task <= tasks + background; ++task) {
    fates_.emplace_back().task = std::make_shared<scenario::GatedTask>(task, &board_);
  }
  scheduler::unexplored([&] {
    pool_ = scenario::makeReferencePool(settings_);
    // The default names count the pools in the process, so they would differ on a replay.
    if (!prestartsCore(settings_.policy)) {
      pool_->setThreadFactory(jdk::numberedThreadFactory({.name = "worker-"}));
    }
    scheduler::settle();
    for (int task = tasks + 1; task <= tasks + background; ++task) {
      occupy(task);
    }
  });
  if (scheduler::isTraced()) {
    watchForPictures();
  }
}

void Rig::watchForPictures() {
  scenario::watchPool(*pool_, [this] { return fmt::format("{}", fmt::join(queued(), " ")); });
  scenario::watchTasks([this] { return board_.runningOn(); });
  const auto rule = [this, seen = latest_.load(), text = std::string()]() mutable {
    if (const Fate* latest = latest_; std::exchange(seen, latest) != latest) {
      // With the task's number, the same rule for the next task is still a change.
      text = fmt::format("{} {}", latest->task->id(), ruleForNextTask());
    }
    return text;
  };
  scheduler::watch("rule", rule, scheduler::Reads::UnderLocks);
}

// What the specification would do, if the pool stood still from the moment that `execute` is
// called.
spec::Rule Rig::ruleForNextTask() const {
  if (pool_->isShutdown()) {
    return spec::rules::kShutDown;
  }
  spec::Facts facts{.settings = settings_, .busy = pool_->getActiveCount()};
  facts.settings.max = pool_->getMaximumPoolSize();
  facts.queued = pool_->getQueueSize();
  facts.removed = std::ssize(tasksWhere([](const Fate& fate) { return fate.takenBack.load(); }));
  const auto* jdkPool = dynamic_cast<const jdk::ThreadPoolExecutor*>(pool_.get());
  const bool goesByCtl = settings_.policy == spec::Policy::Jdk && jdkPool != nullptr;
  facts.idle = (goesByCtl ? jdkPool->getCtl().workerCount() : pool_->getPoolSize()) - facts.busy;
  return decide(facts).rule;
}

Rig::~Rig() {  // NOLINT(bugprone-exception-escape): only outside a search, where no Rig can exist.
  scheduler::unexplored([this] {
    pool_->shutdownNow();
    pool_.reset();
  });
}

void Rig::submit(int task, Work work) {
  Fate& fate = fateOf(task);
  if (work != Work::Blocks) {
    fate.task->skipGate(work == Work::Throws);
  }
  latest_.store(&fate, std::memory_order_relaxed);
  noteAbout("execute(task {})", task);
  try {
    pool_->execute(fate.task);
    fate.accepted = true;
  } catch (const jdk::RejectedExecutionException&) {
    fate.rejected = true;
  }
  noteAbout("task {} is {}", task, fate.accepted ? "accepted" : "rejected");
}

void Rig::finish(int task) {
  fateOf(task).task->finish();
}

bool Rig::remove(int task) {
  const bool removed = pool_->remove(fateOf(task).task);
  if (removed) {
    fateOf(task).takenBack.store(true, std::memory_order_relaxed);
  }
  return removed;
}

void Rig::shutdownNow() {
  for (const jdk::Task& task : pool_->shutdownNow()) {
    fateOf(numberOf(task)).takenBack.store(true, std::memory_order_relaxed);
  }
}

void Rig::occupy(int task) {
  submit(task);
  scheduler::settle();
}

void Rig::runOutTheClock() {
  scheduler::settle();
  for (auto next = scheduler::nextTimeout(); !next.isNever(); next = scheduler::nextTimeout()) {
    scheduler::advance(next.when() - sync::Clock::now());
  }
}

void Rig::finishAll() {
  for (const Fate& fate : fates_) {
    fate.task->finish();
  }
  runOutTheClock();
}

std::vector<int> Rig::tasksWhere(bool (*test)(const Fate&)) const {
  std::vector<int> tasks;
  for (int task = 1; task <= std::ssize(fates_); ++task) {
    if (test(fate(task))) {
      tasks.push_back(task);
    }
  }
  return tasks;
}

std::vector<int> Rig::queued() const {
  std::vector<int> tasks;
  for (const jdk::Task& task : pool_->getQueuedTasks()) {
    tasks.push_back(numberOf(task));
  }
  return tasks;
}

std::string Rig::describe() const {
  const char* state = pool_->isTerminated() ? "terminated"
                      : pool_->isShutdown() ? "shutting down"
                                            : "running";
  std::vector<int> running = tasksWhere([](const Fate& fate) { return fate.isRunning(); });
  const auto others =
      std::erase_if(running, [this](int task) { return task > std::ssize(fates_) - background_; });
  return fmt::format(
      "the pool is {}, with {} of max {} threads, running [{}]{} and queued [{}]", state,
      pool_->getPoolSize(), pool_->getMaximumPoolSize(), fmt::join(running, ", "),
      others > 0 ? fmt::format(" with {} more,", others) : "", fmt::join(queued(), ", "));
}

}  // namespace poolbook::races
