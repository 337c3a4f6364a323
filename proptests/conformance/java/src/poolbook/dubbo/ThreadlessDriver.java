package poolbook.dubbo;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.apache.dubbo.common.threadpool.ThreadlessExecutor;
import poolbook.server.BadRequest;
import poolbook.server.Reply;
import poolbook.server.Request;

/** Answers `threadless`: takes steps on a fresh ThreadlessExecutor, and sees where tasks run. */
final class ThreadlessDriver {
  private static final String SHARED_THREAD_NAME = "shared";

  private final DubboVersion version;
  private final ExecutorService sharedPool =
      Executors.newSingleThreadExecutor(body -> new Thread(body, SHARED_THREAD_NAME));
  private final ThreadlessExecutor executor;
  private final Thread poster = Thread.currentThread();
  private final List<Integer> ranOnCaller = new CopyOnWriteArrayList<>();
  private final List<Integer> ranOnPoster = new ArrayList<>();
  private final List<Integer> ranOnSharedPool = new CopyOnWriteArrayList<>();
  private final List<Integer> rejected = new ArrayList<>();
  private Caller caller;  // Null unless it is blocked.
  private int posted;

  private ThreadlessDriver(DubboVersion version) {
    this.version = version;
    executor = version.newThreadless(sharedPool);
  }

  static Reply answer(DubboVersion version, Request request) {
    List<String> steps = request.texts("steps");
    var driver = new ThreadlessDriver(version);
    try {
      return new Reply("ok").with("snapshots", steps.stream().map(driver::take).toList());
    } finally {
      driver.interruptCaller();
      driver.sharedPool.shutdown();
    }
  }

  private Map<String, Object> take(String step) {
    switch (step) {
      case "post" -> post();
      case "wait" -> startWaiting();
      case "interrupt" -> interruptCaller();
      case "shutdown" -> shutdown();
      default -> throw new BadRequest("no such step: " + step);
    }
    settle();
    return snapshot();
  }

  private void post() {
    int task = ++posted;
    try {
      executor.execute(() -> recordRun(task));
    } catch (RejectedExecutionException refused) {
      rejected.add(task);
    }
  }

  private void recordRun(int task) {
    Thread self = Thread.currentThread();
    if (self == poster) {
      ranOnPoster.add(task);
    } else if (self.getName().equals(Caller.THREAD_NAME)) {
      ranOnCaller.add(task);
    } else if (self.getName().equals(SHARED_THREAD_NAME)) {
      ranOnSharedPool.add(task);
    }
  }

  private void startWaiting() {
    if (caller == null) {
      caller = new Caller(version, executor);
    }
  }

  private void interruptCaller() {
    if (caller != null) {
      caller.interrupt();
    }
  }

  private void shutdown() {
    executor.shutdown();
    // Dubbo 3.3 wakes the caller first and records the shutdown second. A quick caller sees no
    // change and parks again. That race is rare, and one more wake-up takes it out of the reply.
    if (caller != null) {
      caller.wakeSpuriously();
    }
  }

  private void settle() {
    if (caller != null) {
      caller.settle();
      caller = caller.isBlocked() ? caller : null;
    }
    // The pool has one thread, so all earlier tasks have run when this one has.
    CompletableFuture.runAsync(() -> {}, sharedPool).join();
  }

  private Map<String, Object> snapshot() {
    Map<String, Object> seen = new LinkedHashMap<>();
    seen.put("ran_on_caller", List.copyOf(ranOnCaller));
    seen.put("ran_on_poster", List.copyOf(ranOnPoster));
    seen.put("ran_on_shared_pool", List.copyOf(ranOnSharedPool));
    seen.put("rejected", List.copyOf(rejected));
    seen.put("caller_is_blocked", caller != null);
    return seen;
  }
}
