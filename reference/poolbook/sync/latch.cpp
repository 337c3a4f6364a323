#include "poolbook/sync/latch.hpp"

#include <algorithm>

#include "poolbook/sync/thread.hpp"

namespace poolbook::sync {

CountDownLatch::CountDownLatch(int count) : count_(count) {
  if (count < 0) {
    throw IllegalArgumentException("a latch's count must be 0 or more");
  }
}

void CountDownLatch::countDown(Where where) {
  const LockGuard guard(lock_, where);
  if (count_ == 1) {
    opened_.signalAll(where);
  }
  count_ = std::max(count_ - 1, 0);
}

void CountDownLatch::await(Where where) {
  awaitUntil(Deadline::never(), where);
}

bool CountDownLatch::await(Duration timeout, Where where) {
  return awaitUntil(Deadline::after(timeout), where);
}

void CountDownLatch::awaitUninterruptibly(Where where) {
  const LockGuard guard(lock_, where);
  while (count_ > 0) {
    opened_.awaitUninterruptibly(where);
  }
}

int CountDownLatch::getCount(Where where) const {
  const LockGuard guard(lock_, where);
  return count_;
}

bool CountDownLatch::awaitUntil(Deadline deadline, Where where) {
  Thread::throwIfInterrupted(where);
  const LockGuard guard(lock_, where);
  while (count_ > 0 && !deadline.hasPassed()) {
    opened_.awaitUntil(deadline, where);
  }
  return count_ == 0;
}

}  // namespace poolbook::sync
