package poolbook.races.tomcat;

import org.apache.tomcat.util.threads.TaskQueue;
import poolbook.races.LongTask;
import poolbook.races.Pause;
import poolbook.races.Race;
import poolbook.races.Submitter;
import poolbook.races.Threads;
import poolbook.server.Await;

/** The pool terminates between the shutdown test in `force` and its insert. */
final class ForceAfterShutdown {
  private ForceAfterShutdown() {}

  static void run(PausablePool.Maker maker) {
    Race race = new Race("force-after-shutdown");
    Pause slotReserved = new Pause();
    Pause passedShutdownTest = new Pause();
    PausablePool pool = maker.make(0, 1, new TaskQueue(), new Threads(slotReserved::here));
    pool.afterShutdownTest = passedShutdownTest::here;

    Submitter winner = new Submitter(pool, () -> {});
    slotReserved.awaitArrival();
    LongTask lost = new LongTask();
    Submitter loser = new Submitter(pool, lost);  // It finds no slot, and so goes on to `force`.
    passedShutdownTest.awaitArrival();
    slotReserved.resume();
    race.check("the winner's task is accepted", winner.wasAccepted());
    pool.shutdown();
    Await.until("the pool terminates", pool::isTerminated);
    passedShutdownTest.resume();

    race.check("the loser's task is accepted", loser.wasAccepted());
    race.check("it is in the terminated pool's queue", pool.getQueue().contains(lost));
    race.report("broken: a terminated pool holds a task that it accepted");
  }
}
