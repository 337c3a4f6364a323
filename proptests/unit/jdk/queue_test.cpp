// The four queues: what they share, and where each is different.
#include <vector>

#include "poolbook/jdk/array_blocking_queue.hpp"
#include "poolbook/jdk/priority_blocking_queue.hpp"
#include "poolbook/jdk/synchronous_queue.hpp"

#include "support.hpp"

namespace poolbook::unit {
namespace {

using namespace jdk;
using sync::Fairness;
using Queue = std::shared_ptr<BlockingQueue>;

bool anyOrder(const Task& /*first*/, const Task& /*second*/) {
  return false;
}

struct Kind {
  const char* name;
  Queue (*make)();
};

// The bounded ones have room for two.
constexpr Kind kLinked{"Linked",
                       []() -> Queue { return std::make_shared<LinkedBlockingQueue>(2); }};
constexpr Kind kArray{"Array", []() -> Queue { return std::make_shared<ArrayBlockingQueue>(2); }};
constexpr Kind kFairArray{
    "FairArray", []() -> Queue { return std::make_shared<ArrayBlockingQueue>(2, Fairness::Fair); }};
constexpr Kind kPriority{
    "Priority", []() -> Queue { return std::make_shared<PriorityBlockingQueue>(anyOrder); }};
constexpr Kind kHandOff{"HandOff", []() -> Queue { return std::make_shared<SynchronousQueue>(); }};

// Lets two takers begin to wait, offers one task, and says which of them got it.
std::string whichTakerIsServed(BlockingQueue& queue) {
  const Log log;
  const auto taker = [&](const char* name) {
    if (queue.poll(1s)) {
      log.add(name);
    }
  };
  const Background oldest([&] { taker("oldest"); });
  const Background newest([&] { taker("newest"); });
  settle();
  EXPECT_TRUE(queue.offer(quickTask()));
  settle();
  return log.text();
}

class EveryQueue : public testing::TestWithParam<Kind> {};
INSTANTIATE_TEST_SUITE_P(, EveryQueue,
                         testing::Values(kLinked, kArray, kFairArray, kPriority, kHandOff),
                         kByName);

SCHEDULED_TEST_P(EveryQueue, ANullTaskIsRefused) {
  const Queue queue = GetParam().make();
  EXPECT_THROW(queue->offer(nullptr), NullPointerException);
  EXPECT_THROW(queue->offer(nullptr, 1s), NullPointerException);
  EXPECT_THROW(queue->put(nullptr), NullPointerException);
}

SCHEDULED_TEST_P(EveryQueue, PollingAnEmptyQueueGivesNothingAtOnceOrAtTheTimeout) {
  const Queue queue = GetParam().make();
  EXPECT_FALSE(queue->peek());
  EXPECT_FALSE(queue->poll());
  EXPECT_FALSE(queue->poll(3s));
  EXPECT_EQ(elapsed(), 3s);
}

SCHEDULED_TEST_P(EveryQueue, AnInterruptEndsAWaitingTake) {
  const Queue queue = GetParam().make();
  const Background taker([&] { EXPECT_THROW(queue->take(), InterruptedException); });
  settle();
  taker->interrupt();
}

SCHEDULED_TEST_P(EveryQueue, ABurstOfTasksWakesAsManyTakers) {
  const Log log;
  const Queue queue = GetParam().make();
  const Background first([&] { queue->take().run(); });
  const Background second([&] { queue->take().run(); });
  settle();
  queue->put(log.task("taken"));
  queue->put(log.task("taken"));
  settle();
  EXPECT_EQ(log.text(), "taken, taken");
}

class StoringQueue : public testing::TestWithParam<Kind> {};
INSTANTIATE_TEST_SUITE_P(, StoringQueue, testing::Values(kLinked, kArray, kFairArray, kPriority),
                         kByName);

SCHEDULED_TEST_P(StoringQueue, CallsThatCannotWaitIgnoreTheInterruptFlag) {
  const Queue queue = GetParam().make();
  Thread::current().interrupt();
  EXPECT_TRUE(queue->offer(quickTask()));
  EXPECT_TRUE(queue->poll());
  EXPECT_TRUE(Thread::interrupted());
}

SCHEDULED_TEST_P(StoringQueue, AnInterruptedTakerThrowsEvenWhenATaskIsReady) {
  const Queue queue = GetParam().make();
  queue->put(quickTask());
  Thread::current().interrupt();
  EXPECT_THROW(queue->take(), InterruptedException);
  Thread::current().interrupt();
  EXPECT_THROW(queue->poll(1s), InterruptedException);
  EXPECT_FALSE(Thread::interrupted());
  EXPECT_EQ(queue->size(), 1);
}

SCHEDULED_TEST_P(StoringQueue, TheOldestWaitingTakerIsServed) {
  EXPECT_EQ(whichTakerIsServed(*GetParam().make()), "oldest");
}

class BoundedQueue : public testing::TestWithParam<Kind> {
 protected:
  static Queue fullQueue() {
    Queue queue = GetParam().make();
    queue->put(quickTask());
    queue->put(quickTask());
    return queue;
  }
};
INSTANTIATE_TEST_SUITE_P(, BoundedQueue, testing::Values(kLinked, kArray, kFairArray), kByName);

SCHEDULED_TEST_P(BoundedQueue, TasksLeaveInTheOrderInWhichTheyCame) {
  const Log log;
  const Queue queue = GetParam().make();
  queue->put(log.task("a"));
  for (const char* name : {"b", "c", "d"}) {
    queue->put(log.task(name));
    queue->take().run();
  }
  queue->peek().run();
  EXPECT_EQ(log.text(), "a, b, c, d");
  EXPECT_EQ(queue->remainingCapacity(), 1);
}

SCHEDULED_TEST_P(BoundedQueue, AFullQueueRefusesAtOnceOrAtTheTimeout) {
  const Queue queue = fullQueue();
  EXPECT_FALSE(queue->offer(quickTask()));
  EXPECT_FALSE(queue->offer(quickTask(), 3s));
  EXPECT_EQ(elapsed(), 3s);
}

SCHEDULED_TEST_P(BoundedQueue, DrainingWithALimitTakesNoMoreThanThatFromTheHead) {
  const Queue queue = fullQueue();
  const std::vector<Task> queued = queue->toArray();
  std::vector<Task> drained;
  EXPECT_EQ(queue->drainTo(drained, 0), 0);
  EXPECT_EQ(queue->drainTo(drained, 1), 1);
  EXPECT_EQ(queue->drainTo(drained, 5), 1);
  EXPECT_TRUE(drained == queued);
}

SCHEDULED_TEST_P(BoundedQueue, EveryWayOfMakingRoomWakesAWaitingPutter) {
  const std::vector<std::function<void(BlockingQueue&)>> ways = {
      [](BlockingQueue& queue) { queue.take(); },
      [](BlockingQueue& queue) { queue.remove(queue.peek()); },
      [](BlockingQueue& queue) { queue.removeIf([](const Task&) { return true; }); },
      [](BlockingQueue& queue) {
        std::vector<Task> drained;
        queue.drainTo(drained);
      },
  };
  for (const auto& makeRoom : ways) {
    const Queue queue = fullQueue();
    const Background putter([&] { queue->put(quickTask()); });
    settle();
    makeRoom(*queue);
    settle();
    EXPECT_EQ(putter->getState(), Thread::State::Finished);
  }
}

SCHEDULED_TEST_P(BoundedQueue, AnInterruptedPutterThrowsEvenWhenThereIsRoom) {
  const Queue queue = GetParam().make();
  Thread::current().interrupt();
  EXPECT_THROW(queue->offer(quickTask(), 0s), InterruptedException);
  Thread::current().interrupt();
  EXPECT_THROW(queue->put(quickTask()), InterruptedException);
  EXPECT_TRUE(queue->isEmpty());
}

SCHEDULED_TEST_P(BoundedQueue, ALightLoadRotatesThroughTheWorkersAndKeepsThemAllAlive) {
  const auto pool =
      makePool({.corePoolSize = 3, .keepAliveTime = 10s, .workQueue = GetParam().make()});
  pool->allowCoreThreadTimeOut(true);
  for (int second = 0; second < 30; ++second) {
    pool->execute(quickTask());
    advance(1s);
  }
  EXPECT_EQ(pool->getPoolSize(), 3);
  EXPECT_EQ(pool->getCompletedTaskCount(), 30);
}

TEST(Capacity, ItMustBePositiveAndALinkedQueueDefaultsToUnbounded) {
  EXPECT_THROW(LinkedBlockingQueue(0), IllegalArgumentException);
  EXPECT_THROW(ArrayBlockingQueue(-1), IllegalArgumentException);
  EXPECT_EQ(LinkedBlockingQueue().remainingCapacity(), kUnbounded);
}

TEST(LinkedQueue, ATaskCanBeRemovedFromAnywhereAndTheQueueGoesOn) {
  constexpr std::size_t kLength = 4;
  for (std::size_t place = 0; place < kLength; ++place) {
    jdk::LinkedBlockingQueue queue;
    std::vector<Task> tasks;
    while (tasks.size() < kLength) {
      queue.offer(tasks.emplace_back(quickTask()));
    }
    EXPECT_TRUE(queue.remove(tasks[place]));
    EXPECT_FALSE(queue.remove(tasks[place]));
    tasks.erase(tasks.begin() + static_cast<std::ptrdiff_t>(place));
    queue.offer(tasks.emplace_back(quickTask()));
    EXPECT_TRUE(queue.toArray() == tasks);
    queue.removeIf([&](const Task& task) { return task == tasks.back(); });
    tasks.pop_back();
    std::vector<Task> left;
    queue.drainTo(left);
    EXPECT_TRUE(left == tasks);
  }
}

TEST(Task, EachHasItsOwnIdentityAndCopiesOfAMutableOneShareItsState) {
  const auto small = [] {};
  const Task task = small;
  Task fromAnotherThread;
  sync::startThread("maker", [&] { fromAnotherThread = small; })->join();
  EXPECT_TRUE(Task(task) == task);
  EXPECT_FALSE(Task(small) == task);
  EXPECT_FALSE(fromAnotherThread == task);

  struct MoveOnly {
    MoveOnly() = default;
    MoveOnly(MoveOnly&&) = default;
    void operator()() const {}
  };
  EXPECT_TRUE(Task(MoveOnly()));

  int seen = 0;
  const Task counting = [&seen, runs = 0]() mutable { seen = ++runs; };
  Task{counting}.run();
  counting.run();
  EXPECT_EQ(seen, 2);
}

SCHEDULED_TEST(ArrayQueue, OnlyAnUnfairQueueLetsANewcomerTakeAWokenWaitersTask) {
  for (const Fairness fairness : {Fairness::Unfair, Fairness::Fair}) {
    ArrayBlockingQueue queue(1, fairness);
    const Background waiter([&] { queue.poll(1s); });
    settle();
    queue.put(quickTask());
    EXPECT_EQ(static_cast<bool>(queue.poll()), fairness == Fairness::Unfair);
  }
}

SCHEDULED_TEST(HandOffQueue, AnOfferFailsUnlessATakerIsWaitingNow) {
  SynchronousQueue queue;
  EXPECT_FALSE(queue.poll(1s));
  EXPECT_FALSE(queue.offer(quickTask()));
  EXPECT_FALSE(queue.offer(quickTask(), 1s));
  EXPECT_FALSE(queue.poll());
}

SCHEDULED_TEST(HandOffQueue, ItLooksEmptyEvenWhileAPutterWaits) {
  SynchronousQueue queue;
  const Task task = quickTask();
  const Background putter([&] { queue.put(task); });
  settle();
  EXPECT_EQ(queue.size(), 0);
  EXPECT_EQ(queue.remainingCapacity(), 0);
  EXPECT_FALSE(queue.peek());
  EXPECT_FALSE(queue.remove(task));
  EXPECT_EQ(queue.poll(), task);
}

SCHEDULED_TEST(HandOffQueue, ItServesTheNewestWaiterUnlessItIsFair) {
  SynchronousQueue unfair;
  SynchronousQueue fair(Fairness::Fair);
  EXPECT_EQ(whichTakerIsServed(unfair), "newest");
  EXPECT_EQ(whichTakerIsServed(fair), "oldest");
}

SCHEDULED_TEST(HandOffQueue, AnInterruptedTakerThrowsOnlyIfNobodyIsThereToMeetIt) {
  SynchronousQueue queue;
  const Background putter([&] { queue.put(quickTask()); });
  settle();
  Thread::current().interrupt();
  EXPECT_TRUE(queue.take());
  EXPECT_THROW(queue.take(), InterruptedException);
  EXPECT_FALSE(queue.offer(quickTask()));
}

class RankedTask : public ComparableRunnable {
 public:
  RankedTask(int rank, Log log) : rank_(rank), log_(std::move(log)) {}

