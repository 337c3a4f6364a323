#include "poolbook/races/races.hpp"

namespace poolbook::races {

namespace {

using enum spec::Policy;

// What the threads do.

template <int kTask>
void submit(Rig& rig) {
  rig.submit(kTask);
}

template <int kTask>
void submitQuick(Rig& rig) {
  rig.submit(kTask, Work::Returns);
}

void submitTwo(Rig& rig) {
  rig.submit(3);
  rig.submit(4);
}

void submitAndLook(Rig& rig) {
  rig.submit(3);
  rig.sizeAfterExecute = rig.pool().getPoolSize();
}

void finishBoth(Rig& rig) {
  rig.finish(2);
  rig.finish(1);
}

void shutdown(Rig& rig) {
  rig.pool().shutdown();
}

void shutdownNow(Rig& rig) {
  rig.shutdownNow();
}

void raiseMax(Rig& rig) {
  rig.pool().setMaximumPoolSize(static_cast<int>(rig.settings().max) + 3);
}

// No invariant tells one task that returns at once from another.
constexpr Role kQuickSubmitter{"submitter-A", submitQuick<1>};
constexpr Role kItsTwin{.name = "submitter-B", .act = submitQuick<2>, .isTwin = true};

// Set-ups.

void oneIdle(Rig& rig) {
  rig.occupy(1);
  rig.finish(1);
}

/// Both run if max is 2 or more. If it is 1, the second is queued.
void twoTasks(Rig& rig) {
  rig.occupy(1);
  rig.occupy(2);
}

void oneBusyOneIdle(Rig& rig) {
  twoTasks(rig);
  rig.finish(2);
}

void oneBusyTwoIdle(Rig& rig) {
  twoTasks(rig);
  rig.occupy(3);
  rig.finish(2);
  rig.finish(3);
}

void twoIdle(Rig& rig) {
  twoTasks(rig);
  finishBoth(rig);
}

void oneIdleAfterRemove(Rig& rig) {
  twoTasks(rig);
  rig.remove(2);
  rig.finish(1);
  raiseMax(rig);
}

void noMoreThreads(Rig& rig) {
  rig.pool().setThreadFactory([](const sync::Thread::Body&) { return nullptr; });
}

/// Races that the real pools have.
std::vector<Race> upstreamRaces() {
  return {
      {.name = "rollback-strands-task",
       .story = "Two tasks arrive at an empty pool while it is shut down.",
       .settings = {.policy = Jdk, .core = 1, .max = 2},
       .threads = {kQuickSubmitter, kItsTwin, {"closer", shutdown}},
       .invariant = &kAcceptedRunsOnce,
       .room = &room::kFirstThread},
      // [stale-pool-size]
      {.name = "stale-pool-size",
       .story = "A task arrives while one worker is busy and the other is about to time out.",
       .settings = {.policy = Tomcat11, .core = 1, .max = 3},
       .setUp = oneBusyOneIdle,
       .threads = {{"submitter", submit<3>}},
       .invariant = &kNoWaitingBelowMax,
       .room = &room::kOneAboveCore},
      // [/stale-pool-size]
      {.name = "force-without-recheck",
       .story = "Two tasks compete for the only thread, which retires as soon as it is idle.",
       .settings = {.policy = Tomcat11, .core = 0, .max = 1, .keepAliveMs = 0},
       .threads = {kQuickSubmitter, kItsTwin},
       .invariant = &kAcceptedRunsOnce,
       .room = &room::kOnlyThread},
      {.name = "force-after-shutdown",
       .story = "Two tasks compete for the only thread while the pool is shut down.",
       .settings = {.policy = Tomcat11, .core = 0, .max = 1},
       .threads = {kQuickSubmitter, kItsTwin, {"closer", shutdown}},
       .invariant = &kTerminatedIsEmpty,
       .room = &room::kOnlyThread},
      {.name = "retiring-worker",
       .story = "A task is queued for a worker that has timed out but is still in the pool.",
       .settings = {.policy = Tomcat9, .core = 1, .max = 3},
       .setUp = oneBusyOneIdle,
       .threads = {{"submitter", submitAndLook}},
       .invariant = &kRetiringWorkerHandsOver,
       .room = &room::kOneAboveCore},
      {.name = "late-growth",
       .story = "Two long tasks arrive before the one idle worker has woken.",
       .settings = {.policy = DubboEager33, .core = 1, .max = 8, .queue = 10},
       .setUp = oneIdle,
       .threads = {{"submitter", submitTwo}},
       .invariant = &kNoWaitingBelowMax,
       .room = &room::kOneAboveCore},
      {.name = "stale-count",
       .story = "Two long tasks arrive together at a pool with no threads.",
       .settings = {.policy = Tomcat11, .core = 0, .max = 2},
       .threads = {{"submitter-A", submit<1>}, {"submitter-B", submit<2>}},
       .invariant = &kNoWaitingBelowMax,
       .room = &room::kTwoToStart},
      {.name = "rejected-while-idle",
       .story = "Two tasks arrive at two idle workers, behind a queue of one.",
       .settings = {.policy = DubboEager33, .core = 2, .max = 2, .queue = 1},
       .setUp = twoIdle,
       .threads = {{"submitter", submitTwo}},
       .invariant = &kRejectsOnlyWhenFull,
       .room = &room::kLastTwoOfMax},
      {.name = "two-workers-retire",
       .story = "A task arrives while one worker is busy and two are about to time out.",
       .settings = {.policy = DubboEager27, .core = 1, .max = 3},
       .setUp = oneBusyTwoIdle,
       .threads = {{"submitter", submit<4>}},
       .invariant = &kNoWaitingBelowMax,
       .room = &room::kTwoAboveCore},
      {.name = "raised-max",
       .story = "Max is raised while one task runs and another waits.",
       .settings = {.policy = Tomcat11, .core = 1, .max = 1},
       .setUp = twoTasks,
       .threads = {{"resizer", raiseMax}, {"submitter", submit<3>}},
       .invariant = &kNoWaitingBelowMax,
       .room = &room::kLastOfMax},
      {.name = "no-thread-available",
       .story = "A task arrives at an empty pool whose thread factory gives no thread.",
       .settings = {.policy = Tomcat11, .core = 0, .max = 2},
       .setUp = noMoreThreads,
       .threads = {{"submitter", submitQuick<1>}},
       .invariant = &kAcceptedRunsOnce,
       .room = &room::kNoCore},
      {.name = "early-growth",
       .story = "One task arrives at one idle worker.",
       .settings = {.policy = DubboEager27, .core = 1, .max = 8, .queue = 10},
       .setUp = oneIdle,
       .threads = {{"submitter", submit<2>}},
       .invariant = &kNoNeedlessThread,
       .room = &room::kOneAboveCore},
      {.name = "retry-without-recheck",
       .story = "A task arrives at a full pool just as it empties and its only worker retires.",
       .settings = {.policy = DubboEager33, .core = 0, .max = 1, .queue = 1, .keepAliveMs = 0},
       .setUp = twoTasks,
       .threads = {{"submitter", submitQuick<3>}, {"finisher", finishBoth}},
       .invariant = &kAcceptedRunsOnce},
      {.name = "retry-after-shutdown",
       .story = "A task arrives at a full pool just as it is stopped.",
       .settings = {.policy = DubboEager33, .core = 1, .max = 1, .queue = 1},
       .setUp = twoTasks,
       .threads = {{"submitter", submitQuick<3>}, {"closer", shutdownNow}},
       .invariant = &kTerminatedIsEmpty},
      {.name = "count-drift",
       .story = "A queued task is removed as the running one ends.",
       .settings = {.policy = Tomcat11, .core = 1, .max = 1},
       .setUp = twoTasks,
       .threads = {{"remover", [](Rig& rig) { rig.remove(2); }},
                   {"finisher", [](Rig& rig) { rig.finish(1); }}},
       .invariant = &kCountersExact,
       .room = &room::kLastOfMax},
      {.name = "never-terminates",
       .story = "Two tasks arrive at an empty pool while it is shut down.",
       .settings = {.policy = Jdk, .core = 1, .max = 1},
       .threads = {kQuickSubmitter, kItsTwin, {"closer", shutdown}},
       .invariant = &kShutdownTerminates,
       .room = &room::kFirstThread},
      {.name = "stuck-after-force",
       .story = "Two tasks compete for the only thread, which does not yet exist, during shutdown.",
       .settings = {.policy = Tomcat11, .core = 0, .max = 1},
       .threads = {kQuickSubmitter, kItsTwin, {"closer", shutdown}},
       .invariant = &kShutdownTerminates,
       .room = &room::kOnlyThread},
      {.name = "growth-after-remove",
       .story = "One task arrives at one idle worker, some time after another was removed.",
       .settings = {.policy = Tomcat11, .core = 1, .max = 1},
       .setUp = oneIdleAfterRemove,
       .threads = {{"submitter", submit<3>}},
       .invariant = &kNoNeedlessThread,
       .room = &room::kLastOfMax},
  };
}

/// Races that the JDK's rechecks were written to close.
std::vector<Race> closedRaces() {
  return {
      {.name = "submit-during-shutdown",
       .story = "One task arrives at an idle worker while the pool is shut down.",
       .settings = {.policy = Jdk, .core = 1, .max = 1},
       .setUp = oneIdle,
       .threads = {{"submitter", submitQuick<2>}, {"closer", shutdown}},
       .invariant = &kRejectedNeverRuns,
       .room = &room::kLastOfCore},
      {.name = "last-worker-retires",
       .story = "A task arrives as the only worker times out.",
       .settings = {.policy = Jdk, .core = 0, .max = 1},
       .setUp = oneIdle,
       .threads = {{"submitter", submitQuick<2>}},
       .invariant = &kAcceptedRunsOnce,
       .room = &room::kNoCore},
      {.name = "last-slot",
       .story = "Two tasks compete for the only thread.",
       .settings = {.policy = Jdk, .core = 1, .max = 1},
       .threads = {{"submitter-A", submit<1>}, {"submitter-B", submit<2>}},
       .invariant = &kWithinMax,
       .room = &room::kLastOfFixed},
      {.name = "task-throws",
       .story = "A task throws while another is submitted.",
       .settings = {.policy = Jdk, .core = 1, .max = 1},
       .setUp = oneIdle,
       .threads = {{"submitter",
                    [](Rig& rig) {
                      rig.submit(2, Work::Throws);
                      rig.submit(3, Work::Returns);
                    }}},
       .invariant = &kCountersExact,
       .room = &room::kLastOfCore},
  };
}

}  // namespace

const std::vector<Race>& allRaces() {
  static const std::vector<Race> kRaces = [] {
    std::vector<Race> races = upstreamRaces();
    for (const Race& race : closedRaces()) {
      races.emplace_back(race).isClosed = true;
    }
    return races;
  }();
  return kRaces;
}

}  // namespace poolbook::races
