#include "poolbook/jdk/array_blocking_queue.hpp"

#include <utility>

#include "poolbook/sync/thread.hpp"

namespace poolbook::jdk {

using sync::Deadline;
using sync::LockGuard;
using sync::Thread;

ArrayBlockingQueue::ArrayBlockingQueue(int capacity, sync::Fairness fairness)
    : capacity_(detail::requirePositiveCapacity(capacity)),
      lock_("queue lock", fairness),
      ring_(static_cast<std::size_t>(capacity)) {}

bool ArrayBlockingQueue::offer(const Task& task) {
  task.requireNonNull();
  return insertBefore(task, Deadline::passed());
}

bool ArrayBlockingQueue::offer(const Task& task, sync::Duration timeout) {
  task.requireNonNull();
  Thread::throwIfInterrupted();
  return insertBefore(task, Deadline::after(timeout));
}

void ArrayBlockingQueue::put(const Task& task) {
  task.requireNonNull();
  Thread::throwIfInterrupted();
  insertBefore(task, Deadline::never());
}

Task ArrayBlockingQueue::poll() {
  return extractBefore(Deadline::passed());
}

Task ArrayBlockingQueue::poll(sync::Duration timeout) {
  Thread::throwIfInterrupted();
  return extractBefore(Deadline::after(timeout));
}

Task ArrayBlockingQueue::take() {
  Thread::throwIfInterrupted();
  return extractBefore(Deadline::never());
}

bool ArrayBlockingQueue::insertBefore(const Task& task, Deadline deadline) {
  const LockGuard guard(lock_);
  while (count_ == capacity_) {
    if (deadline.hasPassed()) {
      return false;
    }
    notFull_.awaitUntil(deadline);
  }
  ring_[slotOf(count_)] = task;
  ++count_;
  notEmpty_.signal();
  return true;
}

Task ArrayBlockingQueue::extractBefore(Deadline deadline) {
  const LockGuard guard(lock_);
  while (count_ == 0) {
    if (deadline.hasPassed()) {
      return nullptr;
    }
    notEmpty_.awaitUntil(deadline);
  }
  Task task = std::exchange(ring_[headSlot_], nullptr);
  headSlot_ = slotOf(1);
  --count_;
  notFull_.signal();
  return task;
}

// Where the task that is `position` places behind the head is kept.
std::size_t ArrayBlockingQueue::slotOf(int position) const {
  return (headSlot_ + static_cast<std::size_t>(position)) % ring_.size();
}

bool ArrayBlockingQueue::remove(const Task& task) {
  const LockGuard guard(lock_);
  int position = 0;
  while (position < count_ && ring_[slotOf(position)] != task) {
    ++position;
  }
  if (position == count_) {
    return false;
  }
  // Close the gap from the head's side.
  for (; position > 0; --position) {
    std::swap(ring_[slotOf(position)], ring_[slotOf(position - 1)]);
  }
  extractBefore(Deadline::passed());
  return true;
}

void ArrayBlockingQueue::removeIf(const TaskFilter& unwanted) {
  std::vector<Task> removed;  // Destroyed after unlocking: a task's destructor is the user's code.
  const LockGuard guard(lock_);
  int kept = 0;
  for (int position = 0; position < count_; ++position) {
    Task task = std::exchange(ring_[slotOf(position)], nullptr);
    if (unwanted(task)) {
      removed.push_back(std::move(task));
      notFull_.signal();
    } else {
      ring_[slotOf(kept++)] = std::move(task);
    }
  }
  count_ = kept;
}

void ArrayBlockingQueue::drainTo(std::vector<Task>& tasks) {
  const LockGuard guard(lock_);
  while (count_ > 0) {
    tasks.push_back(extractBefore(Deadline::passed()));
  }
}

Task ArrayBlockingQueue::peek() const {
  const LockGuard guard(lock_);
  return ring_[headSlot_];
}

std::vector<Task> ArrayBlockingQueue::toArray() const {
  const LockGuard guard(lock_);
  std::vector<Task> tasks;
  tasks.reserve(static_cast<std::size_t>(count_));
  for (int position = 0; position < count_; ++position) {
    tasks.push_back(ring_[slotOf(position)]);
  }
  return tasks;
}

int ArrayBlockingQueue::size() const {
  const LockGuard guard(lock_);
  return count_;
}

int ArrayBlockingQueue::remainingCapacity() const {
  return capacity_ - size();
}

}  // namespace poolbook::jdk
