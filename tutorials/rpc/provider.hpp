/// @file
/// The serving end: acceptor -> IO threads -> dispatcher -> pool -> service.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "poolbook/dubbo/exchange_handler.hpp"
#include "poolbook/dubbo/pools/thread_pools.hpp"

#include "census.hpp"
#include "transport.hpp"

namespace poolbook::rpc {

struct ProviderOptions {
  dubbo::Service service;
  /// As in a Dubbo URL, such as `dispatcher=all&threadpool=fixed&threads=200`.
  std::string parameters;
  int ioThreads = 2;
  dubbo::Logger logger = dubbo::logToStandardError;
};

class Provider {
 public:
  /// Listens on a free port of 127.0.0.1. @throws jdk::IllegalArgumentException for bad parameters.
  explicit Provider(const ProviderOptions& options);
  ~Provider() { stop(); }
  Provider(const Provider&) = delete;
  Provider& operator=(const Provider&) = delete;

  /// Dies: closes every connection, interrupts the calls in progress, and waits for its threads.
  void stop();

  [[nodiscard]] std::uint16_t port() const { return port_; }
  [[nodiscard]] const Census& census() const { return census_; }
  /// The most threads that its pool had. It is known after `stop`.
  [[nodiscard]] int largestPoolSize() const { return largestPoolSize_; }

 private:
  Census census_;
  Transport transport_;  // Before the pool and the dispatcher, whose tasks hold its channels.
  std::uint16_t port_;
  dubbo::Pool pool_;
  std::shared_ptr<dubbo::ChannelHandler> dispatcher_;
  int largestPoolSize_ = 0;
};

}  // namespace poolbook::rpc
