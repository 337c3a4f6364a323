package poolbook.races;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The JDK's pool accepts a task, counting on a worker that a shutdown then rolls back. */
public final class RollbackStrandsTask {
  private RollbackStrandsTask() {}

  public static void main(String[] arguments) {
    Race race = new Race("rollback-strands-task");
    Pause slotReserved = new Pause();
    var pool = new ThreadPoolExecutor(
        1, 2, 1, TimeUnit.DAYS, new LinkedBlockingQueue<>(), new Threads(slotReserved::here));

    Submitter first = new Submitter(pool, new LongTask());
    slotReserved.awaitArrival();
    LongTask stranded = new LongTask();
    pool.execute(stranded);  // Its recheck sees the reserved slot, and so starts no worker.
    pool.shutdown();
    slotReserved.resume();

    race.check("the first task is rejected", !first.wasAccepted());
    race.check("the second is still queued", pool.getQueue().contains(stranded));
    race.check("there is no worker to run it", pool.getPoolSize() == 0);
    race.check("the pool cannot terminate", !pool.isTerminated());
    race.report("broken: an accepted task has no worker, and the pool never terminates");
  }
}
