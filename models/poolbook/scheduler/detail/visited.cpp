#include "poolbook/scheduler/detail/visited.hpp"

#include <algorithm>
#include <utility>

#include "poolbook/scheduler/detail/unobserved.hpp"

namespace poolbook::scheduler::detail {

bool Visited::claim(std::uint64_t digest, int cost) {
  Part& part = parts_[digest % kParts];
  const UnobservedLock lock(part.mutex);
  if (part.isCrowded() && part.entries.size() < kMostEntriesInAPart) {
    part.grow();
  }
  Entry& entry = part.entryFor(digest);
  if (entry.cost < 0) {
    if (!part.isCrowded()) {
      entry = {digest, cost};
      ++part.used;
    }
    return true;
  }
  // More can still happen from a state that is reached more cheaply than before.
  return std::exchange(entry.cost, std::min(entry.cost, cost)) > cost;
}

Visited::Entry& Visited::Part::entryFor(std::uint64_t digest) {
  for (std::uint64_t slot = digest / kParts;; ++slot) {
    Entry& entry = entries[slot & (entries.size() - 1)];
    if (entry.cost < 0 || entry.digest == digest) {
      return entry;
    }
  }
}

void Visited::Part::grow() {
  const std::size_t size = std::max<std::size_t>(16, 2 * entries.size());
  for (const Entry& entry : std::exchange(entries, std::vector<Entry>(size))) {
    if (entry.cost >= 0) {
      entryFor(entry.digest) = entry;
    }
  }
}

}  // namespace poolbook::scheduler::detail
