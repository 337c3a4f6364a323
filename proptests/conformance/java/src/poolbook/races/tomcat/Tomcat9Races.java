package poolbook.races.tomcat;

import java.util.concurrent.ThreadFactory;
import org.apache.tomcat.util.threads.TaskQueue;

/** Runs the races on Tomcat 9, whose queue reads the size with `getPoolSize`. */
public final class Tomcat9Races {
  private Tomcat9Races() {}

  public static void main(String[] arguments) {
    StalePoolSize.run(Tomcat9Races::construct);
    ForceWithoutRecheck.run(Tomcat9Races::construct);
    ForceAfterShutdown.run(Tomcat9Races::construct);
  }

  private static PausablePool construct(int core, int max, TaskQueue queue, ThreadFactory threads) {
    return new PausablePool(core, max, queue, threads) {
      @Override
      public int getPoolSize() {
        int size = super.getPoolSize();
        afterSizeRead.run();
        return size;
      }
    };
  }
}
