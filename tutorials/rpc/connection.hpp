/// @file
/// One socket as a dubbo::Channel. Only transport.cpp includes this.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <asio/dispatch.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read.hpp>
#include <asio/write.hpp>

#include "poolbook/dubbo/exchange_handler.hpp"

#include "wire.hpp"

namespace poolbook::rpc {

/// Any thread may call `send` and `describe`. Everything else happens on the socket's IO thread.
class Connection final : public dubbo::Channel, public std::enable_shared_from_this<Connection> {
 public:
  Connection(asio::ip::tcp::socket socket, dubbo::ChannelHandler& handler, dubbo::Logger logger)
      : socket_(std::move(socket)),
        executor_(socket_.get_executor()),
        handler_(handler),
        logger_(std::move(logger)) {
    std::error_code ignored;  // If the other end has gone already, the first read will say so.
    // NOLINTNEXTLINE(bugprone-unused-return-value)
    socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
    peer_ = "127.0.0.1:" + std::to_string(socket_.remote_endpoint(ignored).port());
  }

  void open() {
    raise([this](const auto& self) { handler_.connected(self); });
    readHeader();
  }

  void send(const dubbo::Message& message) override {
    std::string frame = encode(message);
    if (!closeReason().empty()) {
      throw dubbo::RemotingException(dubbo::Status::ChannelInactive,
                                     "lost the connection to " + describe());
    }
    asio::dispatch(executor_, [self = shared_from_this(), message, frame = std::move(frame)] {
      self->waiting_.bytes += frame;
      self->waiting_.messages.push_back(message);
      self->writeWaiting();
    });
  }

  [[nodiscard]] std::string describe() const override {
    const std::string reason = closeReason();
    return reason.empty() ? peer_ : peer_ + " (" + reason + ")";
  }

  void close(const std::string& reason) {
    if (!socket_.is_open()) {
      return;
    }
    {
      // Before `disconnected`: a call that is too late to be failed by that event sees this.
      const std::scoped_lock guard(mutex_);
      closeReason_ = reason;
    }
    std::error_code ignored;
    socket_.close(ignored);  // NOLINT(bugprone-unused-return-value)
    raise([this](const auto& self) { handler_.disconnected(self); });
  }

 private:
  struct Batch {
    std::string bytes;
    std::vector<dubbo::Message> messages;
  };

  using Completion = std::function<void(std::error_code, std::size_t)>;

  [[nodiscard]] std::string closeReason() const {
    const std::scoped_lock guard(mutex_);
    return closeReason_;
  }

  void raise(const std::function<void(const dubbo::ChannelPtr&)>& event) {
    const dubbo::ChannelPtr self = shared_from_this();
    dubbo::deliver(handler_, self, [&] { event(self); }, logger_);
  }

  /// Goes on with `next` if an operation worked, and closes the connection if it did not.
  Completion then(void (Connection::*next)(), bool insideFrame) {
    return
        [self = shared_from_this(), next, insideFrame](std::error_code error, std::size_t bytes) {
          if (!error) {
            std::invoke(next, *self);
          } else if (error != asio::error::eof) {
            self->close(error.message());
          } else {
            self->close(insideFrame || bytes > 0 ? "it was cut in the middle of a frame"
                                                 : "the other end closed it");
          }
        };
  }

  void readHeader() {
    asio::async_read(socket_, asio::buffer(header_), then(&Connection::readData, false));
  }

  void readData() {
    try {
      data_.resize(dataLengthOf(header_));
    } catch (const dubbo::RemotingException& error) {
      // There is no telling where the next frame starts, so the connection is of no more use.
      raise([&](const auto&) { throw error; });
      close(error.what());
      return;
    }
    asio::async_read(socket_, asio::buffer(data_), then(&Connection::frameRead, true));
  }

  void frameRead() {
    const dubbo::Message message = decode(header_, std::exchange(data_, {}));
    raise([&](const auto& self) { handler_.received(self, message); });
    readHeader();
  }

  // One write at a time. What is sent meanwhile goes out together in the next.
  void writeWaiting() {
    if (writing_.messages.empty() && !waiting_.messages.empty()) {
      writing_ = std::exchange(waiting_, {});
      asio::async_write(socket_, asio::buffer(writing_.bytes),
                        then(&Connection::batchWritten, true));
    }
  }

  void batchWritten() {
    for (const dubbo::Message& message : writing_.messages) {
      raise([&](const auto& self) { handler_.sent(self, message); });
    }
    writing_ = {};
    writeWaiting();
  }

  asio::ip::tcp::socket socket_;
  const asio::any_io_executor executor_;
  dubbo::ChannelHandler& handler_;
  const dubbo::Logger logger_;
  std::string peer_;

  Header header_{};
  std::string data_;
  Batch writing_;
  Batch waiting_;

  mutable std::mutex mutex_;
  std::string closeReason_;  // Empty while it is open.
};

}  // namespace poolbook::rpc
