// Why each of the JDK's quieter rechecks is there. The pool tests most things twice, so taking one
// test away seldom loses a task: it costs a thread, or breaks a smaller promise. Each search here
// states one such promise, and fails for a mutant in proptests/mutants.

#include <atomic>
#include <chrono>
#include <memory>
#include <utility>

#include <gtest/gtest.h>

#include "poolbook/jdk/thread_pool_executor.hpp"
#include "poolbook/races/invariants.hpp"
#include "poolbook/scheduler/explore.hpp"

namespace poolbook::races {
namespace {

using scheduler::check;
using scheduler::concurrently;
using scheduler::settle;
using scheduler::unexplored;

/// The bound is kept low, to keep this file quick under ThreadSanitizer.
void expectHolds(int bound, const scheduler::Test& test) {
  const scheduler::SearchResult result =
      scheduler::explore(test, {.bound = bound, .reduction = true});
  EXPECT_FALSE(result.violation) << result.toString();
  testing::Test::RecordProperty("schedules", static_cast<int>(result.coverage.schedules));
}

/// Counts the calls of a pool's thread factory from now on. It must outlive the pool.
class FactoryCalls {
 public:
  void watch(jdk::ThreadPool& pool) {
    pool.setThreadFactory([this, factory = pool.getThreadFactory()](sync::Thread::Body body) {
      count_.fetch_add(1, std::memory_order_relaxed);
      return factory(std::move(body));
    });
  }

  [[nodiscard]] int count() const { return count_.load(std::memory_order_relaxed); }

 private:
  std::atomic<int> count_ = 0;
};

/// Leaves two idle workers in a pool that has a max of 2 and hands tasks off directly.
void twoIdle(Rig& rig) {
  rig.occupy(1);
  rig.occupy(2);
  rig.finish(1);
  rig.finish(2);
  settle();
}

TEST(Rechecks, BelowCoreATaskIsNeverQueuedEvenDuringShutdown) {
  expectHolds(2, [] {
    Rig rig({.core = 1, .max = 1}, 1);
    int seen = 0;
    concurrently({{"submitter", [&] { rig.submit(1); }},
                  {"closer", [&] { rig.pool().shutdown(); }},
                  {"watcher", [&] { seen = rig.pool().getQueueSize(); }}});
    check(seen == 0, "below core, a task gets a thread or is rejected");
  });
}

TEST(Rechecks, NoThreadIsMadeForATaskThatComesAfterShutdown) {
  expectHolds(1, [] {
    FactoryCalls calls;
    Rig rig({.core = 1, .max = 2}, 3);
    unexplored([&] {
      rig.occupy(1);
      rig.occupy(2);
      rig.pool().shutdown();
      calls.watch(rig.pool());
    });
    concurrently({{"submitter", [&] { rig.submit(3); }}});
    check(calls.count() == 0, "the factory is not called for a task that must be rejected");
  });
}

TEST(Rechecks, NoThreadIsMadeForAQueueThatIsAboutToBeHandedBack) {
  expectHolds(1, [] {
    FactoryCalls calls;
    Rig rig({.core = 1, .max = 1}, 1);
    unexplored([&] {
      // The only way to have a queued task and room below core.
      rig.pool().setThreadFactory([](const sync::Thread::Body&) { return nullptr; });
      rig.submit(1);
      calls.watch(rig.pool());
    });
    const auto prestartIfStopped = [&] {
      if (rig.pool().isShutdown()) {
        rig.pool().prestartCoreThread();
      }
    };
    concurrently({{"closer", [&] { rig.shutdownNow(); }}, {"starter", prestartIfStopped}});
    check(calls.count() == 0, "a stopped pool does not call the factory");
  });
}

TEST(Rechecks, NoWorkerJoinsAfterShutdownNow) {
  expectHolds(1, [] {
    Rig rig({.core = 1, .max = 1}, 0);
    int seen = 0;
    const auto stopAndLook = [&] {
      rig.shutdownNow();
      seen = rig.pool().getLargestPoolSize();
    };
    concurrently({{"starter", [&] { rig.pool().prestartCoreThread(); }}, {"closer", stopAndLook}});
    check(rig.pool().getLargestPoolSize() == seen, "a stopped pool gains no worker");
  });
}

TEST(Rechecks, AWorkerThatIsRolledBackLetsThePoolTerminate) {
  expectHolds(1, [] {
    Rig rig({.core = 1, .max = 1}, 1);
    concurrently({{"submitter", [&] { rig.submit(1, Work::Returns); }},
                  {"closer", [&] { rig.pool().shutdown(); }}});
    judge(kShutdownTerminates, rig);
  });
}

TEST(Rechecks, AWorkerThatShutdownNowInterruptedTakesNoMoreTasks) {
  expectHolds(1, [] {
    Rig rig({.core = 1, .max = 1}, 2);
    unexplored([&] {
      rig.occupy(1);
      rig.occupy(2);
    });
    concurrently({{"closer", [&] { rig.shutdownNow(); }}});
    check(rig.fate(2).takenBack, "the queued task is handed back");
  });
}

TEST(Rechecks, ATaskThatIsJustStartingDoesNotMissShutdownNow) {
  expectHolds(1, [] {
    Rig rig({.core = 1, .max = 1}, 1);
    concurrently({{"submitter", [&] { rig.submit(1); }}, {"closer", [&] { rig.shutdownNow(); }}});
    check(!rig.fate(1).isRunning(), "shutdownNow interrupts every task that runs");
  });
}

TEST(Rechecks, AnInterruptForAnIdleWorkerDoesNotReachItsTask) {
  expectHolds(1, [] {
    Rig rig({.core = 1, .max = 1}, 1);
    concurrently(
        {{"submitter", [&] { rig.submit(1); }}, {"closer", [&] { rig.pool().shutdown(); }}});
    check(rig.fate(1).rejected || rig.fate(1).isRunning(), "shutdown interrupts no task");
  });
}

TEST(Rechecks, WorkersThatTimeOutTogetherDoNotDropBelowCore) {
  expectHolds(2, [] {
    FactoryCalls calls;
    Rig rig({.core = 1, .max = 2, .queue = spec::kHandOff}, 2);
    unexplored([&] {
      twoIdle(rig);
      calls.watch(rig.pool());
    });
    scheduler::advance(std::chrono::milliseconds(rig.settings().keepAliveMs));
    unexplored([&] {
      Rig::runOutTheClock();
      check(rig.pool().getPoolSize() == 1 && calls.count() == 0,
            "one of the two stays, and is not replaced by a new thread");
    });
  });
}

TEST(Rechecks, AnInterruptMakesAWorkerForgetAnEarlierTimeout) {
  expectHolds(1, [] {
    Rig rig({.core = 1, .max = 2, .queue = spec::kHandOff}, 2);
    unexplored([&] {
      twoIdle(rig);
      Rig::runOutTheClock();  // Both time out, and one stays because it is core.
    });
    const sync::TimePoint start = sync::Clock::now();
    concurrently({{"setter", [&] { rig.pool().allowCoreThreadTimeOut(true); }}});
    const bool stayed = rig.pool().getPoolSize() == 1;
    const auto keepAlive = std::chrono::milliseconds(rig.settings().keepAliveMs);
    check(stayed || sync::Clock::now() - start >= keepAlive, "the worker waits a whole keep-alive");
  });
}

// The last two need to see inside the pool, which a Rig cannot.

/// Notices a task that arrives just too late for a `poll`.
class WatchedQueue : public jdk::LinkedBlockingQueue {
 public:
  using LinkedBlockingQueue::poll;

