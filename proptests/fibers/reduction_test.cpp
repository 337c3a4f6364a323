// The reduction may skip schedules, but never a way in which a run can end.
// With --gtest_repeat, each round has new programs. --gtest_random_seed chooses others.

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "poolbook/races/catalog.hpp"
#include "poolbook/scheduler/detail/search_runtime.hpp"

#include "generated_program.hpp"

namespace poolbook::generated {
namespace {

using scheduler::explore;
using scheduler::SearchOptions;
using scheduler::SearchResult;
using enum Op;

/// A run that ends in the `forbidden` way is a violation.
scheduler::Test testOf(const Program& program, const std::string& forbidden = "") {
  return [=] {
    const std::string outcome = Run(program).outcome();
    scheduler::recordOutcome(outcome);
    scheduler::check(outcome != forbidden, "it ends some other way");
  };
}

/// Adds the digest of what each run explored to the outcomes. That tells apart every order of steps
/// that conflict, whether or not the test can.
scheduler::Test withDigests(const scheduler::Test& test) {
  return [=] {
    test();
    if (const auto digest = scheduler::detail::SearchRuntime::current().digestOfRun()) {
      scheduler::recordOutcome("digest " + std::to_string(*digest));
    }
  };
}

std::string tokenOf(const SearchResult& result) {
  return result.violation ? result.violation->token : "none";
}

void expectSameOutcomes(const SearchResult& one, const SearchResult& other) {
  std::vector<std::string> inOnlyOne;
  std::ranges::set_symmetric_difference(one.outcomes, other.outcomes,
                                        std::back_inserter(inOnlyOne));
  EXPECT_FALSE(one.outcomes.empty());
  EXPECT_EQ(inOnlyOne, std::vector<std::string>());
}

/// Returns false if the program is too large to be searched quickly.
bool compareSearches(const Program& program, int bound, std::int64_t mostSchedules = 1'500) {
  SCOPED_TRACE("bound " + std::to_string(bound) + ", " + testing::PrintToString(program));
  const scheduler::Test test = withDigests(testOf(program));
  const SearchResult hashed = explore(test, {.bound = bound, .maxSchedules = mostSchedules});
  EXPECT_FALSE(hashed.violation) << hashed.toString();
  if (hashed.coverage.cutShort || hashed.violation) {
    return false;
  }
  const SearchResult reduced = explore(test, {.bound = bound, .reduction = true});
  expectSameOutcomes(reduced, hashed);
  expectSameOutcomes(explore(test, {.bound = bound, .jobs = 2, .reduction = true}), hashed);
  expectSameOutcomes(explore(test, {.bound = bound, .hashing = false, .reduction = true}), hashed);
  if (reduced.coverage.exhaustive) {
    expectSameOutcomes(reduced, explore(test, {.bound = bound + 1}));
  }
  const SearchResult plain =
      explore(testOf(program), {.bound = bound, .maxSchedules = mostSchedules, .hashing = false});
  if (!plain.coverage.cutShort) {
    expectSameOutcomes(explore(testOf(program), {.bound = bound, .reduction = true}), plain);
    // What is skipped always comes later than its equal, so the same failure is found first.
    const scheduler::Test failing = testOf(program, *plain.outcomes.rbegin());
    EXPECT_EQ(tokenOf(explore(failing, {.bound = bound, .reduction = true})),
              tokenOf(explore(failing, {.bound = bound, .hashing = false})));
  }
  return true;
}

TEST(Reduction, ItLosesNoOutcomeOfAGeneratedProgram) {
  constexpr int kPrograms = 50;
  static std::mt19937 random(static_cast<unsigned>(testing::GTEST_FLAG(random_seed)));
  int comparisons = 0;
  for (int count = 0; count < kPrograms && !HasFailure(); ++count) {
    const Program program = anyProgram(random);
    for (int bound = 1; bound <= 3 && compareSearches(program, bound); ++bound) {
      ++comparisons;
    }
  }
  EXPECT_GT(comparisons, kPrograms) << "too many of the programs were too large";
}

// Each needs one of the cases in which the rules stand aside for a timeout.
TEST(Reduction, ItLosesNoOutcomeThatNeedsAnEarlyTimeout) {
  const std::vector<Program> programs{
      // It ends a turn that could otherwise have been moved.
      {{{Interrupt, 4}, {Signal, 1}, {Signal, 3}},
       {{Park, 3}, {Signal, 8}},
       {{Park, 6}, {Interrupt, 1}, {Hold, 11}}},
      // It would follow such a turn.
      {{{Sleep, 1}, {Park, 5}},
       {{Swap, 3}, {Load, 8}, {Swap, 0}},
       {{Park, 2}, {Spawn, 11}, {Unpark, 8}}},
      // Only the last step of one thread keeps it from being time that passes by itself.
      {{{Sleep, 6}, {Now, 0}}, {{Sleep, 0}, {Sleep, 6}}, {{Sleep, 0}, {Swap, 1}, {Swap, 1}}},
      {{{Swap, 5}, {Park, 11}}, {{Swap, 10}, {Swap, 11}, {Park, 10}}, {{Swap, 7}}},
      // The next step would cancel it.
      {{{Park, 0}, {Now, 0}}, {{Swap, 1}, {Interrupt, 0}}, {{Swap, 1}, {Now, 0}}},
  };
  for (const Program& program : programs) {
    for (const int bound : {1, 2}) {
      EXPECT_TRUE(compareSearches(program, bound, 100'000));
    }
  }
}

TEST(Reduction, ItTriesAnUnparkOnBothSidesOfAWait) {
  EXPECT_TRUE(
      compareSearches({{{Unpark, 3}, {Await, 2}}, {{Swap, 4}}, {{Unpark, 1}, {Unpark, 0}}}, 1));
}

// An interrupt leaves a permit, but not if it comes before the start.
TEST(Reduction, ItTriesAnInterruptOnBothSidesOfAStart) {
  const auto test = [] {
    sync::Atomic<int> x{"x"};
    sync::ReentrantLock gate("gate");
    std::string outcome;
    const auto late = std::make_shared<sync::Thread>(sync::ThreadOptions{.name = "late"}, [&] {
      static_cast<void>(sync::Thread::interrupted());
      sync::park(sync::Deadline::never());
      const sync::LockGuard guard(gate);
    });
    const auto start = [&] {
      const sync::LockGuard guard(gate);
      x.store(1);
      late->start();
      static_cast<void>(x.load());
    };
    const auto interrupt = [&] {
      outcome = "saw " + std::to_string(x.load());
      late->interrupt();
    };
    scheduler::concurrently({{"starter", start}, {"interrupter", interrupt}});
    scheduler::unexplored([&] {
      scheduler::recordOutcome(outcome + ", and it is " + toString(late->getState()));
      late->interrupt();
      late->join();
    });
  };
  EXPECT_TRUE(explore(test, {.reduction = true}).outcomes.contains("saw 1, and it is running"));
}

void expectTheSameEndings(const races::NamedRace& race, std::string_view pool, int bound) {
  SCOPED_TRACE(std::string(race.name) + " on " + std::string(pool));
  const scheduler::Test test = withDigests(race.on(pool));
  const SearchResult hashed = explore(test, {.bound = bound});
  const SearchResult reduced = explore(test, {.bound = bound, .reduction = true});
  EXPECT_EQ(tokenOf(reduced), tokenOf(hashed));
  if (!hashed.violation) {
    expectSameOutcomes(reduced, hashed);
  }
  const SearchOptions asTheProgram{.bound = bound, .reduction = true, .symmetry = true};
  EXPECT_EQ(tokenOf(explore(race.on(pool), asTheProgram)), tokenOf(hashed));
}

TEST(Reduction, ItLosesNoEndingOfANamedRace) {
  for (const races::NamedRace& race : races::catalog()) {
    expectTheSameEndings(race, race.pools.front(), 2);
  }
}

// It takes minutes, so only `just verify` runs it.
TEST(Reduction, DISABLED_ItLosesNoEndingOfANamedRaceOnAnyPoolAtBoundThree) {
  for (const races::NamedRace& race : races::catalog()) {
    for (const std::string_view pool : race.pools) {
      expectTheSameEndings(race, pool, 3);
    }
  }
}

/// Two twins and a third thread, each with steps drawn from `code`. The twins' stories are sorted.
scheduler::Test twinsAndAnother(std::uint32_t code) {
  return [code] {
    std::array<sync::Atomic<int>, 2> cells{sync::Atomic<int>{"x"}, sync::Atomic<int>{"y"}};
    std::array<std::string, 3> seen;
    const auto perform = [&](std::size_t self, std::uint32_t steps) {
      for (int step = 0; step < 3; ++step, steps /= 4) {
        sync::Atomic<int>& cell = cells.at(steps % 2);
        seen.at(self) += std::to_string(steps % 4 < 2 ? cell.load() : cell.addAndGet(1));
      }
    };
    scheduler::concurrently({{"other", [&] { perform(2, code / 64); }},
                             {"A", [&] { perform(0, code); }},
                             {.name = "B", .body = [&] { perform(1, code); }, .isTwin = true}});
    scheduler::recordOutcome(std::min(seen[0], seen[1]) + std::max(seen[0], seen[1]) + seen[2]);
  };
}

TEST(Reduction, SymmetryLosesOnlyMirrorImages) {
  std::mt19937 random(static_cast<unsigned>(testing::GTEST_FLAG(random_seed)));
  for (int count = 0; count < 40; ++count) {
    const auto code = static_cast<std::uint32_t>(random());
    SCOPED_TRACE(code);
    const scheduler::Test test = twinsAndAnother(code);
    const SearchResult plain = explore(test, {.hashing = false});
    const SearchResult halved = explore(test, {.hashing = false, .symmetry = true});
    expectSameOutcomes(halved, plain);
    EXPECT_EQ(2 * halved.coverage.schedules, plain.coverage.schedules);
    expectSameOutcomes(explore(test, {.reduction = true, .symmetry = true}), plain);
  }
}

// A race's promise that two threads are twins is checked by counting: with no other short cut,
// symmetry must skip exactly half of the schedules.
TEST(Reduction, TheTwinsOfANamedRaceHaveTheSameSchedules) {
  int halved = 0;
  for (const races::NamedRace& race : races::catalog()) {
    const auto count = [&](bool symmetry) {
      const SearchResult result = explore(race.on(race.pools.front()),
                                          {.bound = 1, .hashing = false, .symmetry = symmetry});
      return result.violation ? 0 : result.coverage.schedules;
    };
    if (const std::int64_t all = count(false), some = count(true); some != all) {
      EXPECT_EQ(2 * some, all) << race.name;
      ++halved;
    }
  }
  EXPECT_GT(halved, 1);
}

TEST(Reduction, ThreadsThatShareNothingNeedNoPreemption) {
  const Program program{{{Swap, 0}, {Swap, 0}, {Swap, 0}}, {{Swap, 1}, {Swap, 1}, {Swap, 1}}};
  const SearchResult result =
      explore(testOf(program), {.bound = scheduler::kNoBound, .reduction = true});
  EXPECT_LE(result.coverage.schedulesAtBound, 2);
  EXPECT_EQ(explore(testOf(program), {.bound = 9, .hashing = false}).coverage.schedulesAtBound,
            252);
}

// This is why it is not the default. Each thread's step is on an atomic of its own, so the order of
// the two is nothing to the reduction.
TEST(Reduction, ItCanMissWhatOnlyAPlainVariableShows) {
  const auto test = [] {
    int inside = 0;
    const auto visit = [&] {
      const sync::Atomic<int> own{"own"};
      static_cast<void>(own.load());
      ++inside;
      static_cast<void>(own.load());
      scheduler::recordOutcome(std::to_string(inside--));
    };
    scheduler::concurrently({{"A", visit}, {"B", visit}});
  };
  EXPECT_EQ(explore(test).outcomes, (std::set<std::string>{"1", "2"}));
  EXPECT_EQ(explore(test, {.reduction = true}).outcomes, std::set<std::string>{"1"});
}

}  // namespace
}  // namespace poolbook::generated
