/// @file
/// A provider that sends whatever bytes a test likes.
#pragma once

#include <cstdint>
#include <string>

#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "poolbook/sync/thread.hpp"

namespace poolbook::rpc {

/// Listens on a free port of 127.0.0.1, reads one request with no data, sends `reply` and hangs up.
class FakeProvider {
 public:
  explicit FakeProvider(const std::string& reply) : listener_(socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof(address);
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    EXPECT_EQ(bind(listener_, generic, length), 0);
    EXPECT_EQ(listen(listener_, 1), 0);
    EXPECT_EQ(getsockname(listener_, generic, &length), 0);
    port_ = ntohs(address.sin_port);
    thread_ = sync::startThread("fake", [this, reply] {
      const int peer = accept(listener_, nullptr, nullptr);
      std::string header(16, '\0');
      EXPECT_EQ(recv(peer, header.data(), header.size(), MSG_WAITALL), std::ssize(header));
      EXPECT_EQ(send(peer, reply.data(), reply.size(), 0), std::ssize(reply));
      close(peer);
    });
  }

  ~FakeProvider() {
    thread_->joinUninterruptibly();
    close(listener_);
  }

  FakeProvider(const FakeProvider&) = delete;
  FakeProvider& operator=(const FakeProvider&) = delete;

  [[nodiscard]] std::uint16_t port() const { return port_; }

 private:
  int listener_;
  std::uint16_t port_ = 0;
  sync::ThreadPtr thread_;
};

}  // namespace poolbook::rpc
