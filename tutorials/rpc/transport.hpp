/// @file
/// TCP on 127.0.0.1, arranged as Netty arranges it for Dubbo.
#pragma once

#include <cstdint>
#include <memory>

#include "poolbook/dubbo/logger.hpp"
#include "poolbook/dubbo/remoting.hpp"

namespace poolbook::rpc {

/// One *acceptor* thread takes new connections (Netty's boss), and deals them out in turn to the
/// *IO* threads (its workers). A connection stays with its IO thread, which raises all its events.
///
/// Each handler must live until `stop` has returned. The transport must outlive its channels.
class Transport {
 public:
  Transport(int ioThreads, dubbo::Logger logger);
  ~Transport();
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;

  /// Binds a free port of 127.0.0.1, and returns it. Call it at most once.
  std::uint16_t bind();
  /// Starts the acceptor on the bound port.
  void accept(dubbo::ChannelHandler& handler);

  /// Connects to a port of 127.0.0.1. @throws dubbo::RemotingException
  dubbo::ChannelPtr connect(std::uint16_t port, dubbo::ChannelHandler& handler);

  /// Closes every connection, interrupting any handler that is blocking an IO thread, and waits for
  /// the threads. What has not been sent is lost, as if the process had died.
  void stop();

 private:
  struct Parts;  // Keeps Asio, which is slow to compile, out of this header.
  std::unique_ptr<Parts> parts_;
};

}  // namespace poolbook::rpc
