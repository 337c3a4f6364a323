package poolbook.server;

/** The fields of `create`. They are left for the real constructors to accept or refuse. */
public record Settings(int core, int max, int queue, long keepAliveMs, String reject) {
  public static final int HAND_OFF = 0;
  public static final int UNBOUNDED = -1;

  static Settings from(Request request) {
    // Read every field first: a missing one is an error, even if another is also illegal.
    long core = request.integer("core");
    long max = request.integer("max");
    long queue = request.integer("queue");
    long keepAliveMs = request.integer("keep_alive_ms");
    String reject = request.has("reject") ? request.text("reject") : "abort";
    return new Settings(toInt(core), toInt(max), toInt(queue), keepAliveMs, reject);
  }

  static int toInt(long size) {
    if (size != (int) size) {
      throw new IllegalArgumentException("the size does not fit in 32 bits");
    }
    return (int) size;
  }

  public int queueCapacity() {
    return queue == UNBOUNDED ? Integer.MAX_VALUE : queue;
  }

  public void requireAbort() {
    if (!reject.equals("abort")) {
      throw new IllegalArgumentException("only jdk has other rejection policies");
    }
  }
}
