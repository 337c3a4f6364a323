#include "poolbook/jdk/rejection_policies.hpp"

#include "poolbook/jdk/thread_pool_executor.hpp"

namespace poolbook::jdk {

namespace {

/// Counts the retries on this thread's stack that made no room, for as long as it lives.
///
/// One such retry proves nothing, since a worker may have just emptied the queue. A long run of
/// them is the recursion that overflows Java's stack.
class FruitlessRetry {
 public:
  FruitlessRetry() {
    if (depth_ == kLimit) {
      throw RejectedExecutionException(
          "task rejected: DiscardOldestPolicy has no queued task to discard, as always happens "
          "with a hand-off queue (Java overflows its stack here); use another policy or queue");
    }
    ++depth_;
  }
  FruitlessRetry(const FruitlessRetry&) = delete;
  FruitlessRetry& operator=(const FruitlessRetry&) = delete;
  ~FruitlessRetry() { --depth_; }

 private:
  static constexpr int kLimit = 100;
  int& depth_ = sync::detail::context.fruitlessRetries;
};

}  // namespace

// [abort-and-caller-runs]
void AbortPolicy::operator()(const Task& /*task*/, ThreadPoolExecutor& pool) const {
  throw RejectedExecutionException("task rejected by " + pool.toString());
}

void CallerRunsPolicy::operator()(const Task& task, ThreadPoolExecutor& pool) const {
  if (!pool.isShutdown()) {
    task.run();
  }
}
// [/abort-and-caller-runs]

void DiscardOldestPolicy::operator()(const Task& task, ThreadPoolExecutor& pool) const {
  if (pool.isShutdown()) {
    return;
  }
  if (pool.getQueue().poll()) {
    pool.execute(task);
  } else {
    const FruitlessRetry retry;
    pool.execute(task);
  }
}

}  // namespace poolbook::jdk
