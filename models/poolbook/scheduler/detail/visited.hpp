/// @file
/// The states that a search has reached, in a bounded amount of memory.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <vector>

namespace poolbook::scheduler::detail {

/// Several threads may use it at once.
class Visited {
 public:
  /// Returns whether the caller should go on from this state: that is, unless somebody has reached
  /// it before at no more cost. Once the table is full, a state that is not in it always counts as
  /// new. That repeats work, but misses nothing.
  bool claim(std::uint64_t digest, int cost);

 private:
  /// 64 parts of 2^18 entries of 16 bytes: 256 MiB, for 12 million states.
  static constexpr std::size_t kParts = 64;
  static constexpr std::size_t kMostEntriesInAPart = std::size_t{1} << 18;

  struct Entry {
    std::uint64_t digest = 0;
    int cost = -1;  // Below 0 in an empty entry.
  };

  /// A hash table with a lock of its own, so that threads seldom meet.
  struct alignas(64) Part {
    Entry& entryFor(std::uint64_t digest);
    [[nodiscard]] bool isCrowded() const { return 4 * used >= 3 * entries.size(); }
    void grow();

    std::mutex mutex;
    std::vector<Entry> entries;
    std::size_t used = 0;
  };

  std::array<Part, kParts> parts_;
};

}  // namespace poolbook::scheduler::detail
