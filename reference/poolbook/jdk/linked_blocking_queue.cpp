#include "poolbook/jdk/linked_blocking_queue.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>

#include "poolbook/jdk/detail/block_allocator.hpp"
#include "poolbook/sync/thread.hpp"

namespace poolbook::jdk {

using sync::Deadline;
using sync::LockGuard;
using sync::Thread;

struct LinkedBlockingQueue::Node {
  Task task;
  Node* next = nullptr;

  static void* operator new(std::size_t size) { return detail::takePiece(size); }
  static void operator delete(void* node) { detail::returnPiece(node, sizeof(Node)); }
};

LinkedBlockingQueue::LinkedBlockingQueue(int capacity)
    : capacity_(detail::requirePositiveCapacity(capacity)), head_(new Node), last_(head_) {}

// A loop, because a chain of unique_ptrs would recurse once for every node.
LinkedBlockingQueue::~LinkedBlockingQueue() {
  while (head_ != nullptr) {
    delete std::exchange(head_, head_->next);
  }
}

// The caller holds putLock_.
void LinkedBlockingQueue::enqueue(const Task& task) {
  last_->next = new Node{task};
  last_ = last_->next;
}

// The caller holds takeLock_. The first task's node becomes the new head.
Task LinkedBlockingQueue::dequeue() {
  delete std::exchange(head_, head_->next);
  return std::exchange(head_->task, nullptr);
}

bool LinkedBlockingQueue::offer(const Task& task) {
  task.requireNonNull();
  return count_.load() < capacity_ && insertBefore(task, Deadline::passed());
}

bool LinkedBlockingQueue::offer(const Task& task, sync::Duration timeout) {
  task.requireNonNull();
  Thread::throwIfInterrupted();
  return insertBefore(task, Deadline::after(timeout));
}

void LinkedBlockingQueue::put(const Task& task) {
  task.requireNonNull();
  Thread::throwIfInterrupted();
  insertBefore(task, Deadline::never());
}

Task LinkedBlockingQueue::poll() {
  return isEmpty() ? nullptr : extractBefore(Deadline::passed());
}

Task LinkedBlockingQueue::poll(sync::Duration timeout) {
  Thread::throwIfInterrupted();
  return extractBefore(Deadline::after(timeout));
}

Task LinkedBlockingQueue::take() {
  Thread::throwIfInterrupted();
  return extractBefore(Deadline::never());
}

bool LinkedBlockingQueue::insertBefore(const Task& task, Deadline deadline) {
  int newCount = 0;
  {
    const LockGuard guard(putLock_);
    while (count_.load() == capacity_) {
      if (deadline.hasPassed()) {
        return false;
      }
      notFull_.awaitUntil(deadline);
    }
    enqueue(task);
    newCount = count_.addAndGet(1);
    if (newCount < capacity_) {
      notFull_.signal();
    }
  }
  // Waking a taker costs the other lock, so do it only for the first task. That taker wakes the
  // next one if it leaves tasks behind, and putters wake each other in the same way.
  if (newCount == 1) {
    signalNotEmpty();
  }
  return true;
}

Task LinkedBlockingQueue::extractBefore(Deadline deadline) {
  Task task;
  int newCount = 0;
  {
    const LockGuard guard(takeLock_);
    while (count_.load() == 0) {
      if (deadline.hasPassed()) {
        return nullptr;
      }
      notEmpty_.awaitUntil(deadline);
    }
    task = dequeue();
    newCount = count_.addAndGet(-1);
    if (newCount > 0) {
      notEmpty_.signal();
    }
  }
  if (newCount == capacity_ - 1) {
    signalNotFull();
  }
  return task;
}

void LinkedBlockingQueue::signalNotEmpty() {
  const LockGuard guard(takeLock_);
  notEmpty_.signal();
}

void LinkedBlockingQueue::signalNotFull() {
  const LockGuard guard(putLock_);
  notFull_.signal();
}

bool LinkedBlockingQueue::remove(const Task& task) {
  const LockGuard putGuard(putLock_);
  const LockGuard takeGuard(takeLock_);
  const int count = count_.load();
  Node* before = head_;
  int ahead = 0;
  for (; ahead < count && before->next->task != task; ++ahead) {
    before = before->next;
  }
  if (ahead == count) {
    return false;
  }
  if (before->next == last_) {
    last_ = before;
  }
  delete std::exchange(before->next, before->next->next);
  count_.addAndGet(-1);
  notFull_.signal();
  return true;
}

void LinkedBlockingQueue::removeIf(const TaskFilter& unwanted) {
  std::vector<Task> all;  // Destroyed after unlocking: a task's destructor is the user's code.
  const LockGuard putGuard(putLock_);
  const LockGuard takeGuard(takeLock_);
  all = toArray();
  std::vector<Task> kept;
  std::ranges::remove_copy_if(all, std::back_inserter(kept), unwanted);
  for (std::size_t i = 0; i < all.size(); ++i) {
    dequeue();
  }
  for (const Task& task : kept) {
    enqueue(task);
  }
  count_.store(static_cast<int>(kept.size()));
  notFull_.signal();  // That putter wakes the next, if there is still room.
}

void LinkedBlockingQueue::drainTo(std::vector<Task>& tasks) {
  {
    const LockGuard guard(takeLock_);
    const int count = count_.load();
    tasks.reserve(tasks.size() + static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) {
      tasks.push_back(dequeue());
    }
    // A task put meanwhile did not look like the first, so its putter woke nobody.
    if (count_.addAndGet(-count) > 0) {
      notEmpty_.signal();
    }
  }
  signalNotFull();
}

Task LinkedBlockingQueue::peek() const {
  const LockGuard guard(takeLock_);
  return isEmpty() ? nullptr : head_->next->task;
}

std::vector<Task> LinkedBlockingQueue::toArray() const {
  const LockGuard putGuard(putLock_);
  const LockGuard takeGuard(takeLock_);
  std::vector<Task> tasks;
  tasks.reserve(static_cast<std::size_t>(count_.load()));
  for (const Node* node = head_->next; node != nullptr; node = node->next) {
    tasks.push_back(node->task);
  }
  return tasks;
}

int LinkedBlockingQueue::size() const {
  return count_.load();
}

int LinkedBlockingQueue::remainingCapacity() const {
  return capacity_ - count_.load();
}

}  // namespace poolbook::jdk
