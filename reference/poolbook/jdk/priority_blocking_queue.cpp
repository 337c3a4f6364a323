#include "poolbook/jdk/priority_blocking_queue.hpp"

#include <algorithm>
#include <utility>

#include "poolbook/sync/thread.hpp"

namespace poolbook::jdk {

using sync::Deadline;
using sync::LockGuard;

namespace {

bool naturalOrder(const Task& first, const Task& second) {
  return first.as<ComparableRunnable>()->runsBefore(*second.as<ComparableRunnable>());
}

}  // namespace

PriorityBlockingQueue::PriorityBlockingQueue(const Comparator& runsBefore)
    : hasComparator_(runsBefore != nullptr), tasks_(hasComparator_ ? runsBefore : naturalOrder) {}

bool PriorityBlockingQueue::offer(const Task& task) {
  task.requireNonNull();
  if (!hasComparator_ && task.as<ComparableRunnable>() == nullptr) {
    throw ClassCastException(
        "a PriorityBlockingQueue without a comparator needs ComparableRunnable tasks");
  }
  const LockGuard guard(lock_);
  tasks_.insert(task);
  notEmpty_.signal();
  return true;
}

Task PriorityBlockingQueue::poll() {
  return extractBefore(Deadline::passed());
}

Task PriorityBlockingQueue::poll(sync::Duration timeout) {
  sync::Thread::throwIfInterrupted();
  return extractBefore(Deadline::after(timeout));
}

Task PriorityBlockingQueue::take() {
  sync::Thread::throwIfInterrupted();
  return extractBefore(Deadline::never());
}

Task PriorityBlockingQueue::extractBefore(Deadline deadline) {
  const LockGuard guard(lock_);
  while (tasks_.empty()) {
    if (deadline.hasPassed()) {
      return nullptr;
    }
    notEmpty_.awaitUntil(deadline);
  }
  return std::move(tasks_.extract(tasks_.begin()).value());
}

bool PriorityBlockingQueue::remove(const Task& task) {
  const LockGuard guard(lock_);
  const auto found = std::ranges::find(tasks_, task);  // By identity, not by priority.
  if (found == tasks_.end()) {
    return false;
  }
  tasks_.erase(found);
  return true;
}

void PriorityBlockingQueue::removeIf(const TaskFilter& unwanted) {
  const std::vector<Task> before = toArray();  // Keeps the removed tasks until after unlocking.
  const LockGuard guard(lock_);
  std::erase_if(tasks_, unwanted);
}

void PriorityBlockingQueue::drainTo(std::vector<Task>& tasks) {
  const LockGuard guard(lock_);
  tasks.insert(tasks.end(), tasks_.begin(), tasks_.end());
  tasks_.clear();
}

Task PriorityBlockingQueue::peek() const {
  const LockGuard guard(lock_);
  return tasks_.empty() ? nullptr : *tasks_.begin();
}

std::vector<Task> PriorityBlockingQueue::toArray() const {
  const LockGuard guard(lock_);
  return {tasks_.begin(), tasks_.end()};
}

int PriorityBlockingQueue::size() const {
  const LockGuard guard(lock_);
  return static_cast<int>(tasks_.size());
}

}  // namespace poolbook::jdk
