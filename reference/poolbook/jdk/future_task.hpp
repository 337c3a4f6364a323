/// @file
/// A task that can be waited for and cancelled.
#pragma once

#include <cstdint>
#include <optional>

#include "poolbook/jdk/exceptions.hpp"
#include "poolbook/jdk/task.hpp"
#include "poolbook/sync/thread.hpp"

namespace poolbook::jdk {

/// Java's `FutureTask`, without the value: Future adds that. Any thread may call any function.
///
///     New -> Completing -> Normal          the callable returned
///     New -> Completing -> Exceptional     the callable threw
///     New -> Cancelled                     cancel(false)
///     New -> Interrupting -> Interrupted   cancel(true)
///
/// There is no state for "running". A running task is still New, which is why it can be cancelled.
class FutureTask : public Runnable {
 public:
  enum class State : std::uint8_t {
    New,
    Completing,
    Normal,
    Exceptional,
    Cancelled,
    Interrupting,
    Interrupted,
  };

  /// @throws NullPointerException if `callable` is null.
  explicit FutureTask(Task callable);

  /// Runs the callable, unless it has been run or cancelled. What the callable throws is kept for
  /// `get`, so it never ends a worker.
  void run() override;

  /// Makes the future cancelled, unless it is done, and says whether it did. It does not take the
  /// task out of a queue; ThreadPoolExecutor::purge does that.
  bool cancel(bool mayInterruptIfRunning);

  /// Waits until the future is done, and returns only if the callable returned. A future that is
  /// already done answers even when the caller's interrupt flag is set.
  /// @throws ExecutionException, CancellationException, InterruptedException
  /// @throws TimeoutException if the deadline comes first.
  void get(sync::Deadline deadline = sync::Deadline::never(),
           sync::Where where = sync::Where::current());

  [[nodiscard]] State getState() const { return state_.load(); }
  [[nodiscard]] bool isDone() const { return getState() != State::New; }
  [[nodiscard]] bool isCancelled() const { return getState() >= State::Cancelled; }

 protected:
  /// Called once, on the thread that completed or cancelled the future, after waiters are woken.
  virtual void done() {}

 private:
  void callAndComplete();
  void stopBeingRunner();
  void finishCompletion();
  State awaitDone(sync::Deadline deadline, sync::Where where);

  sync::Atomic<State> state_{"future state", State::New};
  sync::Atomic<sync::Thread*> runner_{"runner", nullptr};

  // Written while the state is Completing, and read only once it is Exceptional.
  std::optional<ExecutionException> failure_;

  sync::ReentrantLock lock_{"future lock"};
  sync::Condition becameDone_{lock_};
  Task callable_ POOLBOOK_GUARDED_BY(lock_);
};

/// Java's name for the state, such as `"NEW"`.
const char* toString(FutureTask::State state);

}  // namespace poolbook::jdk
