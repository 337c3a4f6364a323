// Several threads use a pool at once, with no runtime and no waiting between calls.
//
// The order of events is up to the operating system, so these assert only what holds in every
// order. That is less than one would hope. "An accepted task runs" is not on the list: each of the
// faithful pools has a race that can leave a task in the queue for good.

#include <array>
#include <atomic>
#include <chrono>
#include <deque>
#include <optional>
#include <stdexcept>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "poolbook/scenario/pools.hpp"

#include "generators.hpp"
#include "together.hpp"

namespace poolbook::properties {
namespace {

using spec::Policy;

enum class PoolCall : std::uint8_t {
  Execute,
  ExecuteThrowing,
  ExecuteThenRemove,
  Submit,
  SubmitThenCancel,
  SetCore,
  SetMax,
  SetKeepAlive,
  CoreTimeout,
  Prestart,
  ReadStatistics,
  Shutdown,
  ShutdownNow,
};

struct Action {
  PoolCall call;
  int number;  // The size or other argument, where the call has one.
};

using Script = std::vector<Action>;

std::ostream& operator<<(std::ostream& out, const Action& action) {
  static constexpr std::array kNames = {
      "execute",    "execute throwing", "execute then remove", "submit",       "submit then cancel",
      "set core",   "set max",          "set keep-alive",      "core timeout", "prestart",
      "statistics", "shutdown",         "shutdown now"};
  return out << kNames.at(static_cast<std::size_t>(action.call)) << '(' << action.number << ')';
}

rc::Gen<Script> anyScript(bool mayShutDown) {
  const std::size_t shutdownWeight = mayShutDown ? 1 : 0;
  const auto anyCall =
      rc::gen::weightedElement<PoolCall>({{16, PoolCall::Execute},
                                          {4, PoolCall::ExecuteThrowing},
                                          {3, PoolCall::ExecuteThenRemove},
                                          {4, PoolCall::Submit},
                                          {4, PoolCall::SubmitThenCancel},
                                          {3, PoolCall::SetCore},
                                          {3, PoolCall::SetMax},
                                          {2, PoolCall::SetKeepAlive},
                                          {1, PoolCall::CoreTimeout},
                                          {1, PoolCall::Prestart},
                                          {2, PoolCall::ReadStatistics},
                                          {shutdownWeight, PoolCall::Shutdown},
                                          {shutdownWeight, PoolCall::ShutdownNow}});
  return rc::gen::scale(
      0.25, rc::gen::container<Script>(rc::gen::construct<Action>(anyCall, between<int>(0, 4))));
}

/// All counters here are relaxed. Stronger ones would order the threads, and hide races.
void raiseTo(std::atomic<int>& highest, int value) {
  int seen = highest.load(std::memory_order_relaxed);
  while (seen < value && !highest.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
}

struct Fate {
  jdk::Task task;        // What was queued: for `submit`, the wrapper.
  int runs = 0;          // Not atomic: ThreadSanitizer checks that the pool publishes tasks safely.
  bool refused = false;  // `execute` threw, or `remove` took it back.
  std::optional<jdk::Future<void>> future;
};

/// One thread's record. The main thread reads it once the pool is gone.
struct Log {
  std::deque<Fate> fates;
  std::vector<jdk::Task> handedBack;
};

class Trial {
 public:
  Trial(const spec::Settings& settings, const std::vector<Script>& scripts)
      : highestMax_(static_cast<int>(settings.max)), logs_(scripts.size()) {
    const scenario::AnyPool pool = scenario::makeReferencePool(settings);
    std::vector<sync::Thread::Body> bodies;
    bodies.reserve(scripts.size());
    for (std::size_t i = 0; i < scripts.size(); ++i) {
      bodies.emplace_back([&, i] {
        for (const Action& action : scripts[i]) {
          perform(*pool, action, logs_[i]);
        }
      });
    }
    runTogether(bodies);
  }

  [[nodiscard]] std::vector<const Fate*> fates() const {
    std::vector<const Fate*> all;
    for (const Log& log : logs_) {
      for (const Fate& fate : log.fates) {
        all.push_back(&fate);
      }
    }
    return all;
  }

  [[nodiscard]] bool wasHandedBack(const Fate& fate) const {
    return std::ranges::any_of(
        logs_, [&](const Log& log) { return std::ranges::count(log.handedBack, fate.task) > 0; });
  }

  [[nodiscard]] int mostAtOnce() const { return mostAtOnce_; }
  [[nodiscard]] int highestMax() const { return highestMax_; }

 private:
  void perform(jdk::ThreadPool& pool, const Action& action, Log& log) {
    try {
      if (action.call <= PoolCall::SubmitThenCancel) {
        offer(pool, action, log.fates.emplace_back());
      } else {
        control(pool, action, log);
      }
    } catch (const jdk::RejectedExecutionException&) {
      log.fates.back().refused = true;
    } catch (const jdk::IllegalArgumentException&) {
      return;  // Such as a core above whatever max another thread has just set.
    }
  }

  void offer(jdk::ThreadPool& pool, const Action& action, Fate& fate) {
    const auto work = [this, &fate, fails = action.call == PoolCall::ExecuteThrowing] {
      runTask(fate, fails);
    };
    if (action.call == PoolCall::Submit || action.call == PoolCall::SubmitThenCancel) {
      fate.task = fate.future.emplace(pool.submit(work)).task();
      if (action.call == PoolCall::SubmitThenCancel) {
        fate.future->cancel(action.number % 2 == 0);
      }
      return;
    }
    fate.task = work;
    pool.execute(fate.task);
    fate.refused = action.call == PoolCall::ExecuteThenRemove && pool.remove(fate.task);
  }

  void runTask(Fate& fate, bool fails) {
    raiseTo(mostAtOnce_, atOnce_.fetch_add(1, std::memory_order_relaxed) + 1);
    ++fate.runs;
    sync::Thread::yield();
    atOnce_.fetch_sub(1, std::memory_order_relaxed);
    if (fails) {
      sync::Thread::current().setUncaughtExceptionHandler([](auto&, const auto&) {});
      throw std::runtime_error("planned failure");
    }
  }

  void control(jdk::ThreadPool& pool, const Action& action, Log& log) {
    switch (action.call) {
      case PoolCall::SetCore:
        pool.setCorePoolSize(action.number);
        break;
      case PoolCall::SetMax:
        pool.setMaximumPoolSize(action.number);
        raiseTo(highestMax_, action.number);
        break;
      case PoolCall::SetKeepAlive:  // So short that workers retire while tasks are arriving.
        pool.setKeepAliveTime(std::chrono::microseconds(action.number * 20));
        break;
      case PoolCall::CoreTimeout:
        pool.allowCoreThreadTimeOut(action.number % 2 == 0);
        break;
      case PoolCall::Prestart:
        pool.prestartCoreThread();
        break;
      case PoolCall::Shutdown:
        pool.shutdown();
        break;
      case PoolCall::ShutdownNow:
        std::ranges::copy(pool.shutdownNow(), std::back_inserter(log.handedBack));
        break;
      default:
        readStatistics(pool);
    }
  }

  static void readStatistics(const jdk::ThreadPool& pool) {
    const int active = pool.getActiveCount();
    const int size = pool.getPoolSize();
    const std::int64_t completed = pool.getCompletedTaskCount();
    EXPECT_GE(pool.getLargestPoolSize(), std::max(active, size));
    EXPECT_GE(pool.getTaskCount(), completed);
  }

  std::atomic<int> atOnce_ = 0;
  std::atomic<int> mostAtOnce_ = 0;
  std::atomic<int> highestMax_;
  std::vector<Log> logs_;
};

std::vector<Script> anyScripts(bool mayShutDown) {
  return *rc::gen::container<std::vector<Script>>(*between<std::size_t>(2, 4),
                                                  anyScript(mayShutDown));
}

class AnyOrder : public testing::TestWithParam<Policy> {};

INSTANTIATE_TEST_SUITE_P(Unsettled, AnyOrder, testing::ValuesIn(spec::allOf<Policy>()),
                         [](const auto& test) { return testNameOf(test.param); });

// [any-order]
TEST_P(AnyOrder, NoTaskRunsTwiceAndNoMoreRunAtOnceThanMax) {
  EXPECT_TRUE(rc::check([policy = GetParam()] {
    const spec::Settings settings = *smallSettings(policy);
    const Trial trial(settings, anyScripts(*rc::gen::arbitrary<bool>()));
    RC_ASSERT(trial.mostAtOnce() <= trial.highestMax());
    for (const Fate* fate : trial.fates()) {
      const bool givenBack = fate->refused || trial.wasHandedBack(*fate);
      RC_ASSERT(fate->runs <= (givenBack ? 0 : 1));
      // Dropping the pool cancels any future that it still holds.
      const bool pending = fate->future && !fate->future->isDone();
      RC_ASSERT(givenBack || !pending);
    }
  }));
}
// [/any-order]

// The JDK loses a task only in a race with shutdown.
RC_GTEST_PROP(UnsettledJdk, EveryAcceptedTaskRunsIfShutdownComesLast, ()) {
  const spec::Settings settings = *smallSettings(Policy::Jdk);
  const Trial trial(settings, anyScripts(false));
  for (const Fate* fate : trial.fates()) {
    const bool cancelled = fate->future && fate->future->isCancelled();
    RC_ASSERT(cancelled || fate->runs == (fate->refused ? 0 : 1));
  }
}

}  // namespace
}  // namespace poolbook::properties
