/// @file
/// The words of Dubbo's remoting layer: messages, channels and their events. There are no sockets
/// here, so everything built on it also runs under the scheduler.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

namespace poolbook::dubbo {

/// A response's status, with Dubbo's numbers.
enum class Status : std::uint8_t {
  Ok = 20,
  ClientTimeout = 30,  ///< The request was never sent.
  ServerTimeout = 31,  ///< It was sent, and no response came.
  ChannelInactive = 35,
  BadResponse = 50,
  ServiceError = 70,
  ServerError = 80,
  ClientError = 90,
  ThreadPoolExhausted = 100,
};

struct Request {
  std::uint64_t id = 0;
  std::string data;
  bool twoWay = true;  ///< Whether the sender waits for a response.
  bool heartbeat = false;
};

struct Response {
  std::uint64_t id = 0;  ///< That of its request.
  Status status = Status::Ok;
  std::string data;  ///< The result, or else the error's text.
  bool heartbeat = false;
};

/// A string stands for any other message, such as a telnet command.
using Message = std::variant<Request, Response, std::string>;

/// A call failed on its way, or at the other end.
class RemotingException : public std::runtime_error {
 public:
  RemotingException(Status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  [[nodiscard]] Status getStatus() const { return status_; }

 private:
  Status status_;
};

/// Dubbo's own timeout, which the timer gives to a future. It is not jdk::TimeoutException.
class TimeoutException : public RemotingException {
 public:
  using RemotingException::RemotingException;
};

/// A dispatcher could not hand an event to its pool. It is not jdk::ExecutionException.
class ExecutionException : public RemotingException {
 public:
  ExecutionException(const std::string& message, std::optional<Request> request,
                     bool rejected = true)
      : RemotingException(Status::ServerError, message),
        request_(std::move(request)),
        rejected_(rejected) {}

  /// The request that was not handled, if the event was one.
  [[nodiscard]] const std::optional<Request>& getRequest() const { return request_; }

  /// Whether the pool rejected the event. If not, something else failed, such as its thread
  /// factory.
  [[nodiscard]] bool wasRejected() const { return rejected_; }

 private:
  std::optional<Request> request_;
  bool rejected_;
};

/// One connection. Any thread may call it.
class Channel {
 public:
  virtual ~Channel() = default;

  /// Starts sending, and does not wait. @throws RemotingException
  virtual void send(const Message& message) = 0;

  /// For messages: where it leads and, once it is closed, why.
  [[nodiscard]] virtual std::string describe() const = 0;
};

using ChannelPtr = std::shared_ptr<Channel>;

/// The five events of a channel. A transport calls these on its IO thread, and a dispatcher decides
/// which of them move to another.
class ChannelHandler {
 public:
  virtual ~ChannelHandler() = default;

  virtual void connected(const ChannelPtr& channel) = 0;
  virtual void disconnected(const ChannelPtr& channel) = 0;
  virtual void sent(const ChannelPtr& channel, const Message& message) = 0;
  virtual void received(const ChannelPtr& channel, const Message& message) = 0;
  virtual void caught(const ChannelPtr& channel, const std::exception_ptr& error) = 0;
};

/// Passes every event on to another handler, on the same thread.
class ChannelHandlerDelegate : public ChannelHandler {
 public:
  explicit ChannelHandlerDelegate(std::shared_ptr<ChannelHandler> next) : next_(std::move(next)) {}

  void connected(const ChannelPtr& channel) override { next_->connected(channel); }
  void disconnected(const ChannelPtr& channel) override { next_->disconnected(channel); }
  void sent(const ChannelPtr& channel, const Message& message) override {
    next_->sent(channel, message);
  }
  void received(const ChannelPtr& channel, const Message& message) override {
    next_->received(channel, message);
  }
  void caught(const ChannelPtr& channel, const std::exception_ptr& error) override {
    next_->caught(channel, error);
  }

 protected:
  [[nodiscard]] const std::shared_ptr<ChannelHandler>& next() const { return next_; }

 private:
  std::shared_ptr<ChannelHandler> next_;
};

}  // namespace poolbook::dubbo
