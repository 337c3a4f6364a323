/// @file
/// The queue behind most pools, and the one that Tomcat and Dubbo extend.
#pragma once

#include <vector>

#include "poolbook/jdk/blocking_queue.hpp"
#include "poolbook/sync/atomic.hpp"
#include "poolbook/sync/condition.hpp"
#include "poolbook/sync/lock.hpp"

namespace poolbook::jdk {

/// A FIFO queue with one lock for each end, so that submitters and workers rarely meet.
///
/// `take` and the timed calls throw InterruptedException when the flag is set on entry, even if
/// they would not have had to wait. Waiting takers are woken oldest first.
///
/// @threads Safe. @java `LinkedBlockingQueue<Runnable>`
class LinkedBlockingQueue : public BlockingQueue {
 public:
  /// An empty queue.
  /// @param capacity How many tasks fit.
  /// @throws IllegalArgumentException unless that is positive.
  /// @java `new LinkedBlockingQueue`
  explicit LinkedBlockingQueue(int capacity = kUnbounded);
  LinkedBlockingQueue(const LinkedBlockingQueue&) = delete;
  LinkedBlockingQueue& operator=(const LinkedBlockingQueue&) = delete;
  ~LinkedBlockingQueue() override;

  bool offer(const Task& task) override;
  bool offer(const Task& task, sync::Duration timeout) override;
  void put(const Task& task) override;
  Task poll() override;
  Task poll(sync::Duration timeout) override;
  Task take() override;
  bool remove(const Task& task) override;
  void removeIf(const TaskFilter& unwanted) override;
  using BlockingQueue::drainTo;
  void drainTo(std::vector<Task>& tasks) override;
  [[nodiscard]] Task peek() const override;
  [[nodiscard]] std::vector<Task> toArray() const override;
  [[nodiscard]] int size() const override;
  [[nodiscard]] int remainingCapacity() const override;

 private:
  struct Node;

  void enqueue(const Task& task);
  Task dequeue();
  bool insertBefore(const Task& task, sync::Deadline deadline);
  Task extractBefore(sync::Deadline deadline);
  void signalNotEmpty();
  void signalNotFull();

  const int capacity_;

  // The two ends share only this. A putter stores its task and then raises the count; a taker reads
  // the count and then the task. That order makes the task safe to read.
  alignas(sync::kCacheLine) sync::Atomic<int> count_{"queue size"};

  // The head holds no task, so that the two ends never need the same pointer.
  alignas(sync::kCacheLine) Node* head_;
  mutable sync::ReentrantLock takeLock_{"takeLock"};
  sync::Condition notEmpty_{takeLock_};

  alignas(sync::kCacheLine) Node* last_;
  // A function that needs both locks takes this one first.
  mutable sync::ReentrantLock putLock_{"putLock"};
  sync::Condition notFull_{putLock_};
};

}  // namespace poolbook::jdk
