package poolbook.races;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import poolbook.server.Await;

/** A thread factory that remembers its threads. They are daemons, as a race leaves pools stuck. */
public final class Threads implements ThreadFactory {
  private final List<Thread> made = new CopyOnWriteArrayList<>();
  private final Runnable beforeEach;

  public Threads() {
    this(() -> {});
  }

  /** A pool calls its factory after it reserves a slot, and before it has a worker to show. */
  public Threads(Runnable beforeEach) {
    this.beforeEach = beforeEach;
  }

  @Override
  public Thread newThread(Runnable body) {
    beforeEach.run();
    Thread thread = new Thread(body);
    thread.setDaemon(true);
    made.add(thread);
    return thread;
  }

  /** Threads are numbered from 1, in the order in which they were made. */
  public void awaitExitOf(int number) {
    Await.until("worker " + number + " exits",
        () -> made.get(number - 1).getState() == Thread.State.TERMINATED);
  }
}
