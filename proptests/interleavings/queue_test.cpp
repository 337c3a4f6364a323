// LinkedBlockingQueue's two ends have a lock each. Here they meet in a list that is nearly empty.

#include <vector>

#include <gtest/gtest.h>

#include "poolbook/jdk/linked_blocking_queue.hpp"
#include "poolbook/scheduler/explore.hpp"

namespace poolbook::jdk {
namespace {

void putTakeAndRemove() {
  LinkedBlockingQueue queue;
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

TEST(QueueNodes, APutterATakerAndARemoverCanMeetAtOne) {
  const auto result = scheduler::explore(putTakeAndRemove);
  EXPECT_FALSE(result.violation) << result.toString();
}

}  // namespace
}  // namespace poolbook::jdk