  void run() override { log_.add(std::to_string(rank_)); }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] bool runsBefore(const ComparableRunnable& other) const override {
    return rank_ < dynamic_cast<const RankedTask&>(other).rank_;
  }

 private:
  int rank_;
  Log log_;
};

// The order in which a busy pool gets round to tasks ranked 2, 3, 1 and 2.
std::string runningOrder(const Queue& queue) {
  const Log log;
  const auto pool = makePool({.corePoolSize = 1, .maximumPoolSize = 8, .workQueue = queue});
  pool->execute(longTask());
  for (const int rank : {2, 3, 1, 2}) {
    pool->execute(std::make_shared<RankedTask>(rank, log));
  }
  pool->close();
  EXPECT_EQ(pool->getLargestPoolSize(), 1);
  return log.text();
}

SCHEDULED_TEST(PriorityQueue, TheLeastTaskRunsFirstAndThePoolNeverGrows) {
  EXPECT_EQ(runningOrder(std::make_shared<PriorityBlockingQueue>()), "1, 2, 2, 3");
}

SCHEDULED_TEST(PriorityQueue, AComparatorReplacesTheTasksOwnOrder) {
  const auto highestFirst = [](const Task& first, const Task& second) {
    return first.as<RankedTask>()->rank() > second.as<RankedTask>()->rank();
  };
  EXPECT_EQ(runningOrder(std::make_shared<PriorityBlockingQueue>(highestFirst)), "3, 2, 2, 1");
}

SCHEDULED_TEST(PriorityQueue, SubmitFailsOnceItsWrapperReachesAQueueWithNoComparator) {
  const auto pool = makePool({.workQueue = std::make_shared<PriorityBlockingQueue>()});
  const Task ranked = std::make_shared<RankedTask>(1, Log());
  pool->submit(ranked);  // A worker's first task does not pass through the queue.
  EXPECT_THROW(pool->submit(ranked), ClassCastException);
}

SCHEDULED_TEST(PriorityQueue, InsertingIgnoresTheInterruptFlagAndRemovingGoesByIdentity) {
  PriorityBlockingQueue queue(anyOrder);
  const Task first = quickTask();
  const Task second = quickTask();
  Thread::current().interrupt();
  queue.put(first);
  EXPECT_TRUE(queue.offer(second, 1s));
  EXPECT_TRUE(queue.remove(second));
  EXPECT_EQ(queue.toArray(), std::vector{first});
}

}  // namespace
}  // namespace poolbook::unit
