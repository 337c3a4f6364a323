/// @file
/// Sends events through a real dispatcher, and reports where each one went.
#pragma once

#include <cstdint>
#include <memory>

#include "poolbook/dubbo/dispatch/wrapped_channel_handler.hpp"
#include "poolbook/jdk/thread_pool_executor.hpp"
#include "poolbook/spec/dispatch.hpp"

namespace poolbook::scenario {

/// Use it inside scheduler::run. The thread that calls it plays the IO thread.
class DispatchDriver {
 public:
  explicit DispatchDriver(spec::Dispatcher dispatcher);

  /// With `full`, the shared pool and the future's executor are both busy meanwhile.
  spec::Delivery send(spec::Event event, bool full);

 private:
  class Witness;

  void deliver(spec::Event event);
  void deliverToWaitingCaller(const dubbo::Response& response);

  std::shared_ptr<Witness> witness_;
  dubbo::PendingFutures futures_{nullptr};
  std::shared_ptr<jdk::ThreadPoolExecutor> pool_;
  std::shared_ptr<jdk::ThreadPoolExecutor> futureExecutor_;
  std::shared_ptr<dubbo::ChannelHandler> handler_;
  std::uint64_t lastId_ = 0;
};

}  // namespace poolbook::scenario
