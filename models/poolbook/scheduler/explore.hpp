/// @file
/// Runs code that uses `sync` or `stdlike` under every schedule up to a bound.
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

#include <chrono>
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
#include "poolbook/sync/where.hpp"

namespace poolbook::scheduler {

/// For SearchOptions::bound: every schedule, however many preemptions it has.
inline constexpr int kNoBound = std::numeric_limits<int>::max();

/// What the threads of a test really run on. Both visit the same schedules.
enum class BackEnd : std::uint8_t {
  Fastest,  ///< Fibers if the program is linked with `poolbook::fibers`, and otherwise threads.
  Threads,  ///< An OS thread for each. Sanitizers need this, and so does a test's own
            ///< `thread_local`.
  Fibers,   ///< All on one OS thread. It is an error if the program has none.
};

/// How far a search goes.
/// @threads A value. @java None.
struct SearchOptions {
  /// The most preemptions in one schedule. A *preemption* is a switch away from a thread that could
  /// have gone on, or a timeout that fires while some thread could still run.
  int bound = 2;
  /// After the bounded search, this many more schedules with no bound: half random, half PCT.
  std::int64_t samples = 0;
  /// The same seed gives the same samples.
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
  /// What the threads run on.
  BackEnd backEnd = BackEnd::Fastest;
  /// How many runs of the bounded search go on at once. Above 1, the runs must share nothing, and
  /// the count of schedules and the violation that is found first can vary.
  int jobs = 1;
  /// The most waits on a `stdlike` condition variable, in one schedule, that end for no reason.
  /// Each costs a preemption.
  int spuriousWakeUps = 1;
  /// A thread that takes no step for this long, in real time, is Violation::Kind::Stuck. Time in
  /// which it gets no processor does not count. So is a test that spends this long in real sleeps.
  std::chrono::milliseconds patience = std::chrono::seconds(7);
  /// Also skips a switch that makes no difference to any step. That is several times faster, and
  /// still reaches every way in which a run can end, but not every state on the way. So use it
  /// only if the threads share nothing but `sync` objects and the data that those protect: a plain
  /// count of the threads that are inside some code, for example, may never show two.
  bool reduction = false;
  /// Skips the schedules in which an Actor that is a twin starts before the one that it mirrors.
  /// Outcomes are then complete but for swapping the two.
  bool symmetry = false;
};

/// One line of a schedule.
/// @threads A value. @java None.
struct TraceStep {
  int thread = 0;    ///< An index into Violation::threads.
  std::string what;  ///< Such as `read ctl = RUNNING, count 1`.
  /// Why the previous thread stopped, if this step is on another.
  std::string switchReason;
  std::string function;  ///< Empty for a note.
  std::string file;      ///< The source file that took the step, if that is known.
  int line = 0;          ///< Its line in that file.
  /// Only from `record`: each value given to `watch` that has changed, by its name.
  std::map<std::string, std::string> watched;
  /// Only from `record`: each thread that has now become `ready`, `blocked` or `ended`.
  std::map<std::string, std::string> threadStates;
};

/// Something that went wrong, and a schedule that makes it happen.
/// @threads A value. @java None.
struct Violation {
  /// The ways in which a run can fail.
  enum class Kind : std::uint8_t {
    Invariant,  ///< A `check` failed.
    Exception,  ///< A thread threw, and nothing caught it.
    Deadlock,   ///< Every thread is blocked for good.
    NeverEnds,  ///< The run passed SearchOptions::maxSteps.
    DataRace,   ///< ThreadSanitizer reported one.
    Stuck,      ///< A thread waited where the search cannot see. There is no trace.
  };

  Kind kind = Kind::Invariant;  ///< How the run failed.
  std::string invariant;        ///< What should have held.
  std::string detail;           ///< What was seen instead.
  int preemptions = 0;          ///< How many the schedule has.
  /// Names the schedule, for `replay`. It is good for as long as the code takes the same steps.
  std::string token;
  std::vector<std::string> threads;  ///< The threads' names.
  std::vector<TraceStep> trace;      ///< The steps, in order.

  /// The broken invariant, and the schedule with a column for each thread.
  [[nodiscard]] std::string toString() const;
};

/// Exactly what a search looked at.
/// @threads A value. @java None.
struct Coverage {
  int completeBound = -1;             ///< Every schedule up to here was covered. -1 if none.
  std::int64_t schedulesAtBound = 0;  ///< The runs that it took to cover that bound.
  std::int64_t schedules = 0;         ///< Runs in the bounded search, at all its bounds together.
  bool exhaustive = false;     ///< No schedule needs a higher bound, and there is no warning.
  bool cutShort = false;       ///< By SearchOptions::maxSchedules.
  bool givenSchedule = false;  ///< There was no search: one given schedule was run.
  std::int64_t samples = 0;    ///< Schedules run with no bound, after that.
  std::uint64_t seed = 0;      ///< The seed of those samples.

  /// What was covered, in words.
  [[nodiscard]] std::string toString() const;
};

/// What a search found, and where it looked.
/// @threads A value. @java None.
struct SearchResult {
  /// The first one found, with its schedule made as short as possible.
  std::optional<Violation> violation;
  Coverage coverage;  ///< What a result with no violation is worth.
  /// Every different text that was given to recordOutcome.
  std::set<std::string> outcomes;
  /// Each sign that the test has code which the search cannot see. With any, it is not a pass.
  std::vector<std::string> warnings;

  /// Whether there is neither a violation nor a warning.
  [[nodiscard]] bool passed() const { return !violation && warnings.empty(); }

