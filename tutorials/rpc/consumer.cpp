#include "consumer.hpp"

#include <utility>

#include "poolbook/dubbo/dispatch/dispatcher_registry.hpp"
#include "poolbook/dubbo/exchange_handler.hpp"
#include "poolbook/dubbo/pools/abort_policy_with_report.hpp"

namespace poolbook::rpc {

using dubbo::ChannelHandler;
using dubbo::ChannelPtr;
using dubbo::Response;
using dubbo::Status;

namespace {

/// Does some work on each successful response, on whichever thread passes it through.
class ResponseStage final : public dubbo::ChannelHandlerDelegate {
 public:
  ResponseStage(std::shared_ptr<ChannelHandler> handler, std::function<void(Response&)> work)
      : ChannelHandlerDelegate(std::move(handler)), work_(std::move(work)) {}

  void received(const ChannelPtr& channel, const dubbo::Message& message) override {
    dubbo::Message result = message;
    if (auto* response = std::get_if<Response>(&result);
        response != nullptr && response->status == Status::Ok) {
      try {
        work_(*response);
      } catch (const std::exception& error) {
        *response = {response->id, Status::ClientError,
                     std::string("cannot handle the response: ") + error.what()};
      }
    }
    next()->received(channel, result);
  }

 private:
  std::function<void(Response&)> work_;
};

}  // namespace

Consumer::Consumer(ConsumerOptions options)
    : options_(std::move(options)),
      transport_(options_.ioThreads, options_.logger),
      futures_(options_.logger) {
  if (options_.connections < 1) {
    throw jdk::IllegalArgumentException("a consumer needs at least one connection");
  }
  try {
    while (std::ssize(channels_) < options_.connections) {
      connect();
    }
  } catch (...) {
    stop();
    throw;
  }
}

// The two models are built from the same parts. They differ in how many pools there are, and in
// which side of the dispatcher the decoder is on.
void Consumer::connect() {
  const bool cached = options_.model == ThreadModel::Cached;
  const auto url = dubbo::Url::valueOf("poolbook://127.0.0.1:" + std::to_string(options_.port) +
                                       "?threadname=pool");
  if (cached || pools_.empty()) {
    pools_.push_back(
        dubbo::cachedThreadPool(url, dubbo::AbortPolicyWithReport("pool", url, options_.logger)));
  }
  const auto decode = [this](Response& response) {
    census_.record("decode");
    response.data = options_.decode ? options_.decode(response.data) : response.data;
  };

  // From the top, where events end up, down to the IO thread.
  std::shared_ptr<ChannelHandler> handler =
      std::make_shared<dubbo::ExchangeHandler>(nullptr, &futures_, options_.logger);
  if (options_.onResponse) {
    handler =
        std::make_shared<ResponseStage>(handler, [this](Response&) { options_.onResponse(); });
  }
  if (!cached) {
    handler = std::make_shared<ResponseStage>(handler, decode);
  }
  handler = dubbo::DispatcherRegistry().wrap({.handler = counting(census_, handler),
                                              .url = url,
                                              .pool = pools_.back().get(),
                                              .futures = &futures_,
                                              .logger = options_.logger});
  if (cached) {
    handler = std::make_shared<ResponseStage>(handler, decode);
  }
  handlers_.push_back(handler);
  channels_.push_back(transport_.connect(options_.port, *handler));
}

std::string Consumer::call(const std::string& data) {
  if (options_.model == ThreadModel::Cached) {
    return callAsync(data).get();
  }
  return start(data, std::make_shared<hardened::ThreadlessExecutor>(options_.logger)).get();
}

dubbo::AsyncRpcResult Consumer::callAsync(const std::string& data) {
  return start(data, nullptr);  // With no executor of its own, the connection's pool is used.
}

dubbo::AsyncRpcResult Consumer::start(const std::string& data,
                                      std::shared_ptr<jdk::ExecutorService> executor) {
  const std::uint64_t id = callsMade_++;
  dubbo::Channel& channel = *channels_[id % channels_.size()];
  // Into the table first: the response can arrive before `send` has returned.
  const dubbo::AsyncRpcResult result(
      futures_.newFuture(channel, id, options_.timeout, std::move(executor)));
  try {
    channel.send(dubbo::Request{id, data});
  } catch (const dubbo::RemotingException& error) {
    futures_.received({id, error.getStatus(), error.what()});
  }
  return result;
}

void Consumer::stop() {
  transport_.stop();
  for (const dubbo::Pool& pool : pools_) {
    largestPoolSizes_ += pool->getLargestPoolSize();
  }
  pools_.clear();  // Dropping a pool lets its tasks finish, and joins its threads.
}

}  // namespace poolbook::rpc
