// Upstream races that need a pool's own calls, and so are not among the named ones.

#include <set>
#include <string>

#include <gtest/gtest.h>

#include "poolbook/races/rig.hpp"
#include "poolbook/scheduler/explore.hpp"
#include "poolbook/tomcat/thread_pool_executor.hpp"

namespace poolbook::races {
namespace {

using scheduler::concurrently;
using scheduler::recordOutcome;
using Outcomes = std::set<std::string>;

TEST(Quirks, TwoOverlappingContextStopsCanLeaveTomcatsCoreAtZero) {
  const auto test = [] {
    const Rig rig({.policy = spec::Policy::Tomcat11, .core = 1, .max = 1}, 0);
    auto& pool = dynamic_cast<tomcat::ThreadPoolExecutor&>(rig.pool());
    const auto stop = [&] { pool.contextStopping(); };
    concurrently({{"A", stop}, {"B", stop}});
    recordOutcome("core " + std::to_string(pool.getCorePoolSize()));
  };
  EXPECT_EQ(scheduler::explore(test, {.bound = 0}).outcomes, Outcomes{"core 1"});
  EXPECT_EQ(scheduler::explore(test, {.bound = 2}).outcomes, (Outcomes{"core 0", "core 1"}));
}

// A retiring worker leaves the count, which lets another in, before it leaves the set.
TEST(Quirks, TheJdksPoolSizeCanPassMax) {
  const auto test = [] {
    Rig rig({.core = 0, .max = 1, .keepAliveMs = 0}, 2);
    scheduler::unexplored([&] { rig.occupy(1); });
    concurrently({{"finisher", [&] { rig.finish(1); }}, {"submitter", [&] { rig.submit(2); }}});
    recordOutcome("largest " + std::to_string(rig.pool().getLargestPoolSize()));
  };
  EXPECT_EQ(scheduler::explore(test, {.bound = 1}).outcomes, (Outcomes{"largest 1", "largest 2"}));
}

}  // namespace
}  // namespace poolbook::races