  jdk::Task poll(sync::Duration timeout) override {
    jdk::Task task = LinkedBlockingQueue::poll(timeout);
    if (!task && !isEmpty()) {
      justMissed.store(true, std::memory_order_relaxed);
    }
    return task;
  }

  std::atomic<bool> justMissed = false;
};

TEST(Rechecks, TheLastWorkerStaysForATaskThatItJustMissed) {
  expectHolds(2, [] {
    FactoryCalls calls;
    const auto queue = std::make_shared<WatchedQueue>();
    jdk::Pool<jdk::ThreadPoolExecutor> pool;
    unexplored([&] {
      pool = jdk::makePool({.corePoolSize = 0,
                            .workQueue = queue,
                            .threadFactory = jdk::numberedThreadFactory({.name = "worker-"})});
      pool->execute([] {});
      settle();
      calls.watch(*pool);
    });
    concurrently({{"submitter", [&] { pool->execute([] {}); }}});
    check(!queue->justMissed || calls.count() == 0, "the task needs no new thread");
    unexplored([&] { pool.reset(); });
  });
}

class CountsTerminations : public jdk::ThreadPoolExecutor {
 public:
  using ThreadPoolExecutor::ThreadPoolExecutor;

  int terminations = 0;

 protected:
  void terminated() override { ++terminations; }
};

TEST(Rechecks, TwoShutdownsTerminateThePoolOnce) {
  expectHolds(1, [] {
    const auto pool = jdk::makePool<CountsTerminations>(jdk::ThreadPoolOptions{});
    const auto shutdown = [&] { pool->shutdown(); };
    concurrently({{"closer-A", shutdown}, {"closer-B", shutdown}});
    check(pool->terminations == 1, "terminated is called exactly once");
  });
}

}  // namespace
}  // namespace poolbook::races
