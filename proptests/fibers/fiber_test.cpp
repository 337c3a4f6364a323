// Fibers must be faster than threads, and in no other way different.

#include <exception>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "poolbook/races/catalog.hpp"
#include "poolbook/scheduler/detail/depth_first.hpp"
#include "poolbook/scheduler/detail/runner.hpp"
#include "poolbook/sync/latch.hpp"

namespace poolbook::scheduler {
namespace {

/// The token of each schedule, in the order in which the search runs them.
std::vector<std::string> schedulesVisited(const scheduler::Test& test, const SearchOptions& options,
                                          detail::Tracing tracing = detail::Tracing::Off) {
  detail::Visited visited;
  detail::DepthFirst search(options.bound, options, visited);
  detail::Runner runner(test, options);
  std::vector<std::string> tokens;
  do {
    const detail::RunReport report = runner.run(search, tracing);
    tokens.push_back(tokenOf(report.schedule) + (report.violation ? " fails" : ""));
    if (report.violation) {
      break;
    }
  } while (std::ssize(tokens) < options.maxSchedules && search.advance());
  return tokens;
}

TEST(Fibers, TheyRunOnTheCallersThreadAndAreTheDefault) {
  const auto runsHere = [](BackEnd backEnd) {
    std::thread::id ranOn;
    explore([&] { ranOn = std::this_thread::get_id(); }, {.backEnd = backEnd});
    return ranOn == std::this_thread::get_id();
  };
  EXPECT_TRUE(runsHere(BackEnd::Fibers));
  EXPECT_TRUE(runsHere(BackEnd::Fastest));
  EXPECT_FALSE(runsHere(BackEnd::Threads));
}

TEST(Fibers, BothBackEndsVisitTheSameSchedulesOfEveryRaceOnEveryPool) {
  for (const races::NamedRace& race : races::catalog()) {
    for (const std::string_view pool : race.pools) {
      EXPECT_EQ(schedulesVisited(race.on(pool), {.maxSchedules = 150, .backEnd = BackEnd::Fibers}),
                schedulesVisited(race.on(pool), {.maxSchedules = 150, .backEnd = BackEnd::Threads}))
          << race.name << " on " << pool;
    }
  }
}

TEST(Fibers, BothTellTheSameStoryOfARace) {
  for (const races::NamedRace& race : races::catalog()) {
    const auto storyOn = [&](BackEnd backEnd) {
      const SearchOptions options{.samples = 20, .maxSchedules = 1000, .backEnd = backEnd};
      return explore(race.on(race.defaultPool), options).toString();
    };
    EXPECT_EQ(storyOn(BackEnd::Fibers), storyOn(BackEnd::Threads));
  }
}

TEST(Fibers, OneThatIsPausedInsideACatchRethrowsItsOwnException) {
  const auto test = [] {
    sync::Atomic<int> step{"step"};
    const auto rethrowOwnName = [&] {
      const std::string name = sync::Thread::current().getName();
      try {
        try {
          throw std::runtime_error(name);
        } catch (...) {
          step.addAndGet(1);
          step.addAndGet(1);
          throw;
        }
      } catch (const std::runtime_error& error) {
        check(error.what() == name, "it catches its own exception");
      }
      check(sync::Thread::current().getName() == name, "it is still itself");
    };
    concurrently({{"A", rethrowOwnName}, {"B", rethrowOwnName}});
  };
  const SearchResult result = explore(test, {.bound = kNoBound, .backEnd = BackEnd::Fibers});
  EXPECT_FALSE(result.violation) << result.toString();
  EXPECT_EQ(result.coverage.schedulesAtBound, 6);
}

TEST(Fibers, TheSearchSurvivesADeadlockAndARunThatNeverEnds) {
  const auto kindOf = [](const scheduler::Test& test) {
    return explore(test, {.backEnd = BackEnd::Fibers}).violation.value_or(Violation()).kind;
  };
  EXPECT_EQ(kindOf([] { sync::CountDownLatch().await(); }), Violation::Kind::Deadlock);
  const auto spin = [] {
    const sync::Atomic<bool> never{"never"};
    while (!never.load()) {
    }
  };
  EXPECT_EQ(kindOf(spin), Violation::Kind::NeverEnds);
  EXPECT_EQ(std::current_exception(), nullptr);
}

// Most steps take a short cut past the choice of thread. A run that is traced never does.
// Hashing is off, since the short cut also notes fewer states.
TEST(Fibers, TheShortCutAtEachStepChangesNoSchedule) {
  for (const races::NamedRace& race : races::catalog()) {
    const scheduler::Test test = race.on(race.defaultPool);
    const SearchOptions options{.bound = 3, .maxSchedules = 3000, .hashing = false};
    EXPECT_EQ(schedulesVisited(test, options),
              schedulesVisited(test, options, detail::Tracing::Steps))
        << race.name;
  }
}

TEST(Fibers, NoRaceOnAnyPoolGetsAWarning) {
  for (const races::NamedRace& race : races::catalog()) {
    for (const std::string_view pool : race.pools) {
      EXPECT_EQ(explore(race.on(pool), {.bound = 0}).warnings, std::vector<std::string>())
          << race.name << " on " << pool;
    }
  }
}

TEST(Fibers, SeveralJobsAgreeWithOneOnEveryRace) {
  for (const races::NamedRace& race : races::catalog()) {
    const auto preemptionsNeeded = [&](int jobs) {
      const SearchResult result = explore(race.on(race.defaultPool), {.jobs = jobs});
      return result.violation ? result.violation->preemptions : -1;
    };
    EXPECT_EQ(preemptionsNeeded(3), preemptionsNeeded(1)) << race.name;
  }
}

}  // namespace
}  // namespace poolbook::scheduler
