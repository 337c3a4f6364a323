package poolbook.lincheck;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.atomic.AtomicLong;
import org.jetbrains.lincheck.Lincheck;
import org.jetbrains.lincheck.LincheckAssertionError;

/**
 * Times Lincheck's model checker on the Scenario, and prints one line of JSON.
 *
 * <p>Lincheck does not preempt a thread in ThreadPoolExecutor's own methods, but it does in the
 * locks, the queue and the thread factory that they call. That is enough for this race.
 */
public final class RollbackSearch {
  private final long start = System.nanoTime();
  private final AtomicLong runs = new AtomicLong();

  private RollbackSearch() {}

  public static void main(String[] arguments) throws IOException {
    Path report = Path.of(arguments[1]);
    Files.deleteIfExists(report);
    var search = new RollbackSearch();
    search.giveUpAfter(Integer.parseInt(arguments[0]));
    String name = arguments.length > 2 ? arguments[2] : "rollback";
    var job = Scenario.Job.valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
    search.finish(search.explore(job, search.runs, report));
  }

  private String explore(Scenario.Job job, AtomicLong counter, Path report) throws IOException {
    try {
      Lincheck.runConcurrentTest(Integer.MAX_VALUE, () -> {
        counter.incrementAndGet();
        new Scenario(job).run();
      });
      return "exhausted";
    } catch (LincheckAssertionError failure) {
      Files.writeString(report, failure.getMessage());
      return failure.getMessage().contains(Scenario.STRANDED) ? "found" : "other failure";
    }
  }

  /** Lincheck can be limited to a number of runs, but not to a time. */
  private void giveUpAfter(int seconds) {
    new Timer(true).schedule(new TimerTask() {
      @Override
      public void run() {
        finish("out of time");
      }
    }, seconds * 1000L);
  }

  private synchronized void finish(String outcome) {
    System.out.printf(Locale.ROOT, "{\"outcome\":\"%s\",\"seconds\":%.1f,\"runs\":%d}%n",
        outcome, (System.nanoTime() - start) / 1e9, runs.get());
    System.exit(0);
  }
}
