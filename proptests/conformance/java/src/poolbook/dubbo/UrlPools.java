package poolbook.dubbo;

import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.threadpool.ThreadPool;
import org.apache.dubbo.common.threadpool.support.cached.CachedThreadPool;
import org.apache.dubbo.common.threadpool.support.eager.EagerThreadPool;
import org.apache.dubbo.common.threadpool.support.fixed.FixedThreadPool;
import org.apache.dubbo.common.threadpool.support.limited.LimitedThreadPool;
import poolbook.jdk.JdkPool;
import poolbook.server.Reply;
import poolbook.server.Server;
import poolbook.server.Settings;
import poolbook.server.Workers;

/** Answers `create_from_url`: builds a pool with one of Dubbo's factories, and describes it. */
final class UrlPools {
  private UrlPools() {}

  static Reply create(Server server, String urlText) {
    ThreadPoolExecutor executor;
    try {
      URL url = URL.valueOf(urlText);
      executor = (ThreadPoolExecutor) factoryNamed(url.getParameter("threadpool")).getExecutor(url);
    } catch (RuntimeException refused) {
      return server.refuse();
    }
    // This is read now because the server lengthens it.
    long keepAliveMs = executor.getKeepAliveTime(TimeUnit.MILLISECONDS);
    Thread firstThread = executor.getThreadFactory().newThread(() -> {});
    Workers workers = new Workers();
    executor.setThreadFactory(workers.watching(executor.getThreadFactory()));
    return server.adopt(new JdkPool(executor), workers)
        .with("core", executor.getCorePoolSize())
        .with("max", executor.getMaximumPoolSize())
        .with("keep_alive_ms", keepAliveMs)
        .with("queue", queueOf(executor))
        .with("thread_name", firstThread.getName())
        .with("daemon", firstThread.isDaemon());
  }

  private static ThreadPool factoryNamed(String name) {
    return switch (name) {
      case "fixed" -> new FixedThreadPool();
      case "cached" -> new CachedThreadPool();
      case "limited" -> new LimitedThreadPool();
      case "eager" -> new EagerThreadPool();
      default -> throw new IllegalArgumentException("no such thread pool: " + name);
    };
  }

  /** The queue is still empty, so its room is its capacity. A hand-off queue has none. */
  private static int queueOf(ThreadPoolExecutor executor) {
    int capacity = executor.getQueue().remainingCapacity();
    return capacity == Integer.MAX_VALUE ? Settings.UNBOUNDED : capacity;
  }
}
