package poolbook.races.tomcat;

import org.apache.tomcat.util.threads.TaskQueue;
import poolbook.races.LongTask;
import poolbook.races.Pause;
import poolbook.races.Race;
import poolbook.races.Submitter;
import poolbook.races.Threads;

/** A submitter loses the last slot, and forces its task in after the winner's worker retires. */
final class ForceWithoutRecheck {
  private ForceWithoutRecheck() {}

  static void run(PausablePool.Maker maker) {
    Race race = new Race("force-without-recheck");
    Pause slotReserved = new Pause();
    Pause aboutToForce = new Pause();
    Threads threads = new Threads(slotReserved::here);
    PausablePool pool = maker.make(0, 1, new TaskQueue(), threads);
    pool.beforeForce(aboutToForce::here);

    Submitter winner = new Submitter(pool, () -> {});
    slotReserved.awaitArrival();
    LongTask stranded = new LongTask();
    Submitter loser = new Submitter(pool, stranded);
    aboutToForce.awaitArrival();
    slotReserved.resume();
    race.check("the winner's task is accepted", winner.wasAccepted());
    threads.awaitExitOf(1);
    aboutToForce.resume();

    race.check("the loser's task is accepted", loser.wasAccepted());
    race.check("it is still queued", pool.getQueue().contains(stranded));
    race.check("there is no worker to run it", pool.getPoolSize() == 0);
    pool.shutdown();
    race.check("the pool cannot terminate", !pool.isTerminated());
    race.report("broken: an accepted task has no worker, and the pool never terminates");
  }
}
