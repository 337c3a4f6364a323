/// @file
/// Runs code that uses `sync` under every schedule up to a bound.
///
///     const scheduler::SearchResult result = scheduler::explore([] {
///       sync::Atomic<int> count{"count"};
///       const auto add = [&] { count.store(count.load() + 1); };
///       scheduler::concurrently({{"A", add}, {"B", add}});
///       scheduler::check(count.load() == 2, "no update is lost");
///     });
///     std::cout << result.toString();
///
/// docs/search.md says what a pass does and does not prove.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "poolbook/scheduler/scheduler.hpp"

namespace poolbook::scheduler {

/// For SearchOptions::bound: every schedule, however many preemptions it has.
inline constexpr int kNoBound = std::numeric_limits<int>::max();

struct SearchOptions {
  /// The most preemptions in one schedule. A *preemption* is a switch away from a thread that could
  /// have gone on, or a timeout that fires while some thread could still run.
  int bound = 2;
  /// After the bounded search, this many more schedules with no bound: half random, half PCT.
  std::int64_t samples = 0;
  std::uint64_t seed = 1;
  /// The bounded search is cut short after this many schedules in all.
  std::int64_t maxSchedules = 10'000'000;
  /// A schedule with more steps than this is taken never to end.
  int maxSteps = 20'000;
  /// Skips a schedule that differs from an earlier one only in the order of unrelated steps.
  bool hashing = true;
  /// Lets a signal wake any waiter, although sync::Condition really wakes the oldest.
  bool anyWaiterMayWake = true;
  /// Called now and then with the current bound, and the number of schedules so far.
  std::function<void(int bound, std::int64_t schedules)> progress;
};

/// One line of a schedule.
struct TraceStep {
  int thread = 0;    ///< An index into Violation::threads.
  std::string what;  ///< Such as `read ctl = RUNNING, count 1`.
  /// Why the previous thread stopped, if this step is on another.
  std::string switchReason;
  std::string function;  ///< Empty for a note.
  std::string file;
  int line = 0;
  /// Only from `record`: each value given to `watch` that has changed, by its name.
  std::map<std::string, std::string> watched;
};

struct Violation {
  enum class Kind : std::uint8_t { Invariant, Exception, Deadlock, NeverEnds, DataRace };

  Kind kind = Kind::Invariant;
  std::string invariant;
  std::string detail;
  int preemptions = 0;
  /// Names the schedule, for `replay`. It is good for as long as the code takes the same steps.
  std::string token;
  std::vector<std::string> threads;
  std::vector<TraceStep> trace;

  /// The broken invariant, and the schedule with a column for each thread.
  [[nodiscard]] std::string toString() const;
};

/// Exactly what a search looked at.
struct Coverage {
  int completeBound = -1;             ///< Every schedule up to here was covered. -1 if none.
  std::int64_t schedulesAtBound = 0;  ///< The runs that it took to cover that bound.
  std::int64_t schedules = 0;         ///< Runs in the bounded search, at all its bounds together.
  bool exhaustive = false;            ///< No schedule has more preemptions than completeBound.
  bool cutShort = false;              ///< By SearchOptions::maxSchedules.
  bool givenSchedule = false;         ///< There was no search: one given schedule was run.
  std::int64_t samples = 0;
  std::uint64_t seed = 0;

  [[nodiscard]] std::string toString() const;
};

struct SearchResult {
  /// The first one found, with its schedule made as short as possible.
  std::optional<Violation> violation;
  Coverage coverage;
  /// Every different text that was given to recordOutcome.
  std::set<std::string> outcomes;

  /// The violation and how to replay it, or else what was covered.
  [[nodiscard]] std::string toString() const;
};

/// A replay token is malformed, or does not fit the test.
class BadToken : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// What a search runs, again and again, on a thread named `main`. It must build all that it uses
/// afresh, and do the same thing whenever it is given the same schedule.
using Test = std::function<void()>;

/// Searches depth first, with the bound raised from 0 one at a time, until it finds a violation.
/// The threads of a run that deadlocks or never ends are left suspended for good.
/// @throws sync::IllegalStateException if it notices that the test is not deterministic.
SearchResult explore(const Test& test, const SearchOptions& options = {});

/// Runs the one schedule that a Violation::token names. @throws BadToken
SearchResult replay(const Test& test, const std::string& token, const SearchOptions& options = {});

/// Every step of one schedule, whether or not anything went wrong.
struct Recording {
  std::vector<std::string> threads;  ///< The names of those that took a step.
  std::vector<TraceStep> trace;      ///< The steps, in order.
};

/// Like `replay`, for showing a run. With no token it runs the schedule that preempts nobody.
/// What the test itself throws is thrown again here.
Recording record(const Test& test, const std::optional<std::string>& token = std::nullopt,
                 const SearchOptions& options = {});

/// Runs the schedule that takes option `choices[i]`, modulo their number, at its i-th choice.
/// Option 0 preempts nobody, and is taken once the list ends. This suits a property-testing
/// library, which can generate the list and shrink it.
SearchResult runWithChoices(const Test& test, const std::vector<unsigned>& choices,
                            const SearchOptions& options = {});

/// @name For use inside a Test
/// Each throws sync::IllegalStateException outside one.
/// @{

struct Actor {
  std::string name;
  std::function<void()> body;
};

/// Runs the actors on threads of their own, all starting together. It returns when they have ended
/// and every other thread is blocked.
void concurrently(const std::vector<Actor>& actors);

enum class InTrace : std::uint8_t { Hidden, Shown };

/// Runs `part` under one fixed schedule. Use it for setting up and clearing away.
void unexplored(const std::function<void()>& part, InTrace inTrace = InTrace::Hidden);

/// Records a violation unless `holds`. The run goes on to its end, unexplored.
void check(bool holds, const std::string& invariant, const std::string& detail = "");

/// Adds to SearchResult::outcomes.
void recordOutcome(const std::string& outcome);

/// Adds a line to the trace, in the calling thread's column.
void note(const std::string& text);

/// Whether a function given to `watch` takes any lock.
enum class Reads : std::uint8_t { AtomicsOnly, UnderLocks };

/// Has `record` call `read` at each traced step, without that being a step itself. One that takes
/// locks is skipped while any thread holds a lock. What it reads must outlast the traced steps.
void watch(const std::string& name, std::function<std::string()> read, Reads reads);

/// @}

}  // namespace poolbook::scheduler
