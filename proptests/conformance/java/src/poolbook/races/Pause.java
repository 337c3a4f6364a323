package poolbook.races;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import poolbook.server.Await;

/**
 * Holds up the first thread that comes by. An operating system may do that at any point, so what
 * a test shows with pauses alone can also happen without them.
 */
public final class Pause {
  private final AtomicBoolean reached = new AtomicBoolean();
  private final CompletableFuture<Void> resumed = new CompletableFuture<>();

  public void here() {
    if (reached.compareAndSet(false, true)) {
      resumed.join();  // Unlike a latch, this leaves an interrupt for the real code to find.
    }
  }

  public void awaitArrival() {
    Await.until("a thread reaches the pause", reached::get);
  }

  public void resume() {
    resumed.complete(null);
  }
}
