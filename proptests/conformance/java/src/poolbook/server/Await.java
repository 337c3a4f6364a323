package poolbook.server;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for something that nobody announces, such as another thread having parked. */
public final class Await {
  /** Only turns a hang into a message. No result depends on it. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Leaves the processor to the threads that we are waiting for. */
  private static final long NANOS_BETWEEN_LOOKS = 10_000;

  private Await() {}

  public static void until(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IllegalStateException("gave up waiting until " + what);
      }
      LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
    }
  }
}
