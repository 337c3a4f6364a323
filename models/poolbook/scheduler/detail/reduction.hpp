/// @file
/// Partial-order reduction that is sound under a bound on preemptions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "poolbook/scheduler/detail/chooser.hpp"
#include "poolbook/scheduler/detail/footprint.hpp"

namespace poolbook::scheduler::detail {

/// Follows a depth-first search, and says which of its options need not be tried.
///
/// There are two rules. Each skips a schedule only if some steps in it could be moved earlier, with
/// the same result and *no more preemptions*, to give a schedule that the search tries sooner.
///
/// 1. **Preempt as late as possible.** The search tries a switch after a step before it tries the
///    same switch before that step. It notes what the others touch during the thread's *absence*.
///    If none of that conflicts with the step, the earlier switch would show nothing new.
/// 2. **Do not go back to a thread for nothing.** A thread that has been tried at a choice *sleeps*
///    while the other options are, until something conflicts with what it did.
///
/// docs/search-speed.md counts the preemptions.
class Reduction {
 public:
  explicit Reduction(int bound) : bound_(bound) {}

  // What the search does. It does not report the choices that a run only repeats.

  void observe(const Stretch& stretch);
  /// A new choice, after `cost` preemptions. The calls below are about the last one.
  void push(Place place, std::span<const Option> options, int cost);
  /// @param path Differs for every branch of the search.
  void take(std::size_t option, std::uint64_t path);
  /// The option is covered elsewhere, and so what it leads to will not be observed here.
  void passBy(std::size_t option);
  void pop();
  /// The run went on to its end in a way that was not observed.
  void loseTrack();

  // What it asks.

  bool skips(std::size_t option);
  /// What is explored from a state depends on this too, so hashing must add it to the digest.
  [[nodiscard]] std::uint64_t contextOf(std::size_t option) const;
  /// Whether a higher bound might have kept something from being skipped.
  [[nodiscard]] bool hitBound() const { return hitBound_; }

 private:
  /// An option, and what has been learnt by trying it.
  struct Branch {
    Option option;
    /// What its thread does first: one step if it only goes on, and otherwise its whole turn.
    std::optional<Footprint> opening;
    /// All that can be touched before the thread that was running runs again.
    Footprint meanwhile = Footprint::everything();
    bool meanwhileHitBound = false;
    bool isNeedless = false;  ///< By rule 1.
  };

  /// A thread that stopped at an earlier choice, and has not run since.
  struct Absence {
    int strand = 0;
    Branch* branch = nullptr;  ///< The one that was taken there.
    Footprint lastStep;
    /// Runs with more preemptions than this teach nothing about the switch before `lastStep`. That
    /// one is a preemption, so if this one was free, the limit is one below the bound.
    int mostCost = 0;
    std::uint64_t path = 0;

    /// If so, there is nothing more to learn.
    [[nodiscard]] bool hasConflict() const { return branch->meanwhile.conflictsWith(lastStep); }
  };

  struct Sleeper {
    int strand = 0;
    std::uint64_t history = 0;
    Footprint opening;
    bool wasPreempted = false;
  };

  struct Choice {
    int strand = 0;  ///< The one that was running.
    int cost = 0;
    Stretch before;
    std::vector<Branch> branches;
    std::vector<Absence> absences;
    std::vector<Sleeper> sleepers;
    std::size_t taken = 0;

    [[nodiscard]] bool goesOnAt(std::size_t option) const {
      return before.end == Stretch::End::Pause && option == 0;
    }
    [[nodiscard]] bool switchesAt(std::size_t option) const {
      return before.end != Stretch::End::WithinStep && !goesOnAt(option);
    }
    [[nodiscard]] int costAfter(std::size_t option) const {
      return cost + branches[option].option.cost;
    }
    [[nodiscard]] bool prolongs(const Absence& absence, std::size_t option) const;
    [[nodiscard]] std::optional<Sleeper> sleeperFor(std::size_t tried, std::size_t option) const;
  };

  Choice& last() { return choices_[depth_ - 1]; }
  [[nodiscard]] const Choice& last() const { return choices_[depth_ - 1]; }
  [[nodiscard]] std::optional<Footprint> stepBeforeLast() const;

  void learnOpening(const Stretch& stretch);
  void learnMeanwhile(const Stretch& stretch);
  void beginAbsence(std::size_t option, std::uint64_t path);
  bool staysAsleep(const Sleeper& sleeper, std::size_t option);

  const int bound_;
  std::vector<Choice> choices_;  // Those from depth_ on are kept only for their memory.
  std::size_t depth_ = 0;
  bool hitBound_ = false;

  // As of the latest step.
  Stretch stretch_;
  std::vector<Absence> absences_;
  std::vector<Sleeper> sleepers_;
  Branch* turn_ = nullptr;  // The branch that began this turn, while its opening is being learnt.
  Footprint turnSoFar_;
};

}  // namespace poolbook::scheduler::detail
