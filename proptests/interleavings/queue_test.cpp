// LinkedBlockingQueue keeps several tasks in a node. Here its two ends meet at a node's edge.

#include <vector>

#include <gtest/gtest.h>

#include "poolbook/jdk/linked_blocking_queue.hpp"
#include "poolbook/scheduler/explore.hpp"

namespace poolbook::jdk {
namespace {

void raceAfterPassingThrough(int earlierTasks) {
  LinkedBlockingQueue queue;
  scheduler::unexplored([&] {
    for (int i = 0; i < earlierTasks; ++i) {
      queue.offer([] {});
      queue.poll();
    }
  });
  const std::vector<Task> tasks{[] {}, [] {}, [] {}};
  std::vector<Task> taken;
  bool removed = false;
  const auto put = [&] {
    for (const Task& task : tasks) {
      queue.put(task);
    }
  };
  scheduler::concurrently({{"putter", put},
                           {"taker", [&] { taken = {queue.take(), queue.take()}; }},
                           {"remover", [&] { removed = queue.remove(tasks[1]); }}});
  queue.drainTo(taken);
  scheduler::check(taken == (removed ? std::vector{tasks[0], tasks[2]} : tasks),
                   "each task leaves once, and in order");
}

TEST(QueueNodes, APutterATakerAndARemoverCanMeetAtTheEdgeOfOne) {
  constexpr int kTasksInANode = static_cast<int>(detail::TaskChain::kTasksInANode);
  for (const int earlierTasks : {kTasksInANode - 2, kTasksInANode - 1}) {
    const auto result = scheduler::explore([=] { raceAfterPassingThrough(earlierTasks); });
    EXPECT_FALSE(result.violation) << result.toString();
  }
}

}  // namespace
}  // namespace poolbook::jdk
