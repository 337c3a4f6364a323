package poolbook.races;

import java.util.concurrent.CompletableFuture;

/** A task that outlasts the test. */
public final class LongTask implements Runnable {
  private volatile boolean started;

  @Override
  public void run() {
    started = true;
    new CompletableFuture<Void>().join();
  }

  public boolean hasStarted() {
    return started;
  }
}
