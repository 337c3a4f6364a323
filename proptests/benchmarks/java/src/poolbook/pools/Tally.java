package poolbook.pools;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/**
 * Counts finished tasks, as tally.hpp does. With one shared counter, the workers would fight over
 * its cache line, and we would time that. So each thread counts in a slot of its own.
 */
final class Tally {
  private static final int SLOTS = 64;
  private static final int LONGS_IN_SLOT = 16;  // Two cache lines.

  // Slot 0 stays empty: it shares a line with the array's length, which every access reads.
  private final AtomicLongArray counts = new AtomicLongArray((SLOTS + 1) * LONGS_IN_SLOT);

  void countOne() {
    // Cheaper than a ThreadLocal. The workers start together, so their ids are neighbours.
    int slot = 1 + (int) (Thread.currentThread().getId() & (SLOTS - 1));
    int index = slot * LONGS_IN_SLOT;
    counts.setRelease(index, counts.getPlain(index) + 1);
  }

  /** Parks between looks, because spinning would take a core from the workers. */
  void awaitTotal(long expected) {
    long start = System.nanoTime();
    while (total() < expected && System.nanoTime() - start < TimeUnit.MINUTES.toNanos(1)) {
      LockSupport.parkNanos(200_000);
    }
    requireTotal(total(), expected);
  }

  /** A pool that loses a task, or runs one twice, must not get a time. */
  static void requireTotal(long total, long expected) {
    if (total != expected) {
      throw new IllegalStateException("the tasks add up to " + total + ", not " + expected);
    }
  }

  private long total() {
    long sum = 0;
    for (int slot = 1; slot <= SLOTS; slot++) {
      sum += counts.getAcquire(slot * LONGS_IN_SLOT);
    }
    return sum;
  }
}
