/// @file
/// A schedule is a series of choices. These are the words for them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "poolbook/scheduler/detail/footprint.hpp"

namespace poolbook::scheduler::detail {

/// One thing that could happen next.
struct Option {
  enum class Kind : std::uint8_t { Run, Spin, TimeOut, WakeWaiter, Oddity };

  Kind kind = Kind::Run;
  int target = 0;  ///< The strand's id, the waiter's place in line, or 1 if the oddity happens.
  int cost = 0;    ///< 1 for a preemption.
  /// A digest of the program's whole state and of this option. Equal digests have equal futures.
  /// It is 0 unless the Chooser wants digests.
  std::uint64_t digest = 0;
  /// Comes with the digest. It names the strand better than an id, which depends on the order of
  /// unrelated starts.
  std::uint64_t history = 0;
  /// It starts a twin, and an earlier option starts the thread that the twin mirrors.
  bool isMirror = false;
};

/// Where a choice is made: at this strand's n-th step. Unlike a count of all the choices so far,
/// it usually still means the same place after an earlier choice is changed.
struct Place {
  int strand = 0;
  int step = 0;

  auto operator<=>(const Place&) const = default;
};

/// A choice of anything but the first option. A list of these is a whole schedule.
struct Deviation {
  Place place;
  int target = 0;

  bool operator==(const Deviation&) const = default;
};

using Schedule = std::vector<Deviation>;

class Chooser {
 public:
  virtual ~Chooser() = default;

  /// Asked first, if the running strand could simply go on. True means that it does, whatever the
  /// other options are. That is so at most steps, and saves listing them.
  virtual bool passes(Place /*place*/) { return false; }

  /// Whether the next `choose` is not just a repeat, and so will look at each Option in full.
  [[nodiscard]] virtual bool isOnNewGround() const { return false; }

  /// Whether it will look at Option::digest.
  [[nodiscard]] virtual bool wantsDigests() const { return false; }

  /// Whether the rest of this run needs neither digests nor footprints.
  [[nodiscard]] virtual bool isDoneWithHistory() const { return true; }

  /// Whether to be asked even where there is only one option, as a person who takes each step is.
  [[nodiscard]] virtual bool takesEveryStep() const { return false; }

  /// Whether to be told of each Stretch, and asked at every switch even if there is one option.
  [[nodiscard]] virtual bool followsStretches() const { return false; }
  /// Called on new ground: before each `choose`, and whenever no thread can run.
  virtual void observe(const Stretch& /*stretch*/) {}

  /// Returns an index into `options`. The first costs nothing, and there are at least two unless it
  /// takes every step.
  virtual std::size_t choose(Place place, std::span<const Option> options) = 0;
};

/// Such as `s1-1.4.2-2.9.3`: the format's version, then strand.step.target for each deviation.
std::string tokenOf(const Schedule& schedule);
/// @throws BadToken
Schedule scheduleOf(const std::string& token);

/// Folds `value` into `digest`, so that order matters and every bit affects every other.
constexpr std::uint64_t mix(std::uint64_t digest, std::uint64_t value) {
  // One wide multiplication, with its halves folded together. The constants are just irregular.
  const auto product =
      static_cast<__uint128_t>(digest ^ 0x9E37'79B9'7F4A'7C15) * (value ^ 0xBF58'476D'1CE4'E5B9);
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

}  // namespace poolbook::scheduler::detail
