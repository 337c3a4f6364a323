/// @file
/// How a benchmark learns that all its tasks have run. Tally.java does the same.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <thread>

namespace poolbook::bench {

using Clock = std::chrono::steady_clock;

/// A pool that loses a task, or runs one twice, must not get a time.
inline void requireTotal(std::int64_t total, std::int64_t expected) {
  if (total != expected) {
    throw std::runtime_error("the tasks add up to " + std::to_string(total) + ", not " +
                             std::to_string(expected));
  }
}

/// Counts finished tasks, for a pool of up to 64 threads.
///
/// With one shared counter, the workers would fight over its cache line, and we would time that.
/// So each thread counts in a slot of its own, and only the waiter adds them up.
class Tally {
 public:
  void countOne() {
    std::atomic<std::int64_t>& count = slots_[slotOfThisThread()].count;
    count.store(count.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }

  /// Sleeps between looks, because spinning would take a core from the workers.
  void awaitTotal(std::int64_t expected) const {
    const auto giveUpAt = Clock::now() + std::chrono::minutes(1);
    while (total() < expected && Clock::now() < giveUpAt) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    requireTotal(total(), expected);
  }

 private:
  static constexpr std::size_t kSlots = 64;

  struct alignas(128) Slot {  // Two cache lines, since processors fetch them in pairs.
    std::atomic<std::int64_t> count = 0;
  };

  static std::size_t slotOfThisThread() {
    static std::atomic<std::size_t> threadsSeen = 0;
    thread_local const std::size_t slot = threadsSeen++ % kSlots;
    return slot;
  }

  [[nodiscard]] std::int64_t total() const {
    std::int64_t sum = 0;
    for (const Slot& slot : slots_) {
      sum += slot.count.load(std::memory_order_acquire);
    }
    return sum;
  }

  std::array<Slot, kSlots> slots_;
};

}  // namespace poolbook::bench
