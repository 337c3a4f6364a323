package poolbook.server;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;

/**
 * What the protocol needs of a pool. Tomcat 11's has the same methods as the JDK's but does not
 * extend it, so the two share no type beyond ExecutorService.
 */
public interface Pool {
  ExecutorService executor();

  BlockingQueue<Runnable> queue();

  int core();

  int threads();

  int largest();

  long completed();

  long keepAliveNanos();

  void setKeepAliveNanos(long nanos);

  void setCore(int size);

  void setMax(int size);

  void allowCoreTimeout(boolean allow);

  void prestart();

  boolean remove(Runnable task);
}
