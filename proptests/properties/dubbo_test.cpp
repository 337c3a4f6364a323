// Dubbo's dispatchers and ThreadlessExecutor against their specifications.

#include <filesystem>
#include <iterator>
#include <numeric>
#include <set>
#include <tuple>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "poolbook/dubbo/dispatch/dispatcher_registry.hpp"
#include "poolbook/dubbo/threadless_executor.hpp"
#include "poolbook/dubbo/v2_7/threadless_executor.hpp"
#include "poolbook/hardened/threadless_executor.hpp"
#include "poolbook/jdk/executors.hpp"
#include "poolbook/scenario/dispatch_driver.hpp"
#include "poolbook/scenario/threadless_driver.hpp"
#include "poolbook/scheduler/scheduler.hpp"

#include "generators.hpp"
#include "together.hpp"

namespace poolbook::properties {
namespace {

using scenario::ThreadlessKind;
using scheduler::Threads;
using spec::Event;
using spec::ThreadlessOp;
using sync::Thread;

std::string describe(const spec::Delivery& delivery) {
  return fmt::format("handled on {}, replies 100: {}, throws: {}", nameOf(delivery.lane),
                     delivery.repliesExhausted, delivery.throws);
}

std::string describe(const spec::ThreadlessSnapshot& seen) {
  return fmt::format("caller {}, poster {}, shared pool {}, rejected {}, caller blocked: {}",
                     seen.ranOnCaller, seen.ranOnPoster, seen.ranOnSharedPool, seen.rejected,
                     seen.callerIsBlocked);
}

TEST(Dubbo, EachEventLandsWhereTheTablesSay) {
  std::set<std::tuple<spec::Dispatcher, Event, bool>> cells;
  ASSERT_TRUE(rc::check([&] {
    const auto dispatcher = *anyOf<spec::Dispatcher>();
    const auto events = *rc::gen::container<std::vector<std::pair<Event, bool>>>(
        rc::gen::pair(anyOf<Event>(), rc::gen::arbitrary<bool>()));
    std::vector<spec::Delivery> seen;
    scheduler::run(
        [&] {
          scenario::DispatchDriver driver(dispatcher);
          for (const auto& [event, full] : events) {
            seen.push_back(driver.send(event, full));
          }
        },
        Threads::Observed);
    for (std::size_t i = 0; i < events.size(); ++i) {
      const auto [event, full] = events[i];
      RC_LOG() << nameOf(dispatcher) << ": " << nameOf(event) << (full ? ", pool full\n" : "\n");
      RC_ASSERT(describe(seen[i]) == describe(deliveryOf(dispatcher, event, full)));
      cells.emplace(dispatcher, event, full);
    }
  }));
  EXPECT_EQ(cells.size(), spec::kNames<spec::Dispatcher>.size() * spec::kNames<Event>.size() * 2);
}

RC_GTEST_PROP(Dubbo, ThreadlessExecutorMatchesItsSpecificationAfterEveryStep, ()) {
  const auto kind =
      *rc::gen::element(ThreadlessKind::Dubbo27, ThreadlessKind::Dubbo33, ThreadlessKind::Hardened);
  const auto ops = *threadlessSteps();
  std::vector<spec::ThreadlessSnapshot> seen;
  // On real threads, 3.3's shutdown would now and then lose its wake-up, as Dubbo's does.
  scheduler::run(
      [&] {
        scenario::ThreadlessDriver driver(kind);
        for (const ThreadlessOp op : ops) {
          seen.push_back(driver.apply(op));
        }
      },
      kind == ThreadlessKind::Dubbo33 ? Threads::Scheduled : Threads::Observed);

  spec::ThreadlessModel model(kind == ThreadlessKind::Dubbo27 ? spec::ThreadlessDesign::Dubbo27
                                                              : spec::ThreadlessDesign::Dubbo33);
  for (std::size_t i = 0; i < ops.size(); ++i) {
    model.apply(ops[i]);
    RC_LOG() << i + 1 << ". " << nameOf(ops[i]) << '\n';
    RC_ASSERT(describe(seen[i]) == describe(model.snapshot()));
  }
}

/// Posters race with one caller. Each poster's tasks must run once, in order, on that caller.
template <class Executor>
void checkRacingPosters() {
  const auto counts = *rc::gen::container<std::vector<std::size_t>>(*between<std::size_t>(1, 3),
                                                                    between<std::size_t>(0, 20));
  Executor executor;
  // No lock guards these, so ThreadSanitizer objects if any thread but the caller runs a task.
  std::vector<std::vector<std::size_t>> ran(counts.size());
  std::size_t left = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
  std::set<std::string> ranOn;

  std::vector<Thread::Body> posters;
  posters.reserve(counts.size());
  for (std::size_t poster = 0; poster < counts.size(); ++poster) {
    posters.emplace_back([&, poster] {
      for (std::size_t task = 0; task < counts[poster]; ++task) {
        executor.execute([&, poster, task] {
          ran[poster].push_back(task);
          ranOn.insert(Thread::current().getName());
          --left;
        });
      }
    });
  }
  const auto caller = sync::startThread("caller", [&] {
    while (left > 0) {  // NOLINT(bugprone-infinite-loop): the tasks lower it.
      executor.waitAndDrain(sync::Deadline::never());
    }
  });
  runTogether(posters);
  caller->join();

  ranOn.erase("caller");
  RC_ASSERT(ranOn.empty());
  for (std::size_t poster = 0; poster < counts.size(); ++poster) {
    std::vector<std::size_t> inOrder(counts[poster]);
    std::iota(inOrder.begin(), inOrder.end(), 0);
    RC_ASSERT(ran[poster] == inOrder);
  }
}

RC_GTEST_PROP(Dubbo, TasksPostedToAWaitingCallerRunOnceInOrderOnThatCaller, ()) {
  checkRacingPosters<dubbo::ThreadlessExecutor>();
  checkRacingPosters<hardened::ThreadlessExecutor>();
}

/// The ids of this process's threads, as Linux lists them.
std::set<std::string> liveThreads() {
  std::set<std::string> ids;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task")) {
    ids.insert(entry.path().filename());
  }
  return ids;
}

TEST(Dubbo, ThreadlessExecutorStartsNoThread) {
  if (!std::filesystem::exists("/proc/self/task")) {
    GTEST_SKIP() << "this system does not list its threads in /proc";
  }
  const auto shared = jdk::newCachedThreadPool();
  const std::set<std::string> before = liveThreads();
  ASSERT_TRUE(rc::check([&] {
    const int tasks = *between<int>(1, 20);
    const auto check = [&](auto executor, auto... deadline) {
      int ran = 0;
      for (int i = 0; i < tasks; ++i) {
        executor.execute([&] { ++ran; });
      }
      RC_ASSERT(ran == 0);
      executor.waitAndDrain(deadline...);
      RC_ASSERT(ran == tasks);
      RC_ASSERT(std::ranges::includes(before, liveThreads()));
    };
    check(dubbo::v2_7::ThreadlessExecutor(*shared));
    check(dubbo::ThreadlessExecutor(), sync::Deadline::never());
    check(hardened::ThreadlessExecutor(), sync::Deadline::never());
  }));
}

/// Remembers its own connects (true) and disconnects, with no lock.
struct RecordingChannel final : dubbo::Channel {
  void send(const dubbo::Message& /*message*/) override {}
  [[nodiscard]] std::string describe() const override { return "recording"; }

