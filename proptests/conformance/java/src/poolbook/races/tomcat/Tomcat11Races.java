package poolbook.races.tomcat;

import java.util.concurrent.ThreadFactory;
import org.apache.tomcat.util.threads.TaskQueue;

/** Runs the races on Tomcat 11, whose queue reads the size with `getPoolSizeNoLock`. */
public final class Tomcat11Races {
  private Tomcat11Races() {}

  public static void main(String[] arguments) {
    StalePoolSize.run(Tomcat11Races::construct);
    ForceWithoutRecheck.run(Tomcat11Races::construct);
    ForceAfterShutdown.run(Tomcat11Races::construct);
  }

  private static PausablePool construct(int core, int max, TaskQueue queue, ThreadFactory threads) {
    return new PausablePool(core, max, queue, threads) {
      @Override
      protected int getPoolSizeNoLock() {
        int size = super.getPoolSizeNoLock();
        afterSizeRead.run();
        return size;
      }
    };
  }
}
