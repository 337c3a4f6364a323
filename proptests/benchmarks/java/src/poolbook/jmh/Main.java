package poolbook.jmh;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Has JMH measure one pool on one work, and prints the same line of JSON as pool_bench. */
public final class Main {
  /** A method of Works, the calls that it takes to warm up, and how to read a sample. */
  private record Work(
      String method, int warmUps, String unit, ToDoubleFunction<IterationResult> sample) {}

  private Main() {}

  public static void main(String[] arguments) throws RunnerException {
    String pool = arguments[0];
    Work work = chooseWork(arguments[1]);
    Options options = new OptionsBuilder()
        .include("Works\\." + work.method() + "$")
        .param("poolName", pool)
        .forks(1)
        // The collector that is built for throughput, with a heap that never has to grow.
        .jvmArgsAppend("-XX:+UseParallelGC", "-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch")
        .warmupIterations(work.warmUps())
        .measurementIterations(Integer.parseInt(arguments[2]))
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT)
        .build();
    List<Double> samples = new Runner(options).runSingle().getBenchmarkResults().stream()
        .flatMap(fork -> fork.getIterationResults().stream())
        .map(work.sample()::applyAsDouble)
        .toList();
    System.out.printf("{\"pool\":\"java-%s\",\"work\":\"%s\",\"unit\":\"%s\",\"samples\":%s}%n",
        pool, arguments[1], work.unit(), samples);
  }

  private static Work chooseWork(String name) {
    return switch (name) {
      case "throughput-1" -> new Work("oneSubmitter", 5, "tasks/s", Main::tasksPerSecond);
      case "throughput-4" -> new Work("fourSubmitters", 5, "tasks/s", Main::tasksPerSecond);
      case "round-trip" -> new Work("roundTrips", 8, "us", Main::microsecondsPerRoundTrip);
      case "spike" -> new Work("spike", 5, "ms", Main::reading);
      case "idle" -> new Work("idle", 0, "cpu ms/s", Main::reading);  // It warms itself up.
      default -> throw new IllegalArgumentException("unknown work: " + name);
    };
  }

  private static double tasksPerSecond(IterationResult call) {
    return Works.EMPTY_TASKS / call.getPrimaryResult().getScore();
  }

  private static double microsecondsPerRoundTrip(IterationResult call) {
    return call.getPrimaryResult().getScore() * 1e6 / Works.ROUND_TRIPS;
  }

  private static double reading(IterationResult call) {
    return call.getSecondaryResults().get("milliseconds").getScore();
  }
}
