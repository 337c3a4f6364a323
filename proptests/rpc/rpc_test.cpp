// The RPC pair over real sockets. Gates decide the order of events. Timeouts are an hour, so a call
// that ends has not been rescued by one, except in the test of the timeout itself.

#include <chrono>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "poolbook/jdk/executors.hpp"
#include "poolbook/sync/latch.hpp"

#include "fake_provider.hpp"
#include "rpc/consumer.hpp"
#include "rpc/provider.hpp"
#include "rpc/wire.hpp"

namespace poolbook::rpc {
namespace {

using namespace std::chrono_literals;
using sync::CountDownLatch;

/// The status and the text of the error with which a call ends.
std::string failureOf(const std::function<std::string()>& call) {
  try {
    return "no failure: " + call();
  } catch (const jdk::ExecutionException& failure) {
    try {
      std::rethrow_exception(failure.getCause());
    } catch (const dubbo::RemotingException& cause) {
      return std::to_string(static_cast<int>(cause.getStatus())) + " " + cause.what();
    }
  }
}

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

/// Echoes a request, but holds one that says `block` until the gate opens.
struct GatedService {
  CountDownLatch entered;
  CountDownLatch gate;

  ProviderOptions provider(const std::string& parameters) {
    const auto service = [this](const dubbo::Request& request) {
      if (request.data == "block") {
        entered.countDown();
        gate.await();
      }
      if (request.data == "throw") {
        throw std::runtime_error("no such order");
      }
      return request.data == "huge" ? std::string(kMaxDataBytes + 1, 'x') : request.data;
    };
    return {.service = service, .parameters = parameters, .ioThreads = 1, .logger = nullptr};
  }
};

class EachModel : public testing::TestWithParam<ThreadModel> {
 protected:
  static ConsumerOptions consumerOf(std::uint16_t port) {
    return {.port = port, .model = GetParam(), .timeout = 1h, .logger = nullptr};
  }

  GatedService service;
};

INSTANTIATE_TEST_SUITE_P(, EachModel, testing::Values(ThreadModel::Cached, ThreadModel::Threadless),
                         [](const auto& test) {
                           return test.param == ThreadModel::Cached ? "Cached" : "Threadless";
                         });

TEST_P(EachModel, AnyBytesUpToTheLimitComeBack) {
  const Provider provider(service.provider(""));
  Consumer consumer(consumerOf(provider.port()));
  for (const std::string& data :
       {std::string(), std::string("a\0\xff", 3), std::string(kMaxDataBytes, 'x')}) {
    EXPECT_TRUE(consumer.call(data) == data);
    EXPECT_TRUE(consumer.callAsync(data).get() == data);
  }
  EXPECT_EQ(consumer.pendingCalls(), 0);
}

TEST_P(EachModel, OnlyTheThreadlessCallerDecodesItsOwnResponse) {
  const Provider provider(service.provider(""));
  ConsumerOptions options = consumerOf(provider.port());
  options.decode = [](const std::string&) { return sync::Thread::current().getName(); };
  Consumer consumer(options);
  EXPECT_EQ(consumer.call(""), GetParam() == ThreadModel::Threadless ? "main" : "io-1");
  EXPECT_CONTAINS(consumer.callAsync("").get(),
                  GetParam() == ThreadModel::Threadless ? "pool-" : "io-1");
}

TEST_P(EachModel, ABurstOfResponsesTakesAThreadEachUnlessTheCallersHandleThem) {
  constexpr int kCallers = 40;
  CountDownLatch allBeingHandled(kCallers);
  const Provider provider(service.provider(""));
  ConsumerOptions options = consumerOf(provider.port());
  options.onResponse = [&] {
    allBeingHandled.countDown();
    allBeingHandled.await();
  };
  Consumer consumer(options);
  const auto call = [&] { return consumer.call("x"); };
  const auto callers =
      jdk::newFixedThreadPool(kCallers, jdk::numberedThreadFactory({.name = "caller-"}));
  for (const auto& result : callers->invokeAll(std::vector(kCallers, call))) {
    EXPECT_EQ(result.get(), "x");
  }
  EXPECT_EQ(consumer.census().table()["response"]["pool"].threads,
            GetParam() == ThreadModel::Cached ? kCallers : 0);
}

TEST_P(EachModel, UnderDirectABlockedHandlerStallsOtherCalls) {
  const Provider provider(service.provider("dispatcher=direct"));
  ConsumerOptions options = consumerOf(provider.port());
  options.connections = 2;
  Consumer consumer(options);
  const auto blocked = consumer.callAsync("block");
  service.entered.await();
  // It is on another connection, but that has the same IO thread.
  const auto other = consumer.callAsync("other");
  EXPECT_THROW(other.get(50ms), jdk::TimeoutException);
  service.gate.countDown();
  EXPECT_EQ(other.get(), "other");
}

TEST_P(EachModel, UnderAllABlockedHandlerStallsNoOtherCall) {
  const Provider provider(service.provider("dispatcher=all"));
  Consumer consumer(consumerOf(provider.port()));
  const auto blocked = consumer.callAsync("block");
  service.entered.await();
  EXPECT_EQ(consumer.call("other"), "other");
  EXPECT_FALSE(blocked.getResponseFuture().isDone());
}

TEST_P(EachModel, AFullPoolAnswersAtOnce) {
  // The queue has room for the first request while the worker handles the `connected` event.
  const Provider provider(service.provider("dispatcher=all&threads=1&queues=1"));
  Consumer consumer(consumerOf(provider.port()));
  const auto running = consumer.callAsync("block");
  service.entered.await();
  const auto queued = consumer.callAsync("queued");
  const std::string failure = failureOf([&] { return consumer.call("one too many"); });
  EXPECT_CONTAINS(failure, "100 the pool of server 127.0.0.1:" + std::to_string(provider.port()));
  EXPECT_CONTAINS(failure, "EXHAUSTED");
  EXPECT_EQ(consumer.pendingCalls(), 2);
}

TEST_P(EachModel, AProviderThatDiesEndsItsCallsAndLaterOnes) {
  Provider provider(service.provider(""));
  Consumer consumer(consumerOf(provider.port()));
  const auto killer = sync::startThread("killer", [&] {
    service.entered.await();
    provider.stop();
  });
  EXPECT_CONTAINS(failureOf([&] { return consumer.call("block"); }), "35 lost the connection");
  killer->join();
  EXPECT_CONTAINS(failureOf([&] { return consumer.call("later"); }), "35 lost the connection");
  EXPECT_EQ(consumer.pendingCalls(), 0);
  EXPECT_THROW(Consumer(consumerOf(provider.port())), dubbo::RemotingException);
}

TEST_P(EachModel, ABadFrameEndsTheCallAndSaysWhy) {
  const std::string good = encode(dubbo::Response{.data = "result"});
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "the other end closed it"},
      {good.substr(0, 5), "cut in the middle of a frame"},
      {good.substr(0, 16), "cut in the middle of a frame"},
      {good.substr(0, 19), "cut in the middle of a frame"},
      {good.substr(0, 12) + "\xff\xff\xff\xff", "4294967295 bytes is above the limit"},
      {"HTTP/1.1 400 Bad", "does not speak this wire format"},
  };
  for (const auto& [reply, cause] : cases) {
    const FakeProvider provider(reply);
    Consumer consumer(consumerOf(provider.port()));
    EXPECT_CONTAINS(failureOf([&] { return consumer.call(""); }), cause);
    EXPECT_EQ(consumer.pendingCalls(), 0);
  }
}

