#include "poolbook/races/call_races.hpp"

#include <atomic>
#include <chrono>
#include <memory>

#include <fmt/format.h>

#include "poolbook/dubbo/dispatch/dispatcher_registry.hpp"
#include "poolbook/dubbo/exchange_handler.hpp"
#include "poolbook/dubbo/threadless_executor.hpp"
#include "poolbook/dubbo/v2_7/pending_futures.hpp"
#include "poolbook/dubbo/v2_7/threadless_executor.hpp"
#include "poolbook/hardened/threadless_executor.hpp"
#include "poolbook/jdk/synchronous_queue.hpp"
#include "poolbook/jdk/thread_pool_executor.hpp"
#include "poolbook/races/rig.hpp"
#include "poolbook/scenario/thread_watch.hpp"

namespace poolbook::races {

namespace {

using scheduler::concurrently;
using scheduler::note;
using scheduler::unexplored;

constexpr std::string_view kDubbo27 = "dubbo@2.7";
constexpr std::string_view kDubbo33 = "dubbo@3.3";
constexpr std::string_view kHardened = "hardened";
constexpr std::uint64_t kCallId = 1;

class CountingChannel final : public dubbo::Channel {
 public:
  void send(const dubbo::Message& message) override {
    note(fmt::format("reply with status {}",
                     static_cast<int>(std::get<dubbo::Response>(message).status)));
    replies.fetch_add(1, std::memory_order_relaxed);
  }
  [[nodiscard]] std::string describe() const override { return "the other end"; }

  std::atomic<int> replies = 0;
};

std::unique_ptr<dubbo::PendingFutures> futuresFor(std::string_view version) {
  if (version == kDubbo27) {
    return std::make_unique<dubbo::v2_7::PendingFutures>(note);
  }
  if (version == kDubbo33) {
    return std::make_unique<dubbo::PendingFutures>(note);
  }
  return std::make_unique<hardened::PendingFutures>(note);
}

/// One end of a connection, with a pool of one thread and no queue. Building it is not explored.
class Endpoint {
 public:
  Endpoint(std::string_view version, const std::string& dispatcher) : version_(version) {
    unexplored([&] {
      futures_ = futuresFor(version);
      pool_ = jdk::makePool({.workQueue = std::make_shared<jdk::SynchronousQueue>(),
                             .threadFactory = jdk::numberedThreadFactory({.name = "worker-"})});
      handler_ = dubbo::DispatcherRegistry().wrap({
          .handler = std::make_shared<dubbo::ExchangeHandler>(nullptr, futures_.get(), note),
          .url = dubbo::Url::valueOf("dubbo://host:1?dispatcher=" + dispatcher),
          .pool = pool_.get(),
          .futures = futures_.get(),
          .logger = note,
      });
      scheduler::settle();
    });
  }

  ~Endpoint() {  // NOLINT(bugprone-exception-escape): only outside a search, where none can exist.
    unexplored([this] {
      if (caller_) {
        caller_->interrupt();
        caller_->joinUninterruptibly();
      }
      gate_.countDown();
      pool_->close();  // Its worker may still be using the table.
      futures_.reset();
      call_.reset();
      pool_.reset();
    });
  }

  Endpoint(const Endpoint&) = delete;
  Endpoint& operator=(const Endpoint&) = delete;

  // Set-ups.

  /// A thread makes a synchronous call, and waits for it.
  void startWaitingCaller() {
    unexplored([this] {
      startCall(newCallerExecutor());
      caller_ = sync::startThread("caller", [this] { awaitCall(); });
      scheduler::settle();
    });
  }

  void startAsynchronousCall() {
    unexplored([this] {
      startCall(pool_);
      scheduler::settle();
    });
  }

  // What the threads do.

  void fillPool() {
    try {
      pool_->execute([this] { gate_.awaitUninterruptibly(); });
    } catch (const jdk::RejectedExecutionException&) {
      note("the pool was busy already");
    }
  }

