package poolbook.races;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import poolbook.server.Await;

/** Calls `execute` on a thread of its own, so that the test can go on while that call is paused. */
public final class Submitter {
  private final CompletableFuture<Boolean> accepted;

  public Submitter(Executor pool, Runnable task) {
    accepted = CompletableFuture.supplyAsync(
        () -> execute(pool, task), body -> new Threads().newThread(body).start());
  }

  /** Waits for the call to end. */
  public boolean wasAccepted() {
    Await.until("execute returns", accepted::isDone);
    return accepted.join();
  }

  private static boolean execute(Executor pool, Runnable task) {
    try {
      pool.execute(task);
      return true;
    } catch (RejectedExecutionException refused) {
      return false;
    }
  }
}
