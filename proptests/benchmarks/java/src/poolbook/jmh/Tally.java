package poolbook.jmh;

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
    while (total() < expected) {
      LockSupport.parkNanos(200_000);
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