  std::vector<bool> events;
};

struct RecordingHandler final : dubbo::ChannelHandlerDelegate {
  RecordingHandler() : ChannelHandlerDelegate(nullptr) {}

  void connected(const dubbo::ChannelPtr& channel) override {
    dynamic_cast<RecordingChannel&>(*channel).events.push_back(true);
  }
  void disconnected(const dubbo::ChannelPtr& channel) override {
    dynamic_cast<RecordingChannel&>(*channel).events.push_back(false);
  }
};

RC_GTEST_PROP(Dubbo, TheConnectionDispatcherKeepsEachChannelsEventsInOrder, ()) {
  const auto scripts = *rc::gen::container<std::vector<std::vector<bool>>>(
      *between<std::size_t>(1, 3), rc::gen::arbitrary<std::vector<bool>>());
  const auto pool = jdk::newCachedThreadPool();
  auto handler =
      dubbo::DispatcherRegistry().wrap({.handler = std::make_shared<RecordingHandler>(),
                                        .url = dubbo::Url::valueOf("host:1?dispatcher=connection"),
                                        .pool = pool.get()});
  std::vector<std::shared_ptr<RecordingChannel>> channels;
  std::vector<Thread::Body> ioThreads;
  for (const std::vector<bool>& script : scripts) {
    channels.push_back(std::make_shared<RecordingChannel>());
    ioThreads.emplace_back([&, channel = channels.back()] {
      for (const bool connects : script) {
        connects ? handler->connected(channel) : handler->disconnected(channel);
      }
    });
  }
  runTogether(ioThreads);
  handler.reset();  // This waits for the events that are queued.

  for (std::size_t i = 0; i < scripts.size(); ++i) {
    RC_ASSERT(channels[i]->events == scripts[i]);
  }
}

}  // namespace
}  // namespace poolbook::properties
