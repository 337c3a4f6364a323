/// @file
/// The calling end, in Dubbo's old thread model and its new one.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "poolbook/dubbo/pools/thread_pools.hpp"
#include "poolbook/hardened/threadless_executor.hpp"

#include "census.hpp"
#include "transport.hpp"

namespace poolbook::rpc {

enum class ThreadModel : std::uint8_t {
  /// Before Dubbo 2.7.5. The IO thread decodes a response and gives it to the connection's own
  /// cached pool, which has no limit. The caller does nothing but wait.
  Cached,
  /// Since then. The waiting caller decodes and handles its own response. One shared pool is left,
  /// for asynchronous calls, late responses and connection events.
  Threadless,
};

struct ConsumerOptions {
  std::uint16_t port = 0;
  ThreadModel model = ThreadModel::Threadless;
  int connections = 1;
  int ioThreads = 2;
  sync::Duration timeout = dubbo::PendingFutures::kDefaultTimeout;
  /// Turns a response's bytes into its result. What it throws fails the call.
  std::function<std::string(const std::string&)> decode;
  /// Runs on whichever thread handles a response, as a filter would. What it throws fails the call.
  std::function<void()> onResponse;
  dubbo::Logger logger = dubbo::logToStandardError;
};

/// Any thread may make calls. None may be in a call when it is destroyed.
class Consumer {
 public:
  /// @throws dubbo::RemotingException if it cannot connect.
  explicit Consumer(ConsumerOptions options);
  ~Consumer() { stop(); }
  Consumer(const Consumer&) = delete;
  Consumer& operator=(const Consumer&) = delete;

  /// Sends a request and waits for the result.
  /// @throws jdk::ExecutionException with a dubbo::RemotingException as its cause.
  std::string call(const std::string& data);

  /// Sends a request and returns at once. A pool handles the response.
  dubbo::AsyncRpcResult callAsync(const std::string& data);

  /// Closes the connections, which fails the calls in flight, and waits for the threads.
  void stop();

  [[nodiscard]] std::size_t pendingCalls() const { return futures_.size(); }
  [[nodiscard]] const Census& census() const { return census_; }
  /// The most threads that its pools had, added up. It is known after `stop`.
  [[nodiscard]] int largestPoolSizes() const { return largestPoolSizes_; }

 private:
  void connect();
  dubbo::AsyncRpcResult start(const std::string& data,
                              std::shared_ptr<jdk::ExecutorService> executor);

  const ConsumerOptions options_;
  Census census_;
  Transport transport_;  // Before all that can hold one of its channels.
  hardened::PendingFutures futures_;
  std::vector<dubbo::Pool> pools_;
  std::vector<std::shared_ptr<dubbo::ChannelHandler>> handlers_;
  std::vector<dubbo::ChannelPtr> channels_;
  std::atomic<std::uint64_t> callsMade_ = 0;
  int largestPoolSizes_ = 0;
};

}  // namespace poolbook::rpc
