// Checks the checker, on small programs whose schedules and bugs are known.

#include <array>
#include <chrono>
#include <set>
#include <stdexcept>
#include <string>

#include <gtest/gtest.h>

#include "poolbook/scheduler/explore.hpp"
#include "poolbook/sync/latch.hpp"
#include "poolbook/sync/thread.hpp"

namespace poolbook::scheduler {
namespace {

using namespace std::chrono_literals;
using sync::Atomic;
using sync::LockGuard;
using Kind = Violation::Kind;

/// Each thread writes that many times, to one shared variable or to one of its own.
scheduler::Test writers(const std::vector<int>& writes, bool shared) {
  return [=] {
    Atomic<int> common{"common"};
    std::vector<Actor> actors;
    actors.reserve(writes.size());
    for (const int count : writes) {
      actors.push_back({"writer", [&, count] {
                          Atomic<int> own{"own"};
                          for (int i = 0; i < count; ++i) {
                            (shared ? common : own).store(i);
                          }
                        }});
    }
    concurrently(actors);
  };
}

std::int64_t schedulesOf(const scheduler::Test& test, int bound, bool hashing = false) {
  const SearchResult result = explore(test, {.bound = bound, .hashing = hashing});
  EXPECT_FALSE(result.violation);
  return result.coverage.schedulesAtBound;
}

/// The violation that the search must find.
Violation violationOf(const scheduler::Test& test, const SearchOptions& options = {}) {
  const SearchResult result = explore(test, options);
  if (!result.violation) {
    throw std::logic_error(result.toString());
  }
  return *result.violation;
}

TEST(Counts, WithNoBoundThereIsOneScheduleForEachInterleaving) {
  EXPECT_EQ(schedulesOf(writers({2, 2}, true), kNoBound), 6);      // 4! / (2! 2!)
  EXPECT_EQ(schedulesOf(writers({4, 3}, true), kNoBound), 35);     // 7! / (4! 3!)
  EXPECT_EQ(schedulesOf(writers({2, 2, 2}, true), kNoBound), 90);  // 6! / (2! 2! 2!)
}

TEST(Counts, EachPreemptionAddsOneMoreRunOfSteps) {
  EXPECT_EQ(schedulesOf(writers({3, 3, 3}, true), 0), 6);   // The 3! orders.
  EXPECT_EQ(schedulesOf(writers({4, 4}, true), 1), 2 + 6);  // AB, and ABA split 3 ways; and back.
  EXPECT_EQ(schedulesOf(writers({4, 4}, true), 2), 2 + 6 + 18);  // ABAB is split 3 x 3 ways.
}

TEST(Counts, HashingSkipsOnlySchedulesOfUnrelatedSteps) {
  EXPECT_EQ(schedulesOf(writers({4, 4}, true), kNoBound, true), 70);
  // The states are a 4 x 4 grid, and each needs one more run to try its second way out.
  EXPECT_EQ(schedulesOf(writers({4, 4}, false), kNoBound, true), 1 + 16);
}

TEST(Jobs, SeveralReachWhatOneDoes) {
  const auto test = [] {
    Atomic<int> digits{"digits"};
    const auto appender = [&](int digit) {
      return [&, digit] {
        for (int i = 0; i < 2; ++i) {
          digits.updateAndGet([digit](int number) { return 10 * number + digit; });
        }
      };
    };
    concurrently({{"A", appender(1)}, {"B", appender(2)}, {"C", appender(3)}});
    recordOutcome(std::to_string(digits.load()));
  };
  for (const bool hashing : {false, true}) {
    const SearchResult result = explore(test, {.bound = kNoBound, .hashing = hashing, .jobs = 3});
    EXPECT_EQ(result.outcomes.size(), 90);
    EXPECT_TRUE(result.coverage.exhaustive);
  }
  EXPECT_EQ(explore(test, {.maxSchedules = 20, .jobs = 3}).coverage.schedules, 20);
}

TEST(Coverage, ItSaysWhetherTheSearchWasCompleteOrCutShort) {
  const scheduler::Test test = writers({4, 4}, true);
  EXPECT_EQ(explore(test, {.bound = 1}).coverage.toString(),
            "Complete through bound 1: 8 schedules.");
  EXPECT_EQ(explore(test, {.bound = 9}).coverage.toString(),
            "Complete through bound 9: 70 schedules. No schedule needs a higher bound.");
  EXPECT_EQ(explore(test, {.samples = 4, .seed = 7, .maxSchedules = 5}).coverage.toString(),
            "Complete through bound 0: 2 schedules. Cut short in bound 1, at the limit of 5 "
            "schedules in all. "
            "Then 4 random and PCT schedules, from seed 7.");
}

void lostUpdate() {
  Atomic<int> count{"count"};
  const auto add = [&] { count.store(count.load() + 1); };
  concurrently({{"A", add}, {"B", add}});
  check(count.load() == 2, "no update is lost");
}

TEST(Bugs, ALostUpdateNeedsOnePreemption) {
  EXPECT_FALSE(explore(lostUpdate, {.bound = 0}).violation);
  EXPECT_EQ(violationOf(lostUpdate, {.jobs = 2}).preemptions, 1);
  const Violation found = violationOf(lostUpdate);
  EXPECT_EQ(found.invariant, "no update is lost");
  EXPECT_EQ(found.preemptions, 1);

  std::string story;
  for (const TraceStep& step : found.trace) {
    story += step.switchReason + "|" + found.threads.at(static_cast<std::size_t>(step.thread)) +
             " " + step.what + "\n";
    EXPECT_EQ(step.function, "lostUpdate");
  }
  EXPECT_EQ(story,
            "|A read count = 0\n"
            "A is preempted|B read count = 0\n"
            "|B write count = 1\n"
            "B ends|A write count = 1\n"
            "A ends|main read count = 1\n");
}

TEST(Replay, ATokenBringsBackTheSameSchedule) {
  const Violation found = violationOf(lostUpdate);
  EXPECT_EQ(replay(lostUpdate, found.token).violation.value_or(Violation()).toString(),
            found.toString());
  EXPECT_FALSE(replay(lostUpdate, "s1").violation);
  for (const char* bad : {"", "s2", "s1-", "s1-1.2", "s1-1.2.3x", "s1-9.9.9"}) {
    EXPECT_THROW(replay(lostUpdate, bad), BadToken) << bad;
  }
}

/// Peterson's lock. It is right only if a thread raises its flag before it gives the turn away.
scheduler::Test peterson(bool flagFirst) {
  return [=] {
    std::array<Atomic<bool>, 2> wants{Atomic<bool>{"wants[0]"}, Atomic<bool>{"wants[1]"}};
    Atomic<std::size_t> turn{"turn"};
    Atomic<int> inside{"inside"};
    const auto enter = [&](std::size_t self) {
      wants[self].store(flagFirst);
      turn.store(1 - self);
      wants[self].store(true);
      while (wants[1 - self].load() && turn.load() != self) {
        sync::Thread::yield();
      }
      check(inside.addAndGet(1) == 1, "mutual exclusion");
      inside.addAndGet(-1);
      wants[self].store(false);
    };
    concurrently({{"0", [&] { enter(0); }}, {"1", [&] { enter(1); }}});
  };
}

TEST(Bugs, PetersonsLockFailsOnlyWithItsWritesSwapped) {
  EXPECT_FALSE(explore(peterson(true), {.bound = 3}).violation);
  EXPECT_EQ(violationOf(peterson(false)).invariant, "mutual exclusion");
}

TEST(Bugs, LockingInOppositeOrdersDeadlocks) {
  // Built from latches, since ThreadSanitizer has a report of its own for two real locks.
  const auto test = [] {
    std::array<Atomic<bool>, 2> held{Atomic<bool>{"left"}, Atomic<bool>{"right"}};
    std::array<sync::CountDownLatch, 2> released;
    const auto dine = [&](std::size_t first, std::size_t second) {
      for (const std::size_t fork : {first, second}) {
        if (held[fork].getAndSet(true)) {
          released[fork].await();
        }
      }
      released[first].countDown();
      released[second].countDown();
    };
    concurrently({{"A", [&] { dine(0, 1); }}, {"B", [&] { dine(1, 0); }}});
  };
  const Violation found = violationOf(test);
  EXPECT_EQ(found.kind, Kind::Deadlock);
  EXPECT_EQ(found.preemptions, 1);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "B waits at textbook_test.cpp:", found.detail);
  EXPECT_EQ(violationOf(lostUpdate).kind, Kind::Invariant) << "the process must survive it";
}

TEST(Bugs, ASpinThatNothingWillEndIsReported) {
  const auto test = [] {
    Atomic<bool> signal{"signal"};
    const auto pulse = [&] {
      signal.store(true);
      signal.store(false);
    };
    const auto watch = [&] {
      while (!signal.load()) {
        sync::Thread::yield();
      }
    };
    concurrently({{"pulser", pulse}, {"watcher", watch}});
  };
  const Violation found = violationOf(test, {.maxSteps = 500});
  EXPECT_EQ(found.kind, Kind::NeverEnds);
  EXPECT_EQ(violationOf(lostUpdate).kind, Kind::Invariant) << "the process must survive it";
}

void spinOnASleeper() {
  Atomic<bool> done{"done"};
  const auto sleeper = sync::startThread("sleeper", [&] {
    sync::Thread::sleep(1s);
    done.store(true);
  });
  while (!done.load()) {
    sync::Thread::yield();
  }
  sleeper->join();
}

TEST(Bugs, SpinningOnAThreadThatSleepsIsNotOne) {
  EXPECT_FALSE(explore(spinOnASleeper, {.bound = 0}).violation);
  EXPECT_NO_THROW(run(spinOnASleeper));
}

TEST(Bugs, AnExceptionInAnActorIsReported) {
  const Violation found =
      violationOf([] { concurrently({{"A", [] { throw std::range_error("oops"); }}}); });
  EXPECT_EQ(found.kind, Kind::Exception);
  EXPECT_EQ(found.detail, "A threw: oops");
}

TEST(Choices, ATimeoutMayFireEarlyForOnePreemption) {
  const auto test = [] {
    sync::CountDownLatch gate;
    concurrently({{"waiter", [&] { recordOutcome(gate.await(1h) ? "opened" : "timed out"); }},
                  {"opener", [&] { gate.countDown(); }}});
  };
  EXPECT_EQ(explore(test, {.bound = 0}).outcomes, std::set<std::string>{"opened"});
  EXPECT_EQ(explore(test, {.bound = 1}).outcomes, (std::set<std::string>{"opened", "timed out"}));
}

void signalOneOfTwo() {
  sync::ReentrantLock lock;
  sync::Condition condition(lock);
  std::string woken;
  std::vector<sync::ThreadPtr> waiters;
  unexplored([&] {
    for (const char* name : {"older", "newer"}) {
      waiters.push_back(sync::startThread(name, [&, name] {
        const LockGuard guard(lock);
        condition.await();
        woken = woken.empty() ? name : woken;
      }));
      settle();
    }
  });
  for (int i = 0; i < 2; ++i) {
    {
      const LockGuard guard(lock);
      condition.signal();
    }
    settle();
  }
  waiters[0]->join();
  waiters[1]->join();
  recordOutcome(woken);
}

TEST(Choices, ASignalMayWakeAnyWaiterUnlessThatIsTurnedOff) {
  EXPECT_EQ(explore(signalOneOfTwo, {.bound = 0}).outcomes,
            (std::set<std::string>{"newer", "older"}));
  EXPECT_EQ(explore(signalOneOfTwo, {.anyWaiterMayWake = false}).outcomes,
            std::set<std::string>{"older"});
}

/// Fails only if the reader sees three particular values, which takes five preemptions.
void deepBug() {
  Atomic<int> value{"value"};
  const auto count = [&] {
    for (int i = 1; i <= 4; ++i) {
      value.store(i);
    }
  };
  const auto watch = [&] {
    std::string seen;
    for (int i = 0; i < 3; ++i) {
      seen += std::to_string(value.load());
    }
    check(seen != "123", "never 1, 2, 3");
  };
  concurrently({{"counter", count}, {"watcher", watch}});
}

TEST(Sampling, ItFindsABugBeyondTheBound) {
  EXPECT_FALSE(explore(deepBug, {.bound = 4}).violation);
  EXPECT_EQ(violationOf(deepBug, {.bound = 1, .samples = 20'000}).preemptions, 5);
}

TEST(Sampling, TheSeedDecidesTheSchedules) {
  const auto samplesNeeded = [](std::uint64_t seed) {
    return explore(lostUpdate, {.bound = 0, .samples = 1000, .seed = seed}).coverage.samples;
  };
  EXPECT_EQ(samplesNeeded(1), samplesNeeded(1));
  EXPECT_GT((std::set{samplesNeeded(1), samplesNeeded(2), samplesNeeded(3)}).size(), 1);
}

TEST(Sampling, ItsScheduleIsShrunk) {
  const auto test = [] {
    writers({20, 20, 20}, true)();  // Every preemption here is beside the point.
    lostUpdate();
  };
  EXPECT_EQ(violationOf(test, {.samples = 1000, .maxSchedules = 0}).preemptions, 1);
}

TEST(Misuse, ATestThatKeepsStateBetweenRunsIsRefused) {
  int runs = 0;
  const auto test = [&] { writers(std::vector(++runs % 2 == 0 ? 2U : 3U, 2), true)(); };
  EXPECT_THROW(explore(test), sync::IllegalStateException);
}

TEST(Misuse, TheCallsForATestNeedASearch) {
  EXPECT_THROW(check(true, "anything"), sync::IllegalStateException);
  EXPECT_THROW(run([] { concurrently({}); }), sync::IllegalStateException);
  EXPECT_THROW(explore(lostUpdate, {.bound = -1}), sync::IllegalArgumentException);
}

}  // namespace
}  // namespace poolbook::scheduler
