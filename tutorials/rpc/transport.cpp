#include "transport.hpp"

#include <atomic>
#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>

#include "connection.hpp"

namespace poolbook::rpc {

using asio::ip::tcp;

namespace {

tcp::endpoint loopback(std::uint16_t port) {
  return {asio::ip::address_v4::loopback(), port};
}

/// A thread that runs whatever is posted to it, and the events of its sockets.
class EventLoop {
 public:
  explicit EventLoop(const std::string& name)
      : thread_(sync::startThread(name, [this] { context.run(); })) {}
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  ~EventLoop() { stop(); }

  void adopt(const std::shared_ptr<Connection>& connection) {
    asio::post(context, [this, connection] {
      std::erase_if(connections_, [](const auto& each) { return each.expired(); });
      connections_.push_back(connection);
      connection->open();
    });
  }

  void stop() {
    if (std::exchange(stopped_, true)) {
      return;
    }
    asio::post(context, [this] { closeAll(); });
    keepRunning_.reset();
    thread_->interrupt();
    thread_->joinUninterruptibly();
  }

  asio::io_context context{1};

 private:
  void closeAll() {
    for (const auto& each : connections_) {
      if (const auto connection = each.lock()) {
        connection->close("this end is stopping");
      }
    }
    context.stop();
  }

  asio::executor_work_guard<asio::io_context::executor_type> keepRunning_{context.get_executor()};
  std::vector<std::weak_ptr<Connection>> connections_;
  bool stopped_ = false;
  sync::ThreadPtr thread_;
};

}  // namespace

struct Transport::Parts {
  dubbo::Logger logger;
  std::deque<EventLoop> ioLoops;
  std::atomic<std::size_t> connectionsMade = 0;
  std::optional<EventLoop> acceptorLoop;
  std::optional<tcp::acceptor> acceptor;

  EventLoop& nextLoop() { return ioLoops[connectionsMade++ % ioLoops.size()]; }

  void acceptNext(tcp::acceptor& listening, dubbo::ChannelHandler& handler) {
    EventLoop& loop = nextLoop();
    listening.async_accept(loop.context, [this, &listening, &handler, &loop](std::error_code error,
                                                                             tcp::socket socket) {
      if (error) {
        // Such as running out of file descriptors. Closing tells those who are waiting.
        dubbo::detail::warn(logger, "no more connections are accepted: " + error.message());
        listening.close();
        return;
      }
      loop.adopt(std::make_shared<Connection>(std::move(socket), handler, logger));
      acceptNext(listening, handler);
    });
  }
};

Transport::Transport(int ioThreads, dubbo::Logger logger) : parts_(std::make_unique<Parts>()) {
  if (ioThreads < 1) {
    throw jdk::IllegalArgumentException("a transport needs at least one IO thread");
  }
  parts_->logger = std::move(logger);
  for (int number = 1; number <= ioThreads; ++number) {
    parts_->ioLoops.emplace_back("io-" + std::to_string(number));
  }
}

Transport::~Transport() {
  stop();
}

std::uint16_t Transport::bind() {
  EventLoop& loop = parts_->acceptorLoop.emplace("acceptor");
  return parts_->acceptor.emplace(loop.context, loopback(0)).local_endpoint().port();
}

void Transport::accept(dubbo::ChannelHandler& handler) {
  std::optional<tcp::acceptor>& bound = parts_->acceptor;
  if (!bound) {
    throw jdk::IllegalStateException("bind must come before accept");
  }
  tcp::acceptor& acceptor = *bound;
  asio::post(acceptor.get_executor(),
             [this, &acceptor, &handler] { parts_->acceptNext(acceptor, handler); });
}

dubbo::ChannelPtr Transport::connect(std::uint16_t port, dubbo::ChannelHandler& handler) {
  EventLoop& loop = parts_->nextLoop();
  tcp::socket socket(loop.context);
  try {
    socket.connect(loopback(port));
  } catch (const std::system_error& error) {
    throw dubbo::RemotingException(
        dubbo::Status::ChannelInactive,
        "cannot connect to 127.0.0.1:" + std::to_string(port) + ": " + error.code().message());
  }
  auto connection = std::make_shared<Connection>(std::move(socket), handler, parts_->logger);
  loop.adopt(connection);
  return connection;
}

void Transport::stop() {
  if (std::optional<EventLoop>& loop = parts_->acceptorLoop) {
    loop->stop();
    parts_->acceptor.reset();
  }
  for (EventLoop& loop : parts_->ioLoops) {
    loop.stop();
  }
}

}  // namespace poolbook::rpc