  void receive(const dubbo::Message& message) {
    dubbo::deliver(*handler_, channel_, [&] { handler_->received(channel_, message); }, note);
  }

  void loseConnection() {
    dubbo::deliver(*handler_, channel_, [&] { futures_->closeChannel(*channel_); }, note);
  }

  void interruptCaller() { caller_->interrupt(); }

  // What the invariants read.

  [[nodiscard]] bool callerReturned() const { return callerReturned_; }
  [[nodiscard]] bool callIsOver() const { return call_->isDone() && futures_->size() == 0; }
  [[nodiscard]] int replies() const { return channel_->replies; }

  [[nodiscard]] std::string describe() const {
    if (!call_) {
      return fmt::format("{} replies were sent", replies());
    }
    return fmt::format(
        "the future is {}, the table holds {}, and {}", call_->isDone() ? "done" : "pending",
        futures_->size(),
        caller_ && !callerReturned() ? "the caller is still waiting" : "nobody is waiting");
  }

 private:
  [[nodiscard]] std::shared_ptr<jdk::ExecutorService> newCallerExecutor() const {
    if (version_ == kDubbo27) {
      return std::make_shared<dubbo::v2_7::ThreadlessExecutor>(*pool_, note);
    }
    if (version_ == kDubbo33) {
      return std::make_shared<dubbo::ThreadlessExecutor>(note);
    }
    return std::make_shared<hardened::ThreadlessExecutor>(note);
  }

  void startCall(std::shared_ptr<jdk::ExecutorService> executor) {
    call_ = futures_->newFuture(*channel_, kCallId, dubbo::PendingFutures::kDefaultTimeout,
                                std::move(executor));
  }

  void awaitCall() {
    try {
      note("get returns " +
           dubbo::AsyncRpcResult(call_).get(dubbo::PendingFutures::kDefaultTimeout));
    } catch (const std::exception& error) {
      note(std::string("get throws: ") + error.what());
    }
    callerReturned_.store(true, std::memory_order_relaxed);
  }

