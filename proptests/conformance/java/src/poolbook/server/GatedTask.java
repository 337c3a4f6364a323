package poolbook.server;

import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** A task that blocks until it is told to end, or is interrupted. */
public final class GatedTask implements Runnable {
  /** How a task leaves `run`. */
  enum Ending { RETURN, THROW }

  private final long id;
  private final Set<Long> running;
  private final Thread submitter = Thread.currentThread();
  private volatile Thread runner;
  private volatile Ending ending;
  private boolean refused;  // Only the submitter touches this.

  /** The task keeps its id in `running` for as long as a worker is inside it. */
  GatedTask(long id, Set<Long> running) {
    this.id = id;
    this.running = running;
  }

  @Override
  public void run() {
    Thread self = Thread.currentThread();
    runner = self;
    if (self == submitter) {
      return;
    }
    running.add(id);
    // A latch would do, but parking on `this` lets Workers see which task a thread is in.
    while (ending == null && !self.isInterrupted()) {
      LockSupport.park(this);
    }
    running.remove(id);
    if (ending == Ending.THROW) {
      // This failure was asked for, so keep it off standard error.
      self.setUncaughtExceptionHandler((thread, failure) -> {});
      throw new IllegalStateException("the task was told to fail");
    }
  }

  /** For a rejection handler to call, as one that does not throw leaves no other trace. */
  public void markRefused() {
    refused = true;
  }

  void end(Ending how) {
    ending = how;
    LockSupport.unpark(runner);
  }

  long id() {
    return id;
  }

  boolean wasRefused() {
    return refused;
  }

  boolean hasStarted() {
    return runner != null;
  }

  boolean ranOnSubmitter() {
    return runner == submitter;
  }

  boolean wasToldToEnd() {
    return ending != null;
  }
}