TEST_P(EachModel, ACallThatCannotBeMadeOrAnsweredFailsAlone) {
  const Provider provider(service.provider(""));
  ConsumerOptions options = consumerOf(provider.port());
  options.decode = [](const std::string& data) {
    return data == "garbled" ? throw std::runtime_error("bad field") : data;
  };
  Consumer consumer(options);
  const auto failure = [&](const std::string& data) {
    return failureOf([&] { return consumer.call(data); });
  };
  EXPECT_CONTAINS(failure(std::string(kMaxDataBytes + 1, 'x')), "90 a frame of 1048577 bytes");
  EXPECT_CONTAINS(failure("huge"), "70 a result of 1048577 bytes");
  EXPECT_EQ(failure("throw"), "70 no such order");
  EXPECT_EQ(failure("garbled"), "90 cannot handle the response: bad field");
  EXPECT_EQ(consumer.call("fine"), "fine");
  EXPECT_EQ(consumer.pendingCalls(), 0);
}

TEST_P(EachModel, ALateReplyGoesToThePoolAndIsOnlyLogged) {
  CountDownLatch logged;
  const Provider provider(service.provider(""));
  ConsumerOptions options = consumerOf(provider.port());
  options.timeout = 1ms;
  options.logger = [&](const std::string& warning) {
    EXPECT_EQ(warning, "a response came for call 0, which is over");
    logged.countDown();
  };
  Consumer consumer(options);
  EXPECT_CONTAINS(failureOf([&] { return consumer.call("block"); }), "timed out after 1 ms");
  EXPECT_EQ(consumer.pendingCalls(), 0);
  service.gate.countDown();
  logged.await();
  EXPECT_EQ(consumer.census().table()["response"]["pool"].events, 1);
}

TEST_P(EachModel, StoppingLeavesNoCallPendingAndNoThread) {
  for (const std::string dispatcher : {"all", "direct", "message", "execution", "connection"}) {
    GatedService held;
    sync::ThreadPtr serving;
    ProviderOptions options = held.provider("dispatcher=" + dispatcher);
    options.service = [&, inner = options.service](const dubbo::Request& request) {
      serving = sync::Thread::current().shared_from_this();
      return inner(request);
    };
    Provider provider(options);
    Consumer consumer(consumerOf(provider.port()));
    const auto call = consumer.callAsync("block");
    sync::ThreadPtr completing;
    call.getResponseFuture().whenComplete(
        [&](const auto&) { completing = sync::Thread::current().shared_from_this(); });
    held.entered.await();

    consumer.stop();
    EXPECT_CONTAINS(failureOf([&] { return call.get(); }), "this end is stopping");
    EXPECT_EQ(consumer.pendingCalls(), 0);
    provider.stop();
    for (const sync::ThreadPtr& thread : {serving, completing}) {
      EXPECT_EQ(thread->getState(), sync::Thread::State::Finished) << thread->getName();
    }
  }
}

TEST(Provider, ItListensOnLoopbackOnly) {
  std::ifstream sockets("/proc/net/tcp");
  if (!sockets) {
    GTEST_SKIP() << "this system does not list its sockets in /proc";
  }
  const Provider provider(GatedService().provider(""));
  std::ostringstream address;
  address << "0100007F:" << std::hex << std::uppercase << std::setw(4) << std::setfill('0')
          << provider.port();
  EXPECT_CONTAINS(std::string(std::istreambuf_iterator(sockets), {}), address.str());
}

}  // namespace
}  // namespace poolbook::rpc
