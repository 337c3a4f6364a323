/// @file
/// A small ThreadPoolExecutor. Its fields and pool.cpp are given. You write the rest.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "poolbook/jdk/linked_blocking_queue.hpp"
#include "poolbook/sync/thread.hpp"

#include "ctl.hpp"
#include "kit/check.hpp"
#include "kit/pool.hpp"

namespace executor {

namespace sync = poolbook::sync;
using poolbook::jdk::RejectedExecutionException;
using poolbook::jdk::Task;
using sync::InterruptedException;
using sync::LockGuard;

struct Worker {
  /// Interrupts the thread, unless it is running a task.
  void interruptIfIdle();

  sync::ThreadPtr thread;
  sync::Atomic<bool> busy{"worker busy", true};
};

class Pool final : public kit::Pool {
 public:
  explicit Pool(const kit::Sizes& sizes);
  ~Pool() override;

  /// Stage 2. Starts a worker below core; else queues; else starts one below max; else rejects.
  /// A task that is accepted must run, whatever other threads do meanwhile.
  /// @throws RejectedExecutionException
  void execute(const Task& task) override;

  /// Stage 4. From now on tasks are rejected. Those that are queued still run.
  void shutdown() override;

  [[nodiscard]] bool isTerminated() const override;
  [[nodiscard]] int poolSize() const override;
  [[nodiscard]] int queueSize() const override { return queue_->size(); }
  void abandon() override { abandoned_.store(true, std::memory_order_relaxed); }

 private:
  /// Stage 2. Unless the count has reached `limit`: counts a worker in ctl_, makes it, puts it in
  /// workers_ and starts its thread. Returns whether it did. After shutdown it does so only with no
  /// first task, and only if the queue is not empty.
  bool addWorker(const Task& firstTask, int limit);

  /// Stage 3. Waits for a task. Returns null, having taken this worker out of the count, if the
  /// pool is shut down with nothing queued, or if it is above core and kit::kKeepAlive has passed.
  Task getTask();

  /// Stage 4. Sets ctl_ to Terminated if the pool is shut down, with no worker and nothing queued.
  /// It is called whenever that may have become true.
  void tryTerminate();

  /// Given. The worker's thread is not started, and will call runWorker.
  std::shared_ptr<Worker> newWorker(const Task& firstTask);
  void runWorker(Worker& worker, Task task);
  void processWorkerExit(const Worker& worker);

  const int core_;
  const int max_;
  const std::unique_ptr<poolbook::jdk::BlockingQueue> queue_;
  sync::Atomic<std::int32_t> ctl_;

  mutable sync::ReentrantLock mainLock_{"mainLock"};
  std::vector<std::shared_ptr<Worker>> workers_;  // Guarded by mainLock_.

  // With these, a check can clear the pool away before you have written shutdown. Ignore them.
  std::atomic<bool> abandoned_ = false;
  sync::ReentrantLock rosterLock_{"roster lock"};
  std::vector<std::shared_ptr<Worker>> roster_;
};

}  // namespace executor
