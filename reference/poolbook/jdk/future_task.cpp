#include "poolbook/jdk/future_task.hpp"

#include <array>
#include <cstddef>
#include <utility>

namespace poolbook::jdk {

using sync::LockGuard;
using sync::Thread;

FutureTask::FutureTask(Task callable) : callable_(std::move(callable)) {
  callable_.requireNonNull();
}

void FutureTask::run() {
  // The same future can be queued twice. Claiming `runner` lets only one thread call it.
  if (isDone() || !runner_.compareAndSet(nullptr, &Thread::current())) {
    return;
  }
  try {
    callAndComplete();
  } catch (...) {  // From the `done` hook.
    stopBeingRunner();
    throw;
  }
  stopBeingRunner();
}

void FutureTask::callAndComplete() {
  Task callable;
  {
    const LockGuard guard(lock_);
    callable = callable_;
  }
  // Recheck: a `cancel(true)` just before we claimed `runner` found no thread to interrupt.
  if (isDone()) {
    return;
  }

  std::optional<ExecutionException> failure;
  try {
    callable.run();
  } catch (...) {
    failure.emplace(std::current_exception());
  }

  // This loses to a `cancel` made while the callable ran, and then the result is thrown away.
  if (state_.compareAndSet(State::New, State::Completing)) {
    failure_ = std::move(failure);
    state_.store(failure_ ? State::Exceptional : State::Normal);
    finishCompletion();
  }
}

void FutureTask::stopBeingRunner() {
  runner_.store(nullptr);
  // A canceller may have read `runner` and not yet interrupted it. Wait for that, or the interrupt
  // would land on whatever task this thread runs next.
  while (state_.load() == State::Interrupting) {
    Thread::yield();
  }
}

bool FutureTask::cancel(bool mayInterruptIfRunning) {
  const State next = mayInterruptIfRunning ? State::Interrupting : State::Cancelled;
  if (!state_.compareAndSet(State::New, next)) {
    return false;
  }
  if (mayInterruptIfRunning) {
    if (Thread* runner = runner_.load()) {
      runner->interrupt();
    }
    state_.store(State::Interrupted);
  }
  finishCompletion();
  return true;
}

void FutureTask::finishCompletion() {
  Task callable;  // Released on return, outside the lock: its destructor is the user's code.
  {
    const LockGuard guard(lock_);
    callable = std::exchange(callable_, nullptr);
    becameDone_.signalAll();
  }
  done();
}

void FutureTask::get(sync::Deadline deadline, sync::Where where) {
  const State state = awaitDone(deadline, where);
  if (state >= State::Cancelled) {
    throw CancellationException();
  }
  if (failure_) {
    throw ExecutionException(*failure_);
  }
}

FutureTask::State FutureTask::awaitDone(sync::Deadline deadline, sync::Where where) {
  if (!isDone()) {
    const LockGuard guard(lock_);
    while (!isDone()) {
      becameDone_.awaitUntil(deadline, where);
      if (deadline.hasPassed() && !isDone()) {
        throw TimeoutException();
      }
    }
  }
  // `isDone` is already true while Completing, so neither a timeout nor an interrupt may end this.
  State state = state_.load();
  while (state == State::Completing) {
    Thread::yield();
    state = state_.load();
  }
  return state;
}

const char* toString(FutureTask::State state) {
  static constexpr std::array kNames = {"NEW",       "COMPLETING",   "NORMAL",     "EXCEPTIONAL",
                                        "CANCELLED", "INTERRUPTING", "INTERRUPTED"};
  return kNames.at(static_cast<std::size_t>(state));
}

}  // namespace poolbook::jdk
