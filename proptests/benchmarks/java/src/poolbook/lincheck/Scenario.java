package poolbook.lincheck;

import java.util.List;
import java.util.Vector;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * One run of rollback-strands-task: two tasks arrive at an empty pool while it is shut down. The
 * jobs are those of search_bench.cpp.
 */
final class Scenario {
  static final String STRANDED = "an accepted task is still queued, with no worker left";

  /** Which pool is searched, and whether it may strand a task without terminating. */
  enum Job { ROLLBACK, NO_RECHECK, CLEAN }

  private final List<Thread> workers = new Vector<>();
  private final Job job;
  private final ThreadPoolExecutor pool;

  Scenario(Job job) {
    this.job = job;
    var queue = new LinkedBlockingQueue<Runnable>();
    if (job == Job.NO_RECHECK) {
      pool = new ThreadPoolExecutor(1, 2, 1, TimeUnit.DAYS, queue, this::newWorker) {
        @Override
        public boolean remove(Runnable task) {
          return false;
        }
      };
    } else {
      pool = new ThreadPoolExecutor(1, 2, 1, TimeUnit.DAYS, queue, this::newWorker);
    }
  }

  /** Submits one task. Its fields are read only after every thread has been joined. */
  private final class Submitter implements Runnable {
    private boolean accepted;
    private int runs;

    @Override
    public void run() {
      try {
        pool.execute(() -> runs++);
        accepted = true;
      } catch (RejectedExecutionException rejected) {
        accepted = false;
      }
    }

    void check() {
      if (accepted && runs == 0 && pool.getPoolSize() == 0 && !pool.getQueue().isEmpty()) {
        if (job == Job.ROLLBACK || pool.isTerminated()) {
          throw new AssertionError(STRANDED);
        }
      } else if (runs != (accepted ? 1 : 0)) {
        throw new AssertionError("accepted: " + accepted + ", runs: " + runs);
      }
    }
  }

  void run() {
    var first = new Submitter();
    var second = new Submitter();
    Thread[] callers = {new Thread(first), new Thread(second), new Thread(pool::shutdown)};
    for (Thread caller : callers) {
      caller.start();
    }
    for (Thread caller : callers) {
      join(caller);
    }
    // Not awaitTermination, which the race would turn into a hang. The list can still grow,
    // because a worker that leaves may start another.
    for (int i = 0; i < workers.size(); i++) {
      // Lincheck crashes on joining a thread that was rolled back, and so never started.
      if (workers.get(i).getState() != Thread.State.NEW) {
        join(workers.get(i));
      }
    }
    first.check();
    second.check();
  }

  private Thread newWorker(Runnable body) {
    var worker = new Thread(body);
    workers.add(worker);
    return worker;
  }

  private static void join(Thread thread) {
    try {
      thread.join();
    } catch (InterruptedException unexpected) {
      throw new IllegalStateException(unexpected);
    }
  }
}
