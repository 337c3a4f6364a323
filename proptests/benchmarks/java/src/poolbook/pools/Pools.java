package poolbook.pools;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.TaskThreadFactory;

/** The real pools, set up as pools.hpp sets up their ports. */
final class Pools {
  /** Every worker's name starts with one of these. */
  static final String WORKER_NAMES = "(pool|tomcat)-.*";

  private Pools() {}

  /** A pool with an unbounded queue, which starts with some threads and may grow to more. */
  static ExecutorService create(String name, int atFirst, int most) {
    return switch (name) {
      case "jdk" -> jdk(atFirst, most);
      case "tomcat" -> tomcat(atFirst, most);
      default -> throw new IllegalArgumentException("unknown pool: " + name);
    };
  }

  static void close(ExecutorService pool) throws InterruptedException {
    pool.shutdown();
    if (!pool.awaitTermination(1, TimeUnit.MINUTES)) {
      throw new IllegalStateException("the pool did not terminate");
    }
  }

  private static ExecutorService jdk(int atFirst, int most) {
    var pool =
        new ThreadPoolExecutor(atFirst, most, 60, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    pool.prestartAllCoreThreads();
    pool.setCorePoolSize(most);  // With an unbounded queue it grows only up to core.
    return pool;
  }

  private static ExecutorService tomcat(int atFirst, int most) {
    var queue = new TaskQueue();
    var factory = new TaskThreadFactory("tomcat-", true, Thread.NORM_PRIORITY);
    var pool = new org.apache.tomcat.util.threads.ThreadPoolExecutor(
        atFirst, most, 60, TimeUnit.SECONDS, queue, factory);
    queue.setParent(pool);
    pool.prestartAllCoreThreads();
    return pool;
  }
}
