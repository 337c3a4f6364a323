package poolbook.dubbo;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.remoting.Channel;
import org.apache.dubbo.remoting.ChannelHandler;
import org.apache.dubbo.remoting.exchange.Response;

/** Stands below a dispatcher, in place of a socket, and notes what is sent back through it. */
final class FakeChannel implements Channel {
  private final URL url;
  private volatile boolean repliedExhausted;

  FakeChannel(URL url) {
    this.url = url;
  }

  boolean repliedExhausted() {
    return repliedExhausted;
  }

  @Override
  public void send(Object message) {
    repliedExhausted =
        ((Response) message).getStatus() == Response.SERVER_THREADPOOL_EXHAUSTED_ERROR;
  }

  @Override
  public void send(Object message, boolean waitUntilSent) {
    send(message);
  }

  @Override
  public URL getUrl() {
    return url;
  }

  // The rest is only here because the interface asks for it.

  @Override
  public InetSocketAddress getLocalAddress() {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), url.getPort());
  }

  @Override
  public InetSocketAddress getRemoteAddress() {
    return getLocalAddress();
  }

  @Override
  public ChannelHandler getChannelHandler() {
    return null;
  }

  @Override
  public boolean isConnected() {
    return true;
  }

  @Override
  public boolean isClosed() {
    return false;
  }

  @Override
  public boolean hasAttribute(String key) {
    return false;
  }

  @Override
  public Object getAttribute(String key) {
    return null;
  }

  @Override
  public void setAttribute(String key, Object value) {}

  @Override
  public void removeAttribute(String key) {}

  @Override
  public void startClose() {}

  @Override
  public void close() {}

  @Override
  public void close(int timeoutMs) {}
}
