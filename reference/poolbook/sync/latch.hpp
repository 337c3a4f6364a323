/// @file
/// Java's `CountDownLatch`: the gate that tests use in place of a sleep.
#pragma once

#include "poolbook/sync/clock.hpp"
#include "poolbook/sync/condition.hpp"
#include "poolbook/sync/lock.hpp"

namespace poolbook::sync {

/// A gate that opens for good when its count reaches zero.
/// @threads Safe. @java `CountDownLatch`
class CountDownLatch {
 public:
  /// The gate opens after `count` calls of countDown.
  /// @throws IllegalArgumentException if `count` is negative.
  explicit CountDownLatch(int count = 1);

  /// Lowers the count, unless it is zero already.
  void countDown(Where where = Where::current());

  /// Waits for the gate to open.
  /// @throws InterruptedException if the flag is set, even when the gate is open.
  void await(Where where = Where::current());

  /// Like `await()`, but returns false if the timeout comes first.
  [[nodiscard]] bool await(Duration timeout, Where where = Where::current());

  /// Waits for the gate to open, leaving the interrupt flag as it is.
  void awaitUninterruptibly(Where where = Where::current());

  /// How many more calls of countDown it takes to open the gate.
  [[nodiscard]] int getCount(Where where = Where::current()) const;

 private:
  bool awaitUntil(Deadline deadline, Where where);

  mutable ReentrantLock lock_{"latch"};
  Condition opened_{lock_};
  int count_ POOLBOOK_GUARDED_BY(lock_);
};

}  // namespace poolbook::sync
