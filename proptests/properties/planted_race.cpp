// A program with a data race, on purpose. Its test passes only if ThreadSanitizer reports it.
//
// It also shows that the runtimes hide nothing: the scheduler runs one thread at a time, but must
// not let its own hand-offs count as synchronisation.

#include <array>
#include <string_view>

#include "poolbook/jdk/executors.hpp"
#include "poolbook/scheduler/scheduler.hpp"
#include "poolbook/sync/latch.hpp"

namespace poolbook {
namespace {

// [planted]
void raceOnTwoWorkers() {
  // ThreadSanitizer can miss two writes at the very same instant, but not a thousand pairs.
  std::array<long, 1000> unguarded{};
  sync::CountDownLatch bothStarted(2);
  sync::CountDownLatch bothWrote(2);
  const auto task = [&] {
    bothStarted.countDown();
    bothStarted.await();
    for (long& counter : unguarded) {
      ++counter;
    }
    bothWrote.countDown();
    bothWrote.await();
  };
  const auto pool = jdk::newFixedThreadPool(2);
  pool->execute(task);
  pool->execute(task);
}
// [/planted]

}  // namespace
}  // namespace poolbook

int main(int argc, char** argv) {
  using poolbook::scheduler::Threads;
  const std::string_view runtime = argc > 1 ? argv[1] : "none";
  if (runtime == "none") {
    poolbook::raceOnTwoWorkers();
  } else {
    poolbook::scheduler::run(poolbook::raceOnTwoWorkers,
                             runtime == "observed" ? Threads::Observed : Threads::Scheduled);
  }
}
