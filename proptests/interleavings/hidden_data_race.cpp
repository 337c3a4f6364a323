// A data race that happens only if the writer is paused at one point. With an argument, this
// replays that token. find_and_replay.cmake runs it under ThreadSanitizer.

#include <iostream>

#include "poolbook/scheduler/explore.hpp"
#include "poolbook/sync/atomic.hpp"

namespace poolbook {
namespace {

void publishTooSoon() {
  sync::Atomic<bool> ready{"ready"};
  sync::Atomic<int> progress{"progress"};
  int data = 0;
  const auto writer = [&] {
    ready.store(true);  // The mistake: the data is not there yet.
    progress.store(1);
    data = 42;
    ready.store(true);
  };
  const auto reader = [&] {
    if (ready.load()) {
      scheduler::recordOutcome(std::to_string(data));
    }
  };
  scheduler::concurrently({{"writer", writer}, {"reader", reader}});
}

}  // namespace
}  // namespace poolbook

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace poolbook;
  const scheduler::SearchResult result =
      argc > 1 ? scheduler::replay(publishTooSoon, argv[1]) : scheduler::explore(publishTooSoon);
  std::cout << result.toString();
  return result.violation ? 1 : 0;
}
