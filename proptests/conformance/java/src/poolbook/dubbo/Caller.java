package poolbook.dubbo;

import java.util.concurrent.locks.LockSupport;
import org.apache.dubbo.common.threadpool.ThreadlessExecutor;
import poolbook.server.Await;
import poolbook.server.Parking;

/** A thread that makes one call to `waitAndDrain`. So once settled, it is blocked or has ended. */
final class Caller {
  static final String THREAD_NAME = "caller";

  private final ThreadlessExecutor executor;
  private final Thread thread;

  Caller(DubboVersion version, ThreadlessExecutor executor) {
    this.executor = executor;
    thread = new Thread(() -> waitOnce(version, executor), THREAD_NAME);
    thread.start();
    settle();
  }

  boolean isBlocked() {
    return thread.isAlive();
  }

  void settle() {
    Await.until("the caller settles", () -> !thread.isAlive() || hasNoReasonToWake());
  }

  void interrupt() {
    thread.interrupt();
    settle();
  }

  /** A park may always return for no reason, so this does nothing that the JVM might not. */
  void wakeSpuriously() {
    LockSupport.unpark(thread);
  }

  private boolean hasNoReasonToWake() {
    // The queue comes first: a caller that has taken a task from it no longer looks parked.
    return Internals.queueOf(executor).isEmpty()
        && !executor.isShutdown()
        && Parking.of(thread) != null;
  }

  private static void waitOnce(DubboVersion version, ThreadlessExecutor executor) {
    try {
      version.waitAndDrain(executor);
    } catch (InterruptedException asked) {
      Thread.currentThread().interrupt();
    }
  }
}
