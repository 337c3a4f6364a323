// Who is woken, and in what order. Some of these try every schedule up to a bound.
#include <vector>

#include "poolbook/scheduler/explore.hpp"
#include "poolbook/sync/latch.hpp"
#include "poolbook/sync/lock_support.hpp"

#include "support.hpp"

namespace poolbook::unit {
namespace {

TEST(Waking, AFairLockGoesToSignalledWaitersInTheOrderInWhichTheyWaited) {
  const scheduler::SearchResult result = scheduler::explore(
      [] {
        sync::ReentrantLock lock{sync::Fairness::Fair};
        sync::Condition condition(lock);
        const Log log;
        std::vector<sync::ThreadPtr> waiters;
        scheduler::unexplored([&] {
          for (const char* name : {"a", "b", "c"}) {
            waiters.push_back(sync::startThread(name, [&, name] {
              const sync::LockGuard guard(lock);
              condition.await();
              log.add(name);
            }));
            settle();
          }
          const sync::LockGuard guard(lock);
          condition.signalAll();
        });
        settle();
        scheduler::unexplored([&] {
          for (const sync::ThreadPtr& waiter : waiters) {
            waiter->join();
          }
        });
        scheduler::check(log.text() == "a, b, c", "first come, first served", log.text());
      },
      {.bound = 1});
  EXPECT_FALSE(result.violation) << result.toString();
}

TEST(Waking, AnInterruptEndsAWaitWheneverItComes) {
  const scheduler::SearchResult result = scheduler::explore([] {
    const Background waiter(
        [] { EXPECT_THROW(sync::CountDownLatch().await(), sync::InterruptedException); });
    waiter->interrupt();
  });
  EXPECT_FALSE(result.violation) << result.toString();
}

SCHEDULED_TEST(Waking, AnOldUnparkDoesNotEndAWaitOnACondition) {
  sync::ReentrantLock lock;
  sync::Condition condition(lock);
  const sync::LockGuard guard(lock);
  sync::unpark(Thread::current());
  condition.awaitUntil(sync::Deadline::after(1s));
  EXPECT_EQ(elapsed(), 1s);
}

SCHEDULED_TEST(Waking, ALatchWakesEveryWaiter) {
  const Log log;
  sync::CountDownLatch latch;
  const auto wait = [&] { log.add(latch.await(1h) ? "open" : "shut"); };
  const Background first(wait);
  const Background second(wait);
  settle();
  latch.countDown();
  settle();
  EXPECT_EQ(log.text(), "open, open");
}

SCHEDULED_TEST(Waking, AThreadsEndWakesEveryJoiner) {
  const Log log;
  const Background sleeper([] { Thread::sleep(1s); });
  const auto join = [&] {
    sleeper->join();
    log.add("joined");
  };
  const Background first(join);
  const Background second(join);
  advance(1s);
  EXPECT_EQ(log.text(), "joined, joined");
}

// On the real clock, since no runtime uses a Parker. A slow machine cannot make it fail.
TEST(Waking, OneUnparkEndsOnlyOnePark) {
  sync::detail::Parker parker;
  parker.unpark();
  parker.park(sync::Deadline::never());
  const auto deadline = sync::Deadline::after(20ms);
  parker.park(deadline);
  EXPECT_TRUE(deadline.hasPassed());
}

// On real threads, since only there does a signal go through a Parker.
TEST(Waking, EveryThreadThatIsSignalledInOneHoldOfTheLockWakes) {
  constexpr int kWaiters = 3;
  sync::ReentrantLock lock;
  sync::Condition arrived(lock);
  sync::Condition released(lock);
  int waiting = 0;
  std::vector<sync::ThreadPtr> waiters(kWaiters);
  for (sync::ThreadPtr& waiter : waiters) {
    waiter = sync::startThread("waiter", [&] {
      const sync::LockGuard guard(lock);
      ++waiting;
      arrived.signal();
      released.await();
      --waiting;
    });
  }
  {
    const sync::LockGuard guard(lock);
    while (waiting < kWaiters) {
      arrived.await();
    }
    released.signalAll();
  }
  for (const sync::ThreadPtr& waiter : waiters) {
    waiter->join();
  }
  EXPECT_EQ(waiting, 0);
}

}  // namespace
}  // namespace poolbook::unit
