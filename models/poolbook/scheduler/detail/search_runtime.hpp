/// @file
/// The runtime under a search. It runs one schedule, asking a Chooser wherever there is a choice.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "poolbook/scheduler/detail/blind_spots.hpp"
#include "poolbook/scheduler/detail/effect.hpp"
#include "poolbook/scheduler/detail/histories.hpp"
#include "poolbook/scheduler/detail/tracer.hpp"
#include "poolbook/scheduler/detail/virtual_runtime.hpp"
#include "poolbook/scheduler/detail/watchdog.hpp"
#include "poolbook/scheduler/explore.hpp"

namespace poolbook::scheduler::detail {

/// How much of a run is written down. Each includes the one before it.
enum class Tracing : std::uint8_t { Off, Steps, Watches };

/// What came of one run.
struct RunReport {
  std::optional<Violation> violation;
  Tracer trace;  ///< Empty unless it was asked for.
  Schedule schedule;
  int preemptions = 0;
  int choices = 0;
  bool leftThreads = false;
  bool isStuck = false;
  std::vector<std::string> outcomes;
};

inline bool usesFibers(const SearchOptions& options) {
  return options.backEnd != BackEnd::Threads && newFiberCarrier != nullptr;
}

/// What the runs of one job have in common.
struct Equipment {
  Carriers& spares;  ///< Taken and returned, which is much faster than making them.
  Watchdog& watchdog;
  BlindSpots& blindSpots;
};

/// One strand runs at a time, and may be paused before each atomic operation or lock.
///
/// It is never paused before an unlock, a park or an unpark. Nobody can see whether a lock is held
/// without waiting for it, and an unpark has the same effect before a park as after it. So a pause
/// there would add only schedules that end like one already covered. That holds for `sync`. The
/// objects of `stdlike` ask for more pauses, in search_runtime_objects.cpp.
class SearchRuntime final : public VirtualRuntime {
 public:
  SearchRuntime(Chooser& chooser, const SearchOptions& options, Equipment equipment,
                Tracing tracing);

  RunReport runOnce(const Test& test);

  /// @throws sync::IllegalStateException outside a search.
  static SearchRuntime& current();
  /// Null outside a search.
  static SearchRuntime* find() {
    return dynamic_cast<SearchRuntime*>(sync::detail::context.runtime);
  }

  /// Runs `body`. What it throws is a violation.
  void failingOnException(const std::function<void()>& body);
  void addUnexplored(int levels, InTrace inTrace);
  /// These have just been started, to race with each other or with those already running.
  void expectToShare(const std::vector<sync::ThreadPtr>& actors);
  /// The last strand to be started mirrors the one before it.
  void markLastAsTwin();
  /// The caller is about to end, and nothing that it still does is of interest.
  void retireCaller();
  void fail(Violation::Kind kind, const std::string& invariant, const std::string& detail);
  void recordOutcome(const std::string& outcome);
  void note(const std::string& text);
  /// If not, notes and watches are ignored, and a test can save itself the making of them.
  [[nodiscard]] bool isWrittenDown() const { return tracing_ != Tracing::Off; }
  void watch(Watch watch);
  /// The caller is starting an OS thread.
  void noticeNewThread();
  /// Never returns: leaves the caller's fiber, from wherever it is.
  static void leaveFiber() { currentStrand().carrier->suspend(); }

  // For a Chooser that shows its choice to a person. Call them only from Chooser::choose.

  [[nodiscard]] const Recording& recordedSoFar() const { return report_.trace.recording(); }
  using VirtualRuntime::liveStrands;

  /// For testing the search: a digest of the run as far as it was explored. Runs that differ only
  /// in the order of unrelated steps have the same one. A run that repeats another has none.
  std::optional<std::uint64_t> digestOfRun();

  // For `stdlike`, in search_runtime_objects.cpp.

  /// Differs from that of every other run in the process, and is not 0.
  std::uint64_t serial();
  /// Returns when the caller may use the object and, with `untilFree`, the cell is not locked.
  void beforeStepOn(const sync::detail::Cell& cell, bool untilFree, Where where);
  /// Returns the tracer, if the step belongs in a trace.
  Tracer* afterStepOn(sync::detail::Cell& cell, Effect effect, bool countsAsSharing);
  /// A second pause, between a step and the plain code after it. Another thread may destroy the
  /// object meanwhile, so only its address is used.
  void lingerAt(const sync::detail::Cell* cell, Where where);
  /// The same, for a caller that has just started a thread.
  void lingerAfterStart(Where where);
  /// A yield that may be only a hint, so that the caller might also go straight on.
  void giveWay(Where where);
  bool wakesSpuriously();
  using VirtualRuntime::currentStrand;

