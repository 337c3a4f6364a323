package poolbook.races;

import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.dubbo.common.threadpool.support.eager.EagerThreadPoolExecutor;
import org.apache.dubbo.common.threadpool.support.eager.TaskQueue;
import poolbook.server.Await;

/**
 * Four tasks reach Dubbo's eager pool before its one idle worker wakes. In 3.3 they all count on
 * that worker. 2.7 counts the tasks, and grows. The argument is what to expect: broken or holds.
 */
public final class LateGrowth {
  private static final int MAX = 8;
  private static final int TASKS = 4;

  private LateGrowth() {}

  public static void main(String[] arguments) {
    Race race = new Race("late-growth");
    Pause workerIsIdle = new Pause();
    ThreadPoolExecutor pool = poolThatPausesIdleWorker(workerIsIdle);
    pool.execute(() -> {});
    workerIsIdle.awaitArrival();

    List<LongTask> tasks = Stream.generate(LongTask::new).limit(TASKS).toList();
    tasks.forEach(pool::execute);
    workerIsIdle.resume();
    int threads = pool.getPoolSize();
    Await.until("the workers have taken all that they can",
        () -> tasks.stream().filter(LongTask::hasStarted).count() == Math.min(threads, TASKS));

    int waiting = pool.getQueue().size();
    String verdict = waiting > 0 && threads < MAX ? "broken" : "holds";
    String result = "%s: %d waiting, with %d of %d threads"
        .formatted(verdict, waiting, threads, MAX);
    race.check("it is '" + arguments[0] + "', not '" + result + "'", verdict.equals(arguments[0]));
    race.report(result);
  }

  private static ThreadPoolExecutor poolThatPausesIdleWorker(Pause pause) {
    TaskQueue<Runnable> queue = new TaskQueue<>(10) {
      @Override
      public Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
        pause.here();
        return super.poll(timeout, unit);
      }
    };
    var pool = new EagerThreadPoolExecutor(
        0, MAX, 1, TimeUnit.DAYS, queue, new Threads(), new ThreadPoolExecutor.AbortPolicy());
    queue.setExecutor(pool);
    return pool;
  }
}
