// A small pool that grows before it queues. README.md says what it promises.

#include <algorithm>
#include <deque>
#include <string>
#include <vector>

#include "poolbook/sync/thread.hpp"

#include "scenario.hpp"

namespace race {

namespace {

using poolbook::jdk::RejectedExecutionException;
using poolbook::jdk::Task;
using poolbook::sync::Deadline;
using poolbook::sync::LockGuard;

class SmallPool final : public kit::Pool {
 public:
  explicit SmallPool(const kit::Sizes& sizes) : max_(sizes.max), capacity_(sizes.queue) {}

  ~SmallPool() override {
    shutdown();
    for (const auto& thread : threads_) {
      thread->joinUninterruptibly();
    }
  }

  void execute(const Task& task) override {
#if BUG == 1
    requireRunning();
    const LockGuard guard(lock_);
    if (!giveToIdleWorker(task) && !giveToNewWorker(task)) {
      requireRoom();
      tasks_.push_back(task);
    }
#elif BUG == 2
    const bool canGrow = poolSize() < max_;
    const LockGuard guard(lock_);
    requireRunning();
    if (giveToIdleWorker(task)) {
      return;
    }
    if (canGrow) {
      startWorker(task);
    } else if (!giveToNewWorker(task)) {
      requireRoom();
      tasks_.push_back(task);
    }
#elif BUG == 3
    {
      const LockGuard guard(lock_);
      requireRunning();
      if (giveToIdleWorker(task) || giveToNewWorker(task)) {
        return;
      }
      requireRoom();
    }
    const LockGuard guard(lock_);
    tasks_.push_back(task);
#else
    const LockGuard guard(lock_);
    requireRunning();
    if (!giveToIdleWorker(task) && !giveToNewWorker(task)) {
      requireRoom();
      tasks_.push_back(task);
    }
#endif
  }

  void shutdown() override {
    const LockGuard guard(lock_);
    shutDown_ = true;
    changed_.signalAll();
  }

  [[nodiscard]] bool isTerminated() const override {
    const LockGuard guard(lock_);
    return shutDown_ && workers_ == 0;
  }

  [[nodiscard]] int poolSize() const override {
    const LockGuard guard(lock_);
    return workers_;
  }

  /// A task that an idle worker is about to take does not count as waiting.
  [[nodiscard]] int queueSize() const override {
    const LockGuard guard(lock_);
    return std::max(0, static_cast<int>(tasks_.size()) - idle_);
  }

 private:
  void requireRunning() const {
    const LockGuard guard(lock_);
    if (shutDown_) {
      throw RejectedExecutionException("the pool is shut down");
    }
  }

  void requireRoom() const {
    if (queueSize() >= capacity_) {
      throw RejectedExecutionException("the queue is full");
    }
  }

  // The next three need the lock held.

  bool giveToIdleWorker(const Task& task) {
#if BUG == 4
    if (idle_ == 0) {
#else
    if (idle_ <= std::ssize(tasks_)) {
#endif
      return false;
    }
    tasks_.push_back(task);
    changed_.signal();
    return true;
  }

  bool giveToNewWorker(const Task& task) {
    if (workers_ >= max_) {
      return false;
    }
    startWorker(task);
    return true;
  }

  void startWorker(const Task& firstTask) {
    ++workers_;
    const std::string name = "worker-" + std::to_string(threads_.size() + 1);
    threads_.push_back(poolbook::sync::startThread(name, [this, firstTask] { work(firstTask); }));
  }

  void work(Task task) {
    for (; task; task = nextTask()) {
      task.run();
    }
#if BUG == 5
    const LockGuard guard(lock_);
    --workers_;
#endif
  }

  /// Returns null when the worker is to leave.
  Task nextTask() {
    const Deadline deadline = Deadline::after(kit::kKeepAlive);
#if BUG == 6
    {
      const LockGuard guard(lock_);
      if (!tasks_.empty()) {
        return takeFirst();
      }
    }
    const LockGuard guard(lock_);
    ++idle_;
    while (!shutDown_ && !deadline.hasPassed()) {
      changed_.awaitUntil(deadline);
      if (!tasks_.empty()) {
        break;
      }
    }
#else
    const LockGuard guard(lock_);
    ++idle_;
    while (tasks_.empty() && !shutDown_ && !deadline.hasPassed()) {
      changed_.awaitUntil(deadline);
    }
#endif
    --idle_;
    if (!tasks_.empty()) {
      return takeFirst();
    }
#if BUG != 5
    --workers_;
#endif
    return nullptr;
  }

  Task takeFirst() {
    Task task = tasks_.front();
    tasks_.pop_front();
    return task;
  }

  const int max_;
  const int capacity_;

  mutable poolbook::sync::ReentrantLock lock_{"pool lock"};  // Guards all that follows.
  poolbook::sync::Condition changed_{lock_};
  std::deque<Task> tasks_;
  std::vector<poolbook::sync::ThreadPtr> threads_;
  int workers_ = 0;
  int idle_ = 0;
  bool shutDown_ = false;
};

}  // namespace

std::unique_ptr<kit::Pool> makePool(const kit::Sizes& sizes) {
  return std::make_unique<SmallPool>(sizes);
}

}  // namespace race
