package poolbook.races.tomcat;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.tomcat.util.threads.TaskQueue;
import poolbook.races.LongTask;
import poolbook.races.Pause;
import poolbook.races.Race;
import poolbook.races.Submitter;
import poolbook.races.Threads;
import poolbook.server.Await;

/** `offer` counts on an idle worker, which times out and leaves before the insert. */
final class StalePoolSize {
  private StalePoolSize() {}

  static void run(PausablePool.Maker maker) {
    Race race = new Race("stale-pool-size");
    Pause workerIsIdle = new Pause();
    Threads threads = new Threads();
    PausablePool pool = maker.make(1, 3, queueThatPausesTimedWait(workerIsIdle), threads);
    LongTask busy = new LongTask();
    pool.execute(busy);
    Await.until("worker 1 is busy", busy::hasStarted);
    pool.execute(() -> {});  // This starts worker 2, and leaves it idle.
    workerIsIdle.awaitArrival();

    Pause countedOnIdleWorker = new Pause();
    // `offer` first compares the size with max. Its second reading looks for an idle worker.
    pool.afterSizeRead = onSecondCall(countedOnIdleWorker);
    LongTask stranded = new LongTask();
    Submitter submitter = new Submitter(pool, stranded);
    countedOnIdleWorker.awaitArrival();
    workerIsIdle.resume();
    threads.awaitExitOf(2);
    countedOnIdleWorker.resume();

    race.check("the task is accepted", submitter.wasAccepted());
    race.check("it is still queued", pool.getQueue().contains(stranded));
    race.check("only the busy worker is left", pool.getPoolSize() == 1);
    race.report("broken: a task waits behind 1 busy thread, though max is 3");
  }

  private static TaskQueue queueThatPausesTimedWait(Pause pause) {
    return new TaskQueue() {
      @Override
      public Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
        pause.here();
        return super.poll(timeout, unit);
      }
    };
  }

  private static Runnable onSecondCall(Pause pause) {
    AtomicInteger calls = new AtomicInteger();
    return () -> {
      if (calls.incrementAndGet() == 2) {
        pause.here();
      }
    };
  }
}
