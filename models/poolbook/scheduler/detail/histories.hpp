/// @file
/// Happens-before hashing: telling that two schedules have led to the same state.
#pragma once

#include <cstdint>

#include "poolbook/scheduler/detail/chooser.hpp"
#include "poolbook/sync/detail/runtime.hpp"

namespace poolbook::scheduler::detail {

/// A digest of all that one thread has done, and of all that it could have learnt by doing it.
///
/// A thread is deterministic, so its state depends only on which write each of its reads saw. If
/// every thread has the same history under two schedules, then those differ only in the order of
/// steps that do not affect each other. No value or address ever has to be looked at.
class History {
 public:
  /// Reads do not affect one another, so the cell sums them: their order leaves no trace.
  void read(sync::detail::Cell& cell) {
    add(cell.writeHistory);
    cell.readHistory += digest_;
  }

  /// Taking or releasing a lock counts as a write too.
  void write(sync::detail::Cell& cell) {
    add(cell.writeHistory);
    add(cell.readHistory);
    cell.writeHistory = digest_;
    cell.readHistory = 0;
  }

  /// Anything else that the thread did or learnt, such as the time.
  void add(std::uint64_t fact) { digest_ = mix(digest_, fact); }

  /// The history that a thread started by this one begins with.
  History fork() {
    History child = *this;
    child.add(1);
    add(2);
    return child;
  }

  [[nodiscard]] std::uint64_t digest() const { return digest_; }

 private:
  std::uint64_t digest_ = 0;
};

}  // namespace poolbook::scheduler::detail
