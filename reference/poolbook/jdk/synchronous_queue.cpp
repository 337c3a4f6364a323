#include "poolbook/jdk/synchronous_queue.hpp"

#include <utility>

#include "poolbook/sync/thread.hpp"

namespace poolbook::jdk {

using sync::Deadline;
using sync::LockGuard;

bool SynchronousQueue::offer(const Task& task) {
  task.requireNonNull();
  Task held = task;
  return meetNow(held);
}

bool SynchronousQueue::offer(const Task& task, sync::Duration timeout) {
  task.requireNonNull();
  Task held = task;
  return meetBefore(held, Deadline::after(timeout));
}

void SynchronousQueue::put(const Task& task) {
  task.requireNonNull();
  Task held = task;
  meetBefore(held, Deadline::never());
}

Task SynchronousQueue::poll() {
  Task held;
  meetNow(held);
  return held;
}

Task SynchronousQueue::poll(sync::Duration timeout) {
  Task held;
  meetBefore(held, Deadline::after(timeout));
  return held;
}

Task SynchronousQueue::take() {
  Task held;
  meetBefore(held, Deadline::never());
  return held;
}

void SynchronousQueue::drainTo(std::vector<Task>& tasks) {
  while (Task task = poll()) {
    tasks.push_back(std::move(task));
  }
}

// Swaps with a waiter of the opposite kind, if there is one.
bool SynchronousQueue::meetWaiter(Task& held) {
  if (waiters_.empty() || static_cast<bool>(waiters_.front()->held) == static_cast<bool>(held)) {
    return false;
  }
  const auto chosen = fairness_ == sync::Fairness::Fair ? waiters_.begin() : waiters_.end() - 1;
  Waiter& partner = **chosen;
  waiters_.erase(chosen);
  std::swap(partner.held, held);
  partner.met = true;
  partner.partnerCame.signal();
  return true;
}

bool SynchronousQueue::meetNow(Task& held) {
  const LockGuard guard(lock_);
  return meetWaiter(held);
}

bool SynchronousQueue::meetBefore(Task& held, Deadline deadline) {
  const LockGuard guard(lock_);
  if (meetWaiter(held)) {
    return true;
  }
  Waiter self{held, sync::Condition(lock_)};
  waiters_.push_back(&self);
  try {
    self.partnerCame.awaitUntil(deadline);
  } catch (const InterruptedException&) {
    // Nobody met us: a waiter that was signalled never throws.
    std::erase(waiters_, &self);
    throw;
  }
  if (!self.met) {
    std::erase(waiters_, &self);
  }
  return self.met;
}

}  // namespace poolbook::jdk
