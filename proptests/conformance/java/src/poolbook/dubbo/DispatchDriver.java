package poolbook.dubbo;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.threadpool.ThreadlessExecutor;
import org.apache.dubbo.remoting.ChannelHandler;
import org.apache.dubbo.remoting.Dispatcher;
import org.apache.dubbo.remoting.ExecutionException;
import org.apache.dubbo.remoting.RemotingException;
import org.apache.dubbo.remoting.exchange.Request;
import org.apache.dubbo.remoting.exchange.Response;
import org.apache.dubbo.remoting.exchange.support.DefaultFuture;
import org.apache.dubbo.remoting.transport.dispatcher.all.AllDispatcher;
import org.apache.dubbo.remoting.transport.dispatcher.connection.ConnectionOrderedChannelHandler;
import org.apache.dubbo.remoting.transport.dispatcher.connection.ConnectionOrderedDispatcher;
import org.apache.dubbo.remoting.transport.dispatcher.direct.DirectDispatcher;
import org.apache.dubbo.remoting.transport.dispatcher.execution.ExecutionDispatcher;
import org.apache.dubbo.remoting.transport.dispatcher.message.MessageOnlyDispatcher;
import poolbook.server.Await;
import poolbook.server.BadRequest;
import poolbook.server.Reply;

/**
 * Answers `dispatch`: sends one event through a real dispatcher, and sees what becomes of it.
 * Every event gets new executors, so to settle is just to shut them down and wait.
 */
final class DispatchDriver {
  /** One thread and no queue, so one task fills the pool. Nothing listens at this address. */
  private static final String URL_TEXT = "dubbo://127.0.0.1:1/s?threadpool=fixed&threads=1";
  private static final int CALL_TIMEOUT_MS = (int) TimeUnit.HOURS.toMillis(1);

  private final DubboVersion version;
  private final List<ExecutorService> executors = new ArrayList<>();
  private final CompletableFuture<Void> gate = new CompletableFuture<>();
  private final Witness witness = new Witness();
  private final Request request = new Request();
  private final Response response = new Response(request.getId());
  private final FakeChannel channel;
  private final ThreadPoolExecutor pool;
  private final ThreadPoolExecutor futureExecutor =
      new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>());
  private final ChannelHandler handler;

  private DispatchDriver(DubboVersion version, Dispatcher dispatcher) {
    this.version = version;
    URL url = version.applicationUrl(URL_TEXT);
    channel = new FakeChannel(url);
    // The repository replaces the last event's pool, since that has been shut down.
    pool = (ThreadPoolExecutor) version.repository().createExecutorIfAbsent(url);
    handler = dispatcher.dispatch(witness, url);
    addLane("pool", pool);
    addLane("future_executor", futureExecutor);
    if (handler instanceof ConnectionOrderedChannelHandler ordered) {
      addLane("connection", Internals.executorOf(ordered));
    }
  }

  static Reply answer(DubboVersion version, poolbook.server.Request question) {
    Dispatcher dispatcher = dispatcherNamed(question.text("dispatcher"));
    String event = question.text("event");
    boolean full = question.flag("full");
    return new DispatchDriver(version, dispatcher).send(event, full);
  }

  private static Dispatcher dispatcherNamed(String name) {
    return switch (name) {
      case "all" -> new AllDispatcher();
      case "direct" -> new DirectDispatcher();
      case "message" -> new MessageOnlyDispatcher();
      case "execution" -> new ExecutionDispatcher();
      case "connection" -> new ConnectionOrderedDispatcher();
      default -> throw new BadRequest("no such dispatcher: " + name);
    };
  }

  private void addLane(String lane, ThreadPoolExecutor executor) {
    executor.setThreadFactory(body -> new Thread(body, lane));
    executors.add(executor);
  }

  private Reply send(String event, boolean full) {
    if (full) {
      pool.execute(gate::join);
      futureExecutor.execute(gate::join);
    }
    boolean threw = false;
    try {
      deliver(event);
    } catch (ExecutionException refused) {
      threw = true;
    } catch (RemotingException unexpected) {
      throw new IllegalStateException(unexpected);
    } finally {
      settle();
    }
    return new Reply("ok")
        .with("lane", witness.lane())
        .with("replies_exhausted", channel.repliedExhausted())
        .with("throws", threw);
  }

  private void deliver(String event) throws RemotingException {
    request.setTwoWay(!event.equals("one_way_request"));
    switch (event) {
      case "connected" -> handler.connected(channel);
      case "disconnected" -> handler.disconnected(channel);
      case "two_way_request", "one_way_request" -> handler.received(channel, request);
      case "sync_response" -> deliverToWaitingCaller();
      case "async_response" -> deliverToCallMadeWith(futureExecutor);
      case "stray_response" -> handler.received(channel, response);
      case "other_message" -> handler.received(channel, "telnet");
      case "caught" -> handler.caught(channel, new IllegalStateException("oops"));
      case "sent" -> handler.sent(channel, request);
      default -> throw new BadRequest("no such event: " + event);
    }
  }

  private void deliverToWaitingCaller() throws RemotingException {
    ThreadlessExecutor executor = version.newThreadless(pool);
    Caller caller = new Caller(version, executor);
    try {
      deliverToCallMadeWith(executor);
      caller.settle();
    } finally {
      caller.interrupt();  // It is still waiting if the response went elsewhere.
    }
  }

  private void deliverToCallMadeWith(ExecutorService executor) throws RemotingException {
    DefaultFuture.newFuture(channel, request, CALL_TIMEOUT_MS, executor);
    handler.received(channel, response);
  }

  private void settle() {
    gate.complete(null);
    for (ExecutorService executor : executors) {
      executor.shutdown();
      Await.until("the event is handled", executor::isTerminated);
    }
    // The witness completes no call, and Dubbo would keep it in a static table until it timed out.
    if (DefaultFuture.getFuture(request.getId()) != null) {
      DefaultFuture.received(channel, response);
    }
  }
}
