package poolbook.pools;

import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The works of works.hpp, with the same numbers. One call is one sample. */
final class Works {
  static final int SPIKE_TASKS = 200;
  static final int IDLE_MS = 2;
  private static final int FUTURES_IN_A_BATCH = 100;
  private static final int STEPS_IN_A_MICROSECOND = 480;
  private static final int SETTLING_MS = 20;

  /** Makes the task with the given number. Each captures something, and so is a new object. */
  interface TaskMaker {
    Runnable make(Tally tally, int number);
  }

  private Works() {}

  static TaskMaker emptyTasks() {
    return (tally, number) -> () -> tally.countOne();
  }

  static TaskMaker computingTasks(int microseconds) {
    return (tally, number) -> () -> {
      if (compute(microseconds, number) == 1) {
        tally.countOne();
      }
    };
  }

  static TaskMaker blockingTasks() {
    return (tally, number) -> () -> {
      block(1);
      tally.countOne();
    };
  }

  /** Each has a string of its own, and shares another. Java shares without counting references. */
  static TaskMaker requestTasks() {
    String session = "GET /orders/2041/items?page=3 HTTP/1.1";
    byte[] bytes = session.getBytes(StandardCharsets.ISO_8859_1);
    return (tally, number) -> {
      var request = new String(bytes, StandardCharsets.ISO_8859_1);
      return () -> {
        if (request.equals(session)) {
          tally.countOne();
        }
      };
    };
  }

  static double tasksPerSecond(ExecutorService pool, int tasks, int submitters, TaskMaker maker)
      throws InterruptedException {
    var tally = new Tally();
    var threads = new Thread[submitters];
    long start = System.nanoTime();
    for (int i = 0; i < submitters; i++) {
      threads[i] = new Thread(() -> executeAll(pool, tasks / submitters, maker, tally));
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    tally.awaitTotal(tasks);
    return tasks * 1e9 / (System.nanoTime() - start);
  }

  static double futuresPerSecond(ExecutorService pool, int tasks)
      throws InterruptedException, ExecutionException {
    int total = 0;
    long start = System.nanoTime();
    for (int first = 0; first < tasks; first += FUTURES_IN_A_BATCH) {
      total += runBatch(pool, first);
    }
    Tally.requireTotal(total, tasks);
    return tasks * 1e9 / (System.nanoTime() - start);
  }

  static double microsecondsPerRoundTrip(ExecutorService pool, int trips, int pauseMs)
      throws InterruptedException, ExecutionException {
    long nanos = 0;
    for (int i = 0; i < trips; i++) {
      block(pauseMs);
      nanos += timeRoundTrip(pool);
    }
    return nanos / 1e3 / trips;
  }

  /** The 99th percentile of the waits, each from the start of the spike to the start of a task. */
  static double spikeP99Milliseconds(String poolName, int threadsAtFirst)
      throws InterruptedException {
    long[] waits = new long[SPIKE_TASKS];
    var done = new CountDownLatch(SPIKE_TASKS);
    ExecutorService pool = Pools.create(poolName, threadsAtFirst, SPIKE_TASKS);
    block(SETTLING_MS);

    long start = System.nanoTime();
    for (int i = 0; i < SPIKE_TASKS; i++) {
      int task = i;
      pool.execute(() -> {
        waits[task] = System.nanoTime() - start;
        block(50);
        done.countDown();
      });
    }
    done.await();
    Pools.close(pool);
    Tally.requireTotal(Arrays.stream(waits).filter(wait -> wait > 0).count(), SPIKE_TASKS);
    Arrays.sort(waits);
    return waits[SPIKE_TASKS * 99 / 100 - 1] / 1e6;
  }

  /** Only the workers count: the compiler's and the collector's threads are not the pool's. */
  static double idleCpuMilliseconds(ExecutorService pool)
      throws InterruptedException, ExecutionException {
    microsecondsPerRoundTrip(pool, 1_000, 0);
    block(SETTLING_MS);
    long before = workersCpuNanos();
    block(1000);
    return (workersCpuNanos() - before) / 1e6;
  }

  private static int compute(int microseconds, int seed) {
    long bits = seed + 1L;
    for (int step = 0; step < microseconds * STEPS_IN_A_MICROSECOND; step++) {
      bits ^= bits << 13;
      bits ^= bits >>> 7;
      bits ^= bits << 17;
    }
    return bits != 0 ? 1 : 0;
  }

  private static void executeAll(ExecutorService pool, int tasks, TaskMaker maker, Tally tally) {
    for (int i = 0; i < tasks; i++) {
      pool.execute(maker.make(tally, i));
    }
  }

  private static int runBatch(ExecutorService pool, int first)
      throws InterruptedException, ExecutionException {
    var batch = new ArrayList<Future<Integer>>(FUTURES_IN_A_BATCH);
    for (int i = 0; i < FUTURES_IN_A_BATCH; i++) {
      int seed = first + i;
      batch.add(pool.submit(() -> compute(1, seed)));
    }
    int total = 0;
    for (Future<Integer> future : batch) {
      total += future.get();
    }
    return total;
  }

  private static long timeRoundTrip(ExecutorService pool)
      throws InterruptedException, ExecutionException {
    long start = System.nanoTime();
    Tally.requireTotal(pool.submit(() -> 1).get(), 1);
    return System.nanoTime() - start;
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
