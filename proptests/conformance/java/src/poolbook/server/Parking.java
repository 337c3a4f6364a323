package poolbook.server;

import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.LockSupport;

/** What another thread is parked on, and whether that wait has a timeout. */
public record Parking(Object blocker, boolean timed) {
  /**
   * Null if the thread is sure to move on by itself: it is not parked, it has an interrupt still
   * to notice, or it only waits its turn for a lock.
   *
   * <p>A thread that has been woken looks parked until it gets a processor, so the caller must
   * also know that nobody has had a reason to wake it.
   */
  public static Parking of(Thread thread) {
    // The order matters. A thread is running when it clears its flag, so a park that is seen
    // after a clear flag is not the one that the interrupt ended.
    if (thread.isInterrupted()) {
      return null;
    }
    Thread.State state = thread.getState();
    Object blocker = LockSupport.getBlocker(thread);
    boolean timed = state == Thread.State.TIMED_WAITING;
    boolean parked = blocker != null && (timed || state == Thread.State.WAITING);
    boolean wantsLock = blocker instanceof AbstractOwnableSynchronizer;
    return parked && !wantsLock ? new Parking(blocker, timed) : null;
  }
}
