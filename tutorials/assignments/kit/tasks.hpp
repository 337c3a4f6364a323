/// @file
/// Numbered tasks that end only when they are told to.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <stdexcept>
#include <vector>

#include "poolbook/jdk/task.hpp"
#include "poolbook/scheduler/explore.hpp"
#include "poolbook/sync/latch.hpp"
#include "poolbook/sync/thread.hpp"

namespace kit {

/// What a task throws when it is told to fail.
class TaskFailure : public std::runtime_error {
 public:
  TaskFailure() : std::runtime_error("the task was told to fail") {}
};

/// Tasks are numbered from 1 to kMost. Declare this *after* the pool: its destructor ends every
/// task, and a pool's destructor waits for that.
class Tasks {
 public:
  static constexpr int kMost = 24;

  Tasks() = default;
  Tasks(const Tasks&) = delete;
  Tasks& operator=(const Tasks&) = delete;
  ~Tasks() {  // NOLINT(bugprone-exception-escape): only outside a search.
    poolbook::scheduler::unexplored([this] { finishAll(); });
  }

  /// A task that blocks until it is finished, failed or interrupted.
  [[nodiscard]] poolbook::jdk::Task make(int task) const {
    return [keptAlive = slots_, &slot = slotOf(task)] { slot.run(); };
  }

  /// Lets the task return, now or as soon as it starts.
  void finish(int task) const { slotOf(task).gate.countDown(); }

  /// Makes the task throw.
  void fail(int task) const {
    slotOf(task).throws = true;
    finish(task);
  }

  void finishAll() const {
    for (int task = 1; task <= kMost; ++task) {
      finish(task);
    }
  }

  /// How many times the task has been started.
  [[nodiscard]] int starts(int task) const { return slotOf(task).starts.load(kOrdersNothing); }

  /// The tasks that have started and not ended, ascending.
  [[nodiscard]] std::vector<int> running() const {
    std::vector<int> tasks;
    for (int task = 1; task <= kMost; ++task) {
      if (starts(task) > slotOf(task).ends.load(kOrdersNothing)) {
        tasks.push_back(task);
      }
    }
    return tasks;
  }

 private:
  // So that counting hides no data race from ThreadSanitizer.
  static constexpr auto kOrdersNothing = std::memory_order_relaxed;

  struct Slot {
    void run() {
      starts.fetch_add(1, kOrdersNothing);
      try {
        gate.await();
      } catch (const poolbook::sync::InterruptedException&) {
        ends.fetch_add(1, kOrdersNothing);
        return;
      }
      ends.fetch_add(1, kOrdersNothing);
      if (throws) {
        poolbook::sync::Thread::current().setUncaughtExceptionHandler([](auto&, const auto&) {});
        throw TaskFailure();
      }
    }

    poolbook::sync::CountDownLatch gate;
    bool throws = false;  // Written before the gate opens.
    std::atomic<int> starts = 0;
    std::atomic<int> ends = 0;
  };

  [[nodiscard]] Slot& slotOf(int task) const {
    return slots_->at(static_cast<std::size_t>(task - 1));
  }

  std::shared_ptr<std::array<Slot, kMost>> slots_ = std::make_shared<std::array<Slot, kMost>>();
};

}  // namespace kit
