/// @file
/// One thread of a pool, and the lock that says whether it is busy.
#pragma once

#include <cstdint>
#include <utility>

#include "poolbook/jdk/task.hpp"
#include "poolbook/sync/atomic.hpp"
#include "poolbook/sync/thread.hpp"

namespace poolbook::jdk::detail {

// [worker-lock]
/// A worker holds its own lock while it runs a task. The lock guards no data. Its job is to let
/// other threads ask "is this worker idle?" and keep the answer true while they interrupt it.
///
/// It is not reentrant, on purpose. A task that calls `shutdown` or a setter on its own pool fails
/// to lock its own worker, and so is not interrupted as if it were idle.
class WorkerLock {
 public:
  enum class State : std::int8_t {
    Starting = -1,  ///< Not yet in its loop. It cannot be locked, so it cannot be interrupted.
    Idle = 0,
    Busy = 1,
  };

  /// Succeeds only on an idle worker. This is the pool's definition of idle.
  bool tryLock(sync::Where where = sync::Where::current()) {
    return state_.compareAndSet(State::Idle, State::Busy, where);
  }

  /// Only the worker calls this. Anyone else holds the lock just long enough to interrupt it.
  void lock(sync::Where where = sync::Where::current()) {
    while (!tryLock(where)) {
      sync::Thread::yield(where);
    }
  }

  /// Also ends the Starting state.
  void unlock(sync::Where where = sync::Where::current()) { state_.store(State::Idle, where); }

  [[nodiscard]] State state(sync::Where where = sync::Where::current()) const {
    return state_.load(where);
  }

 private:
  friend const char* toString(State state) {
    if (state == State::Starting) {
      return "starting";
    }
    return state == State::Idle ? "idle" : "busy";
  }

  sync::Atomic<State> state_{"worker lock", State::Starting};
};
// [/worker-lock]

/// No worker is marked as "core". The pool only ever looks at how many there are.
struct Worker {
  explicit Worker(Task task) : firstTask(std::move(task)) {}

  /// Run before anything in the queue. May be null.
  Task firstTask;
  /// Set before the worker joins the pool's set, and never changed.
  sync::ThreadPtr thread;
  /// Whether the worker ever joined the set.
  sync::Atomic<bool> admitted{"admitted", false};
  WorkerLock lock;
  sync::Atomic<std::int64_t> completedTasks{"completedTasks"};

  // [interrupt-if-idle]
  void interruptIfIdle() {
    if (!thread->isInterrupted() && lock.tryLock()) {
      thread->interrupt();
      lock.unlock();
    }
  }
  // [/interrupt-if-idle]

  /// A worker that is still starting is skipped: it will see STOP and interrupt itself.
  void interruptIfStarted() const {
    if (lock.state() != WorkerLock::State::Starting && !thread->isInterrupted()) {
      thread->interrupt();
    }
  }

  /// A worker that is still starting counts as active too.
  [[nodiscard]] bool isActive() const { return lock.state() != WorkerLock::State::Idle; }
};

// [busy]
/// Keeps a worker busy for one task. However that task ends, it counts as completed.
class Busy {
 public:
  explicit Busy(Worker& worker) : worker_(worker) { worker_.lock.lock(); }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;

  ~Busy() {
    worker_.completedTasks.addAndGet(1);
    worker_.lock.unlock();
  }

 private:
  Worker& worker_;
};
// [/busy]

}  // namespace poolbook::jdk::detail
