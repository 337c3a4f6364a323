// Properties of the JDK's pool. README.md has one to start from.

#include "property.hpp"

namespace properties {

#ifdef STARTER
// Write your properties here.
#else
namespace {

/// A pool that has been given all the tasks that it can hold, one at a time.
struct FullPool {
  FullPool(int core, int max, int queue) : pool(makePool(core, max, queue)) {
    for (int task = 1; task <= max + queue; ++task) {
      pool->execute(tasks.make(task));
      settle();
    }
  }

  jdk::Pool<jdk::ThreadPoolExecutor> pool;
  Tasks tasks;
};

PROPERTY(coreThenQueueThenMaxThenRejection) {
  const int core = between(0, 2);
  const int max = core + between(1, 2);
  const int queue = between(1, 2);
  onScheduler([&] {
    const auto pool = makePool(core, max, queue);
    const Tasks tasks;
    for (int task = 1; task <= max + queue; ++task) {
      pool->execute(tasks.make(task));
      settle();
      RC_ASSERT(pool->getPoolSize() == std::max({1, std::min(task, core), task - queue}));
      RC_ASSERT(pool->getLargestPoolSize() == pool->getPoolSize());
    }
    RC_ASSERT_THROWS_AS(pool->execute([] {}), jdk::RejectedExecutionException);
  });
}

PROPERTY(afterTheWorkThePoolShrinksToCoreAndHasCountedEveryTask) {
  const int core = between(0, 2);
  onScheduler([&] {
    const FullPool full(core, 3, 1);
    full.tasks.finishAll();
    advance(59s);
    RC_ASSERT(full.pool->getPoolSize() == 3);
    advance(1s);
    RC_ASSERT(full.pool->getPoolSize() == core);
    RC_ASSERT(full.pool->getCompletedTaskCount() == 4);
  });
}

PROPERTY(aFailedWorkerIsReplacedAndResizingTakesEffect) {
  const int queue = between(2, 3);
  onScheduler([&] {
    const FullPool full(1, 3, queue);
    full.tasks.fail(1);
    settle();
    RC_ASSERT(full.pool->getPoolSize() == 3);
    full.pool->setMaximumPoolSize(4);
    full.pool->setCorePoolSize(4);
    RC_ASSERT(full.pool->getPoolSize() == 4);
    full.tasks.finishAll();
    full.pool->setCorePoolSize(1);
    full.pool->setMaximumPoolSize(2);
    settle();
    RC_ASSERT(full.pool->getPoolSize() == 2);
  });
}

PROPERTY(aQueuedTaskIsRunAfterShutdownOrElseHandedBack) {
  const int queue = between(1, 3);
  const bool now = between(0, 1) == 1;
  onScheduler([&] {
    const FullPool full(1, 1, queue);
    if (now) {
      RC_ASSERT(std::ssize(full.pool->shutdownNow()) == queue);
    } else {
      RC_ASSERT(full.pool->remove(full.pool->getQueuedTasks().back()));
      full.pool->shutdown();
      full.tasks.finishAll();
    }
    settle();
    RC_ASSERT(full.pool->isTerminated());
    RC_ASSERT(full.pool->getCompletedTaskCount() == (now ? 1 : queue));
  });
}

}  // namespace
#endif

}  // namespace properties
