// A queue that says no, and the executor that goes with it. README.md has your rule.

#include "eager.hpp"

#include <memory>

namespace eager {

#ifdef STARTER
// Derive a queue from jdk::LinkedBlockingQueue and an executor from jdk::ThreadPoolExecutor here.

jdk::Pool<jdk::ThreadPoolExecutor> makeEagerPool(const kit::Sizes& sizes) {
  throw kit::NotWritten("makeEagerPool");
}
#else
namespace {

// `classroom solution` puts the student's own numbers here.
constexpr int kKnee = 3;
constexpr int kEarly = 0;
constexpr int kLate = 2;

class EagerQueue final : public jdk::LinkedBlockingQueue {
 public:
  using LinkedBlockingQueue::LinkedBlockingQueue;
  using LinkedBlockingQueue::offer;

  bool offer(const jdk::Task& task) override {
    const int threads = pool->getPoolSize();
    const int slack = threads < kKnee ? kEarly : kLate;
    if (threads < pool->getMaximumPoolSize() && unfinished.load() > threads + slack) {
      return false;
    }
    return force(task);
  }

  bool force(const jdk::Task& task) { return LinkedBlockingQueue::offer(task); }

  const jdk::ThreadPoolExecutor* pool = nullptr;  // Set before the pool has any thread.
  sync::Atomic<int> unfinished{"unfinished"};
};

class EagerExecutor final : public jdk::ThreadPoolExecutor {
 public:
  explicit EagerExecutor(const kit::Sizes& sizes)
      : ThreadPoolExecutor({.corePoolSize = sizes.core,
                            .maximumPoolSize = sizes.max,
                            .keepAliveTime = kit::kKeepAlive,
                            .workQueue = std::make_shared<EagerQueue>(sizes.queue)}),
        queue_(dynamic_cast<EagerQueue&>(getQueue())) {
    queue_.pool = this;
  }

  void execute(const jdk::Task& task) override {
    queue_.unfinished.addAndGet(1);
    try {
      ThreadPoolExecutor::execute(task);
    } catch (const jdk::RejectedExecutionException&) {
      // Race: the queue said no so that the pool would grow, and another task took the last slot.
      if (isShutdown() || !queue_.force(task)) {
        queue_.unfinished.addAndGet(-1);
        throw;
      }
    }
  }

 private:
  void afterExecute(const jdk::Task& /*task*/, const std::exception_ptr& /*thrown*/) override {
    queue_.unfinished.addAndGet(-1);
  }

  EagerQueue& queue_;
};

}  // namespace

jdk::Pool<jdk::ThreadPoolExecutor> makeEagerPool(const kit::Sizes& sizes) {
  return jdk::makePool<EagerExecutor>(sizes);
}
#endif

}  // namespace eager
