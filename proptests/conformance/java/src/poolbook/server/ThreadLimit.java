package poolbook.server;

/** Keeps one request from starting millions of threads. `poolbook serve` has the same limit. */
public final class ThreadLimit {
  private static final int MOST_THREADS = 4000;

  /** The pools compare only the low 29 bits of a size, so a core of 2^29 starts no thread. */
  private static final int SIZE_MODULUS = 1 << 29;

  private ThreadLimit() {}

  public static void checkPrestart(int core) {
    if (core % SIZE_MODULUS > MOST_THREADS) {
      throw new BadRequest("the limit is " + MOST_THREADS + " threads for a pool");
    }
  }
}