  const std::string_view version_;
  const std::shared_ptr<CountingChannel> channel_ = std::make_shared<CountingChannel>();
  sync::CountDownLatch gate_;
  std::unique_ptr<dubbo::PendingFutures> futures_;
  std::shared_ptr<jdk::ThreadPoolExecutor> pool_;
  std::shared_ptr<dubbo::ChannelHandler> handler_;
  std::shared_ptr<dubbo::DefaultFuture> call_;
  sync::ThreadPtr caller_;
  std::atomic<bool> callerReturned_ = false;
};

struct CallInvariant {
  std::string_view name;
  std::string_view statement;
  bool (*holds)(const Endpoint&);
  bool judgedAfterTimeouts = false;
};

constexpr CallInvariant kCallEnds{"every-call-ends",
                                  "every future completes and leaves the table of pending calls",
                                  [](const Endpoint& end) { return end.callIsOver(); }, true};
// This one is judged before the clock runs out, since the caller's own deadline would hide it.
constexpr CallInvariant kCallerReleased{
    "caller-is-released", "a call that is over releases its caller at once",
    [](const Endpoint& end) { return !end.callIsOver() || end.callerReturned(); }};
constexpr CallInvariant kOneReply{"one-reply", "a two-way request gets exactly one reply",
                                  [](const Endpoint& end) { return end.replies() == 1; }};

struct CallRace {
  std::string_view name;
  std::string_view story;
  std::string_view defaultPool;
  std::vector<std::string_view> pools = {kDubbo27, kDubbo33, kHardened};
  std::string dispatcher = "all";
  void (*play)(Endpoint&) = nullptr;
  CallInvariant invariant;
};

NamedRace entryFor(const CallRace& race) {
  const auto test = [race](std::string_view version) {
    Endpoint end(version, race.dispatcher);
    race.play(end);
    if (race.invariant.judgedAfterTimeouts) {
      unexplored(Rig::runOutTheClock, scheduler::InTrace::Shown);
    }
    unexplored([&] {
      if (const CallInvariant& invariant = race.invariant; !invariant.holds(end)) {
        scheduler::check(false, fmt::format("{} ({})", invariant.name, invariant.statement),
                         end.describe());
      }
    });
  };
  return {
      .name = race.name,
      .story = race.story,
      .invariant = race.invariant.name,
      .statement = race.invariant.statement,
      .defaultPool = race.defaultPool,
      .pools = race.pools,
      .on = [test](std::string_view version) -> scheduler::Test {
        return [=] {
          if (scheduler::isTraced()) {
            scenario::watchThreads();
          }
          test(version);
        };
      },
  };
}

void interruptWaitingCaller(Endpoint& end) {
  end.startWaitingCaller();
  concurrently({{"interrupter", [&] { end.interruptCaller(); }}});
}

void closeUnderWaitingCaller(Endpoint& end) {
  end.startWaitingCaller();
  concurrently({{"closer", [&] { end.loseConnection(); }}});
}

void fillPoolUnderAsynchronousCall(Endpoint& end) {
  end.startAsynchronousCall();
  concurrently({{"submitter", [&] { end.fillPool(); }}});
}

void requestAtFillingPool(Endpoint& end) {
  concurrently({{"io", [&] { end.receive(dubbo::Request{kCallId}); }},
                {"submitter", [&] { end.fillPool(); }}});
}

// The timeout needs no thread of ours: the search may fire it at any step. There is no interrupt,
// which would wake the caller whatever else went wrong.
void endThreeWays(Endpoint& end) {
  end.startWaitingCaller();
  concurrently({{"io", [&] { end.receive(dubbo::Response{kCallId, dubbo::Status::Ok, "42"}); }},
                {"closer", [&] { end.loseConnection(); }}});
}

void endFourWays(Endpoint& end) {
  end.startWaitingCaller();
  concurrently({{"io", [&] { end.receive(dubbo::Response{kCallId, dubbo::Status::Ok, "42"}); }},
                {"interrupter", [&] { end.interruptCaller(); }},
                {"closer", [&] { end.loseConnection(); }}});
}

}  // namespace

std::vector<NamedRace> callRaces() {
  return {
      entryFor({.name = "interrupted-caller",
                .story = "A caller is interrupted while it waits for a response that never comes.",
                .defaultPool = kDubbo27,
                .play = interruptWaitingCaller,
                .invariant = kCallEnds}),
      entryFor({.name = "threadless-lost-wakeup",
                .story = "The connection is lost while a caller waits.",
                .defaultPool = kDubbo33,
                .play = closeUnderWaitingCaller,
                .invariant = kCallerReleased}),
      entryFor({.name = "timeout-rejected",
                .story = "An asynchronous call times out while its pool fills up.",
                .defaultPool = kDubbo33,
                .play = fillPoolUnderAsynchronousCall,
                .invariant = kCallEnds}),
      entryFor({.name = "double-reply",
                .story = "Under the execution dispatcher, a request arrives as the pool fills up.",
                .defaultPool = kDubbo33,
                .pools = {kDubbo27, kDubbo33},
                .dispatcher = "execution",
                .play = requestAtFillingPool,
                .invariant = kOneReply}),
      entryFor(
          {.name = "four-ways-to-end",
           .story = "A response, a timeout, an interrupt and a lost connection all reach one call.",
           .defaultPool = kHardened,
           .play = endFourWays,
           .invariant = kCallEnds}),
      entryFor(
          {.name = "three-ways-to-wake",
           .story = "A response, a timeout and a lost connection all reach one waiting caller.",
           .defaultPool = kHardened,
           .play = endThreeWays,
           .invariant = kCallerReleased}),
  };
}

}  // namespace poolbook::races
