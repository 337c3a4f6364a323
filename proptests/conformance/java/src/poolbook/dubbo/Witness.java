package poolbook.dubbo;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.dubbo.remoting.Channel;
import org.apache.dubbo.remoting.ChannelHandler;

/** Stands above a dispatcher, and notes which thread hands it an event. */
final class Witness implements ChannelHandler {
  private final Thread ioThread = Thread.currentThread();
  private final List<String> lanes = new CopyOnWriteArrayList<>();

  String lane() {
    if (lanes.size() > 1) {
      throw new IllegalStateException("one event was handled more than once: " + lanes);
    }
    return lanes.isEmpty() ? "nowhere" : lanes.get(0);
  }

  @Override
  public void connected(Channel channel) {
    noteLane();
  }

  @Override
  public void disconnected(Channel channel) {
    noteLane();
  }

  @Override
  public void sent(Channel channel, Object message) {
    noteLane();
  }

  @Override
  public void received(Channel channel, Object message) {
    noteLane();
  }

  @Override
  public void caught(Channel channel, Throwable failure) {
    noteLane();
  }

  /** DispatchDriver names every other thread after its lane. */
  private void noteLane() {
    Thread self = Thread.currentThread();
    lanes.add(self == ioThread ? "io" : self.getName());
  }
}