  /// The warnings. Then the violation and how to replay it, or else what was covered.
  [[nodiscard]] std::string toString() const;
};

/// A replay token is malformed, or does not fit the test.
/// @threads A value. @java None.
class BadToken : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// What a search runs, again and again, on a thread named `main`. It must build all that it uses
/// afresh, and do the same thing whenever it is given the same schedule.
using Test = std::function<void()>;

/// Searches depth first, with the bound raised from 0 one at a time, until it finds a violation.
/// The threads of a run that deadlocks, never ends or is stuck are left as they are for good.
/// @param test What to run under each schedule.
/// @param options How far to go.
/// @throws sync::IllegalArgumentException for an option out of range, or a back end that is
/// missing.
/// @throws sync::IllegalStateException if it notices that the test is not deterministic.
/// @threads Call it from outside any run.
/// @java None.
SearchResult explore(const Test& test, const SearchOptions& options = {});

/// Runs one schedule again.
/// @param test The one that the search ran.
/// @param token A Violation::token.
/// @param options Those of the search.
/// @throws BadToken if the token is malformed, or does not fit the test.
/// @throws sync::IllegalArgumentException for an option out of range, or a back end that is
/// missing.
/// @threads Call it from outside any run.
/// @java None.
SearchResult replay(const Test& test, const std::string& token, const SearchOptions& options = {});

/// Every step of one schedule, whether or not anything went wrong.
/// @threads A value. @java None.
struct Recording {
  std::vector<std::string> threads;  ///< The names of those that took a step.
  std::vector<TraceStep> trace;      ///< The steps, in order.
};

/// Like `replay`, for showing a run.
/// @param test What it throws is thrown again here.
/// @param token With none, it runs the schedule that preempts nobody.
/// @param options Those of the search.
/// @throws BadToken if the token is malformed, or does not fit the test.
/// @throws sync::IllegalStateException if a thread waits where the search cannot see.
/// @threads Call it from outside any run.
/// @java None.
Recording record(const Test& test, const std::optional<std::string>& token = std::nullopt,
                 const SearchOptions& options = {});

/// Runs one schedule, given as a list that a property-testing library can generate and shrink.
/// @param test What to run.
/// @param choices The option to take at each choice, modulo their number. Option 0 preempts nobody,
/// and is taken once the list ends.
/// @param options As for a search.
/// @throws sync::IllegalArgumentException for an option out of range, or a back end that is
/// missing.
/// @threads Call it from outside any run.
/// @java None.
SearchResult runWithChoices(const Test& test, const std::vector<unsigned>& choices,
                            const SearchOptions& options = {});

/// @name For use inside a Test
/// @{

/// One thread for `concurrently`.
/// @threads A value. @java None.
struct Actor {
  std::string name;            ///< Heads its column in a trace.
  std::function<void()> body;  ///< What it does.
  /// A promise, for SearchOptions::symmetry: it takes the same steps as the actor before it, no
  /// check or other thread tells the two apart, and neither is still waiting once all are blocked.
  bool isTwin = false;
};

/// Runs the actors on threads of their own, all starting together. It returns when they have ended
/// and every other thread is blocked.
/// @param actors A name and a body for each thread.
/// @throws sync::IllegalArgumentException if the first is a twin.
/// @throws sync::IllegalStateException outside a test.
/// @threads Call it from the test's own thread.
/// @java None.
void concurrently(const std::vector<Actor>& actors, sync::Where where = sync::Where::current());

/// Whether the steps of an unexplored part are Hidden from the trace, or Shown in it.
enum class InTrace : std::uint8_t { Hidden, Shown };

/// Runs code under one fixed schedule. Use it for setting up and clearing away.
/// @param part That code.
/// @param inTrace Whether the trace shows its steps.
/// @throws sync::IllegalStateException outside a test.
/// @threads Call it from the test's own thread.
/// @java None.
void unexplored(const std::function<void()>& part, InTrace inTrace = InTrace::Hidden);

/// Records a violation if something is false. The run then goes on to its end, unexplored.
/// @param holds What should be true.
/// @param invariant The same, in words.
/// @param detail What was seen instead.
/// @throws sync::IllegalStateException outside a test.
/// @threads Any thread of the test may call it.
/// @java None.
void check(bool holds, const std::string& invariant, const std::string& detail = "");

/// Adds to SearchResult::outcomes.
/// @param outcome How this run ended, in words.
/// @throws sync::IllegalStateException outside a test.
/// @threads Any thread of the test may call it.
/// @java None.
void recordOutcome(const std::string& outcome);

/// Adds a line to the trace, in the calling thread's column.
/// @param text That line.
/// @throws sync::IllegalStateException outside a test.
/// @threads Any thread of the test may call it.
/// @java None.
void note(const std::string& text);

/// Whether this run is being written down. Few are, and the rest ignore `note` and `watch`.
/// @throws sync::IllegalStateException outside a test.
/// @threads Any thread of the test may call it. It must take the same steps whatever the answer.
/// @java None.
bool isTraced();

/// What a function given to `watch` reads: AtomicsOnly, or also what is kept UnderLocks.
enum class Reads : std::uint8_t { AtomicsOnly, UnderLocks };

/// Has `record` read a value at each traced step, without that being a step itself.
/// @param name The value's key in TraceStep::watched.
/// @param read Gives the value. What it reads must outlast the traced steps.
/// @param reads A `read` that takes locks is skipped while any thread holds a lock.
/// @throws sync::IllegalStateException outside a test.
/// @threads Any thread of the test may call it.
/// @java None.
void watch(const std::string& name, std::function<std::string()> read, Reads reads);

/// @}

}  // namespace poolbook::scheduler
