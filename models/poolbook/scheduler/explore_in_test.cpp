// The part of explore.hpp that a Test calls.

#include <atomic>
#include <utility>

#include "poolbook/scheduler/detail/search_runtime.hpp"
#include "poolbook/scheduler/explore.hpp"

namespace poolbook::scheduler {

using detail::SearchRuntime;

void concurrently(const std::vector<Actor>& actors, sync::Where where) {
  SearchRuntime& runtime = SearchRuntime::current();
  if (!actors.empty() && actors.front().isTwin) {
    throw sync::IllegalArgumentException("the first actor has nobody before it to be a twin of");
  }
  std::vector<sync::ThreadPtr> threads;
  std::atomic<std::size_t> ended = 0;
  // Starting and joining the threads are not what is being tested, so they add no schedules.
  unexplored([&] {
    for (const Actor& actor : actors) {
      threads.push_back(sync::startThread(actor.name, [&] {
        runtime.failingOnException(actor.body);
        runtime.retireCaller();
        ended.fetch_add(1, std::memory_order_relaxed);
      }));
      if (actor.isTwin) {
        runtime.markLastAsTwin();
      }
    }
  });
  runtime.expectToShare(threads);
  const auto joinAll = [&] {
    for (const sync::ThreadPtr& thread : threads) {
      thread->joinUninterruptibly(where);
    }
  };

  settle();
  if (ended.load(std::memory_order_relaxed) == actors.size()) {
    unexplored(joinAll);
  } else {
    joinAll();  // An actor is waiting for a timeout, or for ever.
    settle();
  }
}

void unexplored(const std::function<void()>& part, InTrace inTrace) {
  SearchRuntime& runtime = SearchRuntime::current();
  runtime.addUnexplored(1, inTrace);
  try {
    part();
  } catch (...) {
    runtime.addUnexplored(-1, inTrace);
    throw;
  }
  runtime.addUnexplored(-1, inTrace);
}

void check(bool holds, const std::string& invariant, const std::string& detail) {
  SearchRuntime& runtime = SearchRuntime::current();
  if (!holds) {
    runtime.fail(Violation::Kind::Invariant, invariant, detail);
  }
}

void recordOutcome(const std::string& outcome) {
  SearchRuntime::current().recordOutcome(outcome);
}

void note(const std::string& text) {
  SearchRuntime::current().note(text);
}

bool isTraced() {
  return SearchRuntime::current().isWrittenDown();
}

void watch(const std::string& name, std::function<std::string()> read, Reads reads) {
  SearchRuntime::current().watch({name, std::move(read), reads});
}

}  // namespace poolbook::scheduler
