package poolbook.races.tomcat;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;

/**
 * Tomcat's pool, with an unbounded queue, a keep-alive of 1 ms, and places where a test can pause
 * a thread. Each override calls the real method and returns what that returned.
 */
abstract class PausablePool extends ThreadPoolExecutor {
  volatile Runnable afterSizeRead = () -> {};
  volatile Runnable afterShutdownTest = () -> {};

  /** Builds the subclass that suits one version of Tomcat. */
  interface Maker {
    PausablePool construct(int core, int max, TaskQueue queue, ThreadFactory threads);

    default PausablePool make(int core, int max, TaskQueue queue, ThreadFactory threads) {
      PausablePool pool = construct(core, max, queue, threads);
      queue.setParent(pool);
      return pool;
    }
  }

  PausablePool(int core, int max, TaskQueue queue, ThreadFactory threads) {
    super(core, max, 1, TimeUnit.MILLISECONDS, queue, threads);
  }

  /** The handler runs, and throws, just before `execute` falls back on `force`. */
  void beforeForce(Runnable pause) {
    var handler = getRejectedExecutionHandler();
    setRejectedExecutionHandler((task, pool) -> {
      pause.run();
      handler.rejectedExecution(task, pool);
    });
  }

  @Override
  public boolean isShutdown() {
    boolean isShutdown = super.isShutdown();
    afterShutdownTest.run();
    return isShutdown;
  }
}
