/// @file
/// What some steps read and wrote: enough to tell whether their order matters.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>

#include "poolbook/sync/detail/runtime.hpp"

namespace poolbook::scheduler::detail {

/// Two sets of things, with a bit for each. In a large test several things share a bit, which makes
/// for a longer search but never for a wrong one.
class Footprint {
 public:
  enum class Thing : std::uint8_t {};

  /// A timeout writes it. Looking at the time reads it, as does setting or cancelling a deadline.
  static constexpr Thing kClock{0};
  /// Stands for the parking of every thread that is not running. Starting one reads it.
  static constexpr Thing kUnstarted{1};

  /// Whether a thread is parked, or has a permit.
  static Thing parkingOf(int strand) { return Thing(kFirstParking + (strand % kStrands)); }
  /// Waking a thread reads this. Before the start, that would have had no effect.
  static Thing startOf(int strand) { return Thing(kFirstStart + (strand % kStrands)); }
  /// The Cell::number for the n-th cell that a run makes.
  static std::uint8_t numberOfCell(unsigned n) {
    return static_cast<std::uint8_t>(kFirstCell + (n % (kBits - kFirstCell)));
  }
  /// A cell that was made outside the run has the number 0, and so shares the clock's bit.
  static Thing of(const sync::detail::Cell& cell) { return Thing{cell.number}; }

  /// For steps whose effects are not known.
  static Footprint everything() {
    Footprint all;
    all.reads_.set();
    all.writes_.set();
    return all;
  }

  void read(Thing thing) { reads_[static_cast<std::size_t>(thing)] = true; }
  void write(Thing thing) { writes_[static_cast<std::size_t>(thing)] = true; }
  void add(const Footprint& other) {
    reads_ |= other.reads_;
    writes_ |= other.writes_;
  }

  /// Whether one of the two wrote something that the other used.
  [[nodiscard]] bool conflictsWith(const Footprint& other) const {
    return ((writes_ & (other.reads_ | other.writes_)) | (reads_ & other.writes_)).any();
  }

  bool operator==(const Footprint&) const = default;

 private:
  static constexpr int kBits = 128;
  static constexpr int kFirstParking = 2;
  static constexpr int kStrands = 12;
  static constexpr int kFirstStart = kFirstParking + kStrands;
  static constexpr int kFirstCell = kFirstStart + kStrands;

  std::bitset<kBits> reads_;
  std::bitset<kBits> writes_;
};

/// What happened between one choice and the next.
struct Stretch {
  enum class End : std::uint8_t {
    Pause,      ///< Its thread could go on.
    Stop,       ///< Its thread has blocked or ended.
    Quiet,      ///< No thread at all can run.
    WithinStep  ///< The choice is not of a thread: it is of the waiter to wake, for example.
  };

  Footprint touched;
  Footprint awaited;  ///< Reads the locks that kept other threads from running.
  End end = End::Pause;
  /// It began with a timeout, while just one thread could run. With none, that is not an option.
  bool timedOutBesideOne = false;
  bool cancelledTimeout = false;  ///< It woke a thread that was waiting with a deadline.
  bool timeoutIsPending = false;  ///< At its end, some thread is waiting with one.
};

}  // namespace poolbook::scheduler::detail
