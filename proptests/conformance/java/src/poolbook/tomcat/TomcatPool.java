package poolbook.tomcat;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import poolbook.server.Pool;

/** Tomcat's executor. This file is compiled once against each version. */
record TomcatPool(ThreadPoolExecutor executor) implements Pool {
  @Override
  public BlockingQueue<Runnable> queue() {
    return executor.getQueue();
  }

  @Override
  public int core() {
    return executor.getCorePoolSize();
  }

  @Override
  public int threads() {
    return executor.getPoolSize();
  }

  @Override
  public int largest() {
    return executor.getLargestPoolSize();
  }

  @Override
  public long completed() {
    return executor.getCompletedTaskCount();
  }

  @Override
  public long keepAliveNanos() {
    return executor.getKeepAliveTime(TimeUnit.NANOSECONDS);
  }

  @Override
  public void setKeepAliveNanos(long nanos) {
    executor.setKeepAliveTime(nanos, TimeUnit.NANOSECONDS);
  }

  @Override
  public void setCore(int size) {
    executor.setCorePoolSize(size);
  }

  @Override
  public void setMax(int size) {
    executor.setMaximumPoolSize(size);
  }

  @Override
  public void allowCoreTimeout(boolean allow) {
    executor.allowCoreThreadTimeOut(allow);
  }

  @Override
  public void prestart() {
    executor.prestartAllCoreThreads();
  }

  @Override
  public boolean remove(Runnable task) {
    return executor.remove(task);
  }
}
