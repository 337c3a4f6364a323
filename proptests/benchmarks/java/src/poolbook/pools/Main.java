package poolbook.pools;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;

/**
 * Measures one real pool, with the arguments, input and output of pool_bench. JMH cannot be asked
 * for one sample at a time, in turn with other programs.
 */
public final class Main {
  private static final int FEWEST_WARM_UPS = 4;
  private static final int MOST_WARM_UPS = 20;
  private static final int TRIPS_TO_COMPILE = 12_000;

  private interface Sampler {
    double sample(ExecutorService pool) throws InterruptedException, ExecutionException;
  }

  private record Work(String unit, int tasks, int workers, Sampler sampler) {}

  private final String poolName;
  private String workName;
  private Work work;
  private ExecutorService pool;
  private boolean tripsAreCompiled;

  private Main(String poolName) {
    this.poolName = poolName;
  }

  public static void main(String[] arguments) throws Exception {
    var main = new Main(arguments[0]);
    try {
      if (arguments.length == 3) {
        main.printSamples(arguments[1], Integer.parseInt(arguments[2]));
        return;
      }
      var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        main.printSamples(line, 1);
      }
    } finally {
      main.closePool();
    }
  }

  private void printSamples(String name, int count)
      throws InterruptedException, ExecutionException {
    if (!name.equals(workName)) {
      closePool();
      workName = name;
      work = chooseWork();
      pool = Pools.create(poolName, work.workers(), work.workers());
      warmUp();
    }
    var samples = new double[count];
    for (int i = 0; i < count; i++) {
      samples[i] = work.sampler().sample(pool);
    }
    System.out.println("{\"pool\":\"java-" + poolName + "\",\"work\":\"" + name + "\",\"unit\":\""
        + work.unit() + "\",\"tasks\":" + work.tasks() + ",\"samples\":" + Arrays.toString(samples)
        + "}");
  }

  /** Repeats the work until a whole sample goes by in which the compiler finishes nothing. */
  private void warmUp() throws InterruptedException, ExecutionException {
    if (workName.equals("idle")) {
      return;
    }
    if (workName.endsWith("round-trip") && !tripsAreCompiled) {
      // A sample makes too few calls for the compiler to notice them.
      Works.microsecondsPerRoundTrip(pool, TRIPS_TO_COMPILE, 0);
      tripsAreCompiled = true;
    }
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    for (int done = 1; done <= MOST_WARM_UPS; done++) {
      long before = compiler.getTotalCompilationTime();
      work.sampler().sample(pool);
      if (done >= FEWEST_WARM_UPS && compiler.getTotalCompilationTime() == before) {
        return;
      }
    }
  }

  private void closePool() throws InterruptedException {
    if (pool != null) {
      Pools.close(pool);
    }
  }

  private Work chooseWork() {
    return switch (workName) {
      case "captures-1" -> throughput(150_000, 1, Works.requestTasks(), 2);
      case "captures-4" -> throughput(150_000, 4, Works.requestTasks(), 2);
      case "tasks-1us" -> throughput(60_000, 1, Works.computingTasks(1), 2);
      case "tasks-50us" -> throughput(1_500, 1, Works.computingTasks(50), 2);
      case "futures" -> futures(20_000);
      case "blocking" -> throughput(1_280, 1, Works.blockingTasks(), 32);
      case "idle-round-trip" -> roundTrips(30, Works.IDLE_MS);
      case "throughput-1" -> throughput(200_000, 1, Works.emptyTasks(), 2);
      case "throughput-4" -> throughput(200_000, 4, Works.emptyTasks(), 2);
      case "round-trip" -> roundTrips(1_000, 0);
      case "spike" -> spike(10);
      case "spike-prestarted" -> spike(Works.SPIKE_TASKS);
      case "idle" -> new Work("cpu ms/s", 1, 2, Works::idleCpuMilliseconds);
      default -> throw new IllegalArgumentException("unknown work: " + workName);
    };
  }

  private static Work throughput(int tasks, int submitters, Works.TaskMaker maker, int workers) {
    return new Work(
        "tasks/s", tasks, workers, pool -> Works.tasksPerSecond(pool, tasks, submitters, maker));
  }

  private static Work futures(int tasks) {
    return new Work("tasks/s", tasks, 2, pool -> Works.futuresPerSecond(pool, tasks));
  }

  private static Work roundTrips(int trips, int pauseMs) {
    return new Work("us", trips, 2, pool -> Works.microsecondsPerRoundTrip(pool, trips, pauseMs));
  }

  /** Each sample makes a pool of its own. */
  private Work spike(int threadsAtFirst) {
    return new Work(
        "ms", Works.SPIKE_TASKS, 1, unused -> Works.spikeP99Milliseconds(poolName, threadsAtFirst));
  }
}
