package poolbook.jmh;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The works of works.hpp, with the same numbers. One call of a benchmark is one sample. */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@State(Scope.Benchmark)
public class Works {
  static final int EMPTY_TASKS = 1_000_000;
  static final int ROUND_TRIPS = 5_000;
  private static final int SPIKE_TASKS = 200;
  private static final int BLOCKING_MS = 50;
  private static final int SETTLING_MS = 20;

  /** Carries a result that is not the time of the whole call. */
  @AuxCounters(AuxCounters.Type.EVENTS)
  @State(Scope.Thread)
  public static class Reading {
    public double milliseconds;
  }

  @Param({"jdk", "tomcat"})
  public String poolName;

  private ExecutorService twoWorkers;

  @Setup
  public void startPool() {
    twoWorkers = Pools.create(poolName, 2, 2);
  }

  @TearDown
  public void stopPool() throws InterruptedException {
    Pools.close(twoWorkers);
  }

  @Benchmark
  public void oneSubmitter() throws InterruptedException {
    runEmptyTasks(1);
  }

  @Benchmark
  public void fourSubmitters() throws InterruptedException {
    runEmptyTasks(4);
  }

  @Benchmark
  public void roundTrips() throws InterruptedException, ExecutionException {
    for (int i = 0; i < ROUND_TRIPS; i++) {
      twoWorkers.submit(() -> 1).get();
    }
  }

  /** The 99th percentile of the waits, each from the start of the spike to the start of a task. */
  @Benchmark
  public void spike(Reading reading) throws InterruptedException {
    long[] waits = new long[SPIKE_TASKS];
    var done = new CountDownLatch(SPIKE_TASKS);
    ExecutorService pool = Pools.create(poolName, 10, 200);
    block(SETTLING_MS);

    long start = System.nanoTime();
    for (int i = 0; i < SPIKE_TASKS; i++) {
      int task = i;
      pool.execute(() -> {
        waits[task] = System.nanoTime() - start;
        block(BLOCKING_MS);
        done.countDown();
      });
    }
    done.await();
    Pools.close(pool);
    Arrays.sort(waits);
    reading.milliseconds = waits[SPIKE_TASKS * 99 / 100 - 1] / 1e6;
  }

  /** Only the workers count: the compiler's and the collector's threads are not the pool's. */
  @Benchmark
  public void idle(Reading reading) throws InterruptedException, ExecutionException {
    roundTrips();
    block(SETTLING_MS);
    long before = workersCpuNanos();
    block(1000);
    reading.milliseconds = (workersCpuNanos() - before) / 1e6;
  }

  private void runEmptyTasks(int submitters) throws InterruptedException {
    var tally = new Tally();
    var threads = new Thread[submitters];
    for (int i = 0; i < submitters; i++) {
      threads[i] = new Thread(() -> executeEmptyTasks(twoWorkers, tally, EMPTY_TASKS / submitters));
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    tally.awaitTotal(EMPTY_TASKS);
  }

  /** The lambda captures a reference, so each task is a new object. */
  private static void executeEmptyTasks(ExecutorService pool, Tally tally, int tasks) {
    for (int i = 0; i < tasks; i++) {
      pool.execute(() -> tally.countOne());
    }
  }

  private static void block(int milliseconds) {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(milliseconds);
    while (System.nanoTime() < end) {  // A park may end early.
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }

  private static long workersCpuNanos() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().matches(Pools.WORKER_NAMES))
        .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
        .sum();
  }
}