  sync::TimePoint now() override;
  void start(sync::ThreadPtr thread, Where where) override;
  void park(sync::Deadline deadline, Where where) override;
  void unpark(sync::Thread& thread, Where where) override;
  void yield(Where where) override;
  void beforeAccess(sync::detail::Cell& cell, Where where) override;
  void afterAccess(sync::detail::Cell& cell, const sync::detail::Access& access,
                   Where where) override;
  void beforeLock(sync::detail::Cell& cell, Where where) override;
  void beforeUnlock(sync::detail::Cell& cell, Where where) override;
  void willRelock(sync::detail::Cell& cell) override;
  std::uint8_t numberCell() override;
  std::size_t chooseWaiter(std::size_t waiters) override;

 private:
  /// What the search knows about a strand.
  struct Progress {
    History history;
    int steps = 0;
    bool justChosen = false;  // Woken or started, and its first step is still to come.
    bool hasRun = false;
    bool isTwin = false;
    bool retiring = false;
    bool holdsJoinLock = false;  // Kept up only in a traced run.
    // Above 0 from a yield until its next turn. Later yields have higher numbers.
    int yieldedAt = 0;
    const sync::detail::Cell* lingersAt = nullptr;
  };

  std::unique_ptr<Carrier> newCarrier() override;
  void retire(std::unique_ptr<Carrier> carrier) override;
  void becameReady(Strand& strand) override;
  Strand* turnEnded(Strand* self) override;
  void wasInspected() override { stretch_.touched = Footprint::everything(); }
  bool givesUp() override;

  void awaitTurn(const sync::detail::Cell* lock, Where where);
  void pauseBeforeStep(const sync::detail::Cell* lock, Where where);
  bool goesStraightOn(const sync::detail::Cell* lock, Where where);
  void remember(sync::detail::Cell& cell, bool writes);
  // Apart, so that a search, which does not trace, saves no registers for them.
  [[gnu::cold]] void traceAccess(const sync::detail::Cell& cell, const sync::detail::Access& access,
                                 Where where);
  [[gnu::cold]] void traceLock(const sync::detail::Cell& cell, Where where);
  void setLocked(sync::detail::Cell& cell, bool locked, Where where);
  bool listOptions(const Strand* self);
  void timeOut(const Strand& first);
  void listSpinners(const Strand* self);
  Option choose(Stretch::End end);
  void reportStretch(Stretch::End end);
  void noteWaiting(const Strand* self);
  bool choosesOddity(int& timesSoFar, int mostTimes);
  int& looksAt(const sync::detail::Cell* cell);
  void failAsStuck(const std::string& detail);
  [[gnu::cold]] void noteSharing(const sync::detail::Cell& cell, bool writes);
  void markMirrors();
  void addDigests();
  void digestWhatWasExplored();
  std::uint64_t digestOfState();
  Progress& progressOf(const Strand& strand) {
    return progress_[static_cast<std::size_t>(strand.id)];
  }
  Progress& ownProgress() { return progress_[static_cast<std::size_t>(running_)]; }
  [[nodiscard]] bool isExploring() const { return unexplored_ == 0 && !report_.violation; }
  [[nodiscard]] bool isTracing() const {
    return tracing_ != Tracing::Off && hidden_ == 0 && !report_.violation;
  }
  /// Null unless the caller's steps belong in a trace.
  Tracer* tracer();
  /// Null too for the steps that starting, ending and joining a thread are made of.
  Tracer* tracerFor(Where where);

  // Only the strand whose turn it is touches these, always unobserved.
  Chooser& chooser_;
  const SearchOptions& options_;
  Carriers& spares_;
  Watchdog& watchdog_;
  BlindSpots& blindSpots_;
  std::optional<Sharing> sharing_;  // Only until every thread is known to share something.
  std::function<void()> body_;
  Carriers used_;
  const Tracing tracing_;
  RunReport report_;
  std::vector<Progress> progress_;  // By strand id. Ended strands keep their entries.
  std::vector<Option> available_;
  int running_ = 0;
  int unexplored_ = 0;
  int hidden_ = 0;
  bool keepsHistory_ = true;
  bool testIsOver_ = false;
  int steps_ = 0;
  int yields_ = 0;
  int spinsInARow_ = 0;
  const bool followsStretches_ = chooser_.followsStretches();
  Stretch stretch_;  // Since the last choice.
  unsigned cells_ = 0;
  std::uint64_t exploredDigest_ = 0;
  int stepsLookedAt_ = 0;

  // For `stdlike`.
  std::uint64_t serial_ = 0;
  int spuriousWakeUps_ = 0;
  int ignoredYields_ = 0;
  int waysGivenInARow_ = 0;
  // How often the strand `looker_` has looked at each object, with no change or switch in between.
  int looker_ = 0;
  std::vector<std::pair<const sync::detail::Cell*, int>> looks_;

  // Once this is set, the search has gone on without this run, and the references above dangle.
  std::atomic<bool> isAbandoned_ = false;
};

}  // namespace poolbook::scheduler::detail
