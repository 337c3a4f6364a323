// What the search's runtime does as a thread takes its steps. Picking the next thread is in
// search_runtime_choices.cpp.

#include "poolbook/scheduler/detail/search_runtime.hpp"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>

#include "poolbook/scheduler/detail/places.hpp"

namespace poolbook::scheduler::detail {

using sync::detail::Access;
using sync::detail::Cell;

namespace {

// Two parts of every sync::Thread.
constexpr std::string_view kJoinLock = "join lock";
constexpr std::string_view kThreadState = "thread state";

}  // namespace

SearchRuntime::SearchRuntime(Chooser& chooser, const SearchOptions& options, Equipment equipment,
                             Tracing tracing)
    : chooser_(chooser),
      options_(options),
      spares_(equipment.spares),
      watchdog_(equipment.watchdog),
      blindSpots_(equipment.blindSpots),
      tracing_(tracing),
      progress_(1) {
  // A recording has no warnings, and with hundreds of threads this would be half its cost.
  if (blindSpots_.needsSharing() && tracing != Tracing::Watches) {
    sharing_.emplace();
  }
  constexpr std::size_t kUsualThreads = 8;
  progress_.reserve(kUsualThreads);
  available_.reserve(kUsualThreads);
  used_.reserve(kUsualThreads);
}

RunReport SearchRuntime::runOnce(const Test& test) {
  const int reportsBefore = sanitizerReports();
  body_ = [this, &test] {
    failingOnException(test);
    const Unobserved unobserved;
    report_.trace.forgetWatches();  // What they read is gone.
    testIsOver_ = true;
  };
  try {
    run(body_);
  } catch (const Deadlock& deadlock) {
    fail(Violation::Kind::Deadlock, "no deadlock", deadlock.what());
    report_.leftThreads = true;
  }
  const Unobserved unobserved;
  if (sharing_) {
    blindSpots_.add(*sharing_);
  }
  if (sanitizerReports() > reportsBefore) {
    report_.violation.reset();  // After a data race, nothing else about the run can be trusted.
    fail(Violation::Kind::DataRace, "no data race",
         "ThreadSanitizer's report is on standard error");
  }
  // Not until now: ThreadSanitizer would take two strands on one carrier to be ordered.
  std::ranges::move(used_, std::back_inserter(spares_));
  if (report_.violation) {
    report_.violation->preemptions = report_.preemptions;
    report_.violation->token = tokenOf(report_.schedule);
  }
  return std::move(report_);
}

bool SearchRuntime::givesUp() {
  if (!watchdog_.hasLostPatience()) {
    return false;
  }
  isAbandoned_.store(true, std::memory_order_relaxed);
  const Strand& stuck = *std::ranges::find(liveStrands(), running_, &Strand::id);
  const std::string since = isUsersLine(stuck.where) ? " after the one" + atLine(stuck.where) : "";
  failAsStuck(
      stuck.name + " took no step" + since + " for " + std::to_string(options_.patience.count()) +
      " ms. It is probably blocked on a std::mutex, std::condition_variable, std::future or "
      "std::thread::join, or spinning on a std::atomic or a plain variable, while the thread "
      "that it waits for is paused. Use the types of poolbook::stdlike or poolbook::sync. If "
      "it is only slow, raise SearchOptions::patience.");
  return true;
}

void SearchRuntime::failAsStuck(const std::string& detail) {
  fail(Violation::Kind::Stuck, "threads wait only where the search can see it", detail);
  report_.isStuck = blindSpots_.gotStuck = true;
}

void SearchRuntime::failingOnException(const std::function<void()>& body) {
  try {
    body();
  } catch (...) {
    fail(
        Violation::Kind::Exception, "no thread throws",
        sync::Thread::current().getName() + " threw: " + sync::messageOf(std::current_exception()));
  }
}

SearchRuntime& SearchRuntime::current() {
  SearchRuntime* runtime = find();
  if (runtime == nullptr) {
    throw sync::IllegalStateException("this call works only inside scheduler::explore");
  }
  return *runtime;
}

std::unique_ptr<Carrier> SearchRuntime::newCarrier() {
  std::unique_ptr<Carrier> carrier;
  {
    const Unobserved unobserved;
    if (!spares_.empty()) {
      carrier = std::move(spares_.back());
      spares_.pop_back();
    }
  }
  if (carrier) {
    return carrier;
  }
  return usesFibers(options_) ? newFiberCarrier() : newThreadCarrier(true);
}

void SearchRuntime::noticeNewThread() {
  const Unobserved unobserved;
  if (!isAbandoned_.load(std::memory_order_relaxed)) {
    blindSpots_.startedOutsideThread = currentStrand().name;
  }
}

void SearchRuntime::retire(std::unique_ptr<Carrier> carrier) {
  used_.push_back(std::move(carrier));
}

// Calls from the test.

void SearchRuntime::addUnexplored(int levels, InTrace inTrace) {
  const Unobserved unobserved;
  digestWhatWasExplored();
  unexplored_ += levels;
  stretch_.touched = Footprint::everything();
  hidden_ += inTrace == InTrace::Hidden ? levels : 0;
}

void SearchRuntime::expectToShare(const std::vector<sync::ThreadPtr>& actors) {
  const Unobserved unobserved;
  const bool hasRivals = liveStrands().size() > 2;  // Not if there is only one actor, and `main`.
  for (const sync::ThreadPtr& actor : actors) {
    if (const Strand* strand = strandOf(*actor); sharing_ && hasRivals && strand != nullptr) {
      sharing_->expectToShare(strand->id);
    }
  }
}

void SearchRuntime::markLastAsTwin() {
  const Unobserved unobserved;
  progress_.back().isTwin = options_.symmetry;
}

void SearchRuntime::retireCaller() {
  const Unobserved unobserved;
  if (sharing_) {
    sharing_->ended(currentId());
  }
  progressOf(currentStrand()).retiring = true;
}

void SearchRuntime::fail(Violation::Kind kind, const std::string& invariant,
                         const std::string& detail) {
  const Unobserved unobserved;
  if (!report_.violation) {
    report_.violation = {.kind = kind, .invariant = invariant, .detail = detail};
  }
}

void SearchRuntime::recordOutcome(const std::string& outcome) {
  const Unobserved unobserved;
  report_.outcomes.push_back(outcome);
}

void SearchRuntime::note(const std::string& text) {
  const Unobserved unobserved;
  if (Tracer* trace = tracer()) {
    trace->note(currentStrand(), text);
  }
}

void SearchRuntime::watch(Watch watch) {
  const Unobserved unobserved;
  if (tracing_ == Tracing::Watches) {
    report_.trace.watch(std::move(watch));
  }
}

// Calls from sync.

void SearchRuntime::pauseBeforeStep(const Cell* lock, Where where) {
  publishToCallerOfRun();
  UnobservedLock guard(mutex());
  Strand& self = currentStrand();
  self.where = where;
  self.wantedLock = lock;
  endTurnAndWait(guard, self);
  self.wantedLock = nullptr;
}

// Nearly every step ends here, so this is where the search's speed is decided.
inline bool SearchRuntime::goesStraightOn(const Cell* lock, Where where) {
  const Unobserved unobserved;
  if (isAbandoned_.load(std::memory_order_relaxed)) {
    return false;
  }
  watchdog_.feed();
  Strand& self = currentStrand();
  self.where = where;
  self.wantedLock = nullptr;  // From willRelock.
  Progress& progress = ownProgress();
  // A strand that was chosen a moment ago has done nothing since. Pausing it again would only
  // repeat that choice.
  const bool hasItsTurn = std::exchange(progress.justChosen, false) || progress.retiring;
  if (lock != nullptr && lock->locked) {
    return false;
  }
  if (hasItsTurn) {
    return true;
  }
  if (tracing_ != Tracing::Off || steps_ >= options_.maxSteps || spinsInARow_ > 0 ||
      watchdog_.hasOverslept() ||
      (isExploring() && !chooser_.passes({self.id, progress.steps + 1}))) {
    return false;
  }
  ++steps_;
  ++progress.steps;
  report_.choices += isExploring() ? 1 : 0;
  return true;
}

void SearchRuntime::awaitTurn(const Cell* lock, Where where) {
  if (!goesStraightOn(lock, where)) {
    pauseBeforeStep(lock, where);
  }
}

void SearchRuntime::beforeAccess(Cell& /*cell*/, Where where) {
  awaitTurn(nullptr, where);
}

void SearchRuntime::afterAccess(Cell& cell, const Access& access, Where where) {
  const Unobserved unobserved;
  remember(cell, access.kind == Access::Kind::Write || access.kind == Access::Kind::Update);
  if (tracing_ != Tracing::Off) {
    traceAccess(cell, access, where);
  }
}

void SearchRuntime::traceAccess(const Cell& cell, const Access& access, Where where) {
  if (Tracer* trace = tracerFor(where)) {
    trace->access(currentStrand(), cell, access, where);
  }
}

inline void SearchRuntime::remember(Cell& cell, bool writes) {
  if (!keepsHistory_) {
    return;
  }
  if (sharing_) {
    noteSharing(cell, writes);
  }
  if (writes) {
    ownProgress().history.write(cell);
    stretch_.touched.write(Footprint::of(cell));
  } else {
    ownProgress().history.read(cell);
    stretch_.touched.read(Footprint::of(cell));
  }
}

void SearchRuntime::noteSharing(const Cell& cell, bool writes) {
  if (sharing_ && cell.name != kJoinLock && cell.name != kThreadState) {
    sharing_->touch(currentId(), cell, writes);
  }
}

void SearchRuntime::beforeLock(Cell& cell, Where where) {
  awaitTurn(&cell, where);
  setLocked(cell, true, where);
}

void SearchRuntime::beforeUnlock(Cell& cell, Where where) {
  setLocked(cell, false, where);
}

inline void SearchRuntime::setLocked(Cell& cell, bool locked, Where where) {
  const Unobserved unobserved;
  cell.locked = locked;
  remember(cell, true);
  if (tracing_ != Tracing::Off) {
    traceLock(cell, where);
  }
}

void SearchRuntime::traceLock(const Cell& cell, Where where) {
  const bool locked = cell.locked;
  if (cell.name == kJoinLock) {
    ownProgress().holdsJoinLock = locked;
  } else if (Tracer* trace = tracerFor(where)) {
    trace->step(currentStrand(), std::string(locked ? "lock " : "unlock ") + cell.name, where);
  }
  report_.trace.locksHeld += locked ? 1 : -1;  // After the step: the real mutex is not yet changed.
}

// So that it is not offered as an option while it could do nothing but wait for the lock.
void SearchRuntime::willRelock(Cell& cell) {
  const Unobserved unobserved;
  currentStrand().wantedLock = &cell;
}

std::uint8_t SearchRuntime::numberCell() {
  const Unobserved unobserved;
  return Footprint::numberOfCell(cells_++);
}

sync::TimePoint SearchRuntime::now() {
  const Unobserved unobserved;
  stretch_.touched.read(Footprint::kClock);
  progressOf(currentStrand())
      .history.add(static_cast<std::uint64_t>(clock().time_since_epoch().count()));
  return clock();
}

void SearchRuntime::start(sync::ThreadPtr thread, Where where) {
  sync::Thread& started = *thread;
  VirtualRuntime::start(std::move(thread), where);
  const Unobserved unobserved;
  progressOf(*strandOf(started)).history = progressOf(currentStrand()).history.fork();
  stretch_.touched.read(Footprint::kUnstarted);
  stretch_.touched.write(Footprint::startOf(strandOf(started)->id));
  if (sharing_) {
    sharing_->started(started.getName());
    if (unexplored_ == 0) {
      sharing_->expectToShare(strandOf(started)->id);
    }
  }
  if (Tracer* trace = tracer()) {
    trace->step(currentStrand(), "start " + started.getName(), where);
  }
}

void SearchRuntime::park(sync::Deadline deadline, Where where) {
  {
    const Unobserved unobserved;
    progressOf(currentStrand()).history.add(0);  // It has moved on, whether or not it now blocks.
    stretch_.touched.write(Footprint::parkingOf(currentId()));
    if (!deadline.isNever()) {
      stretch_.touched.read(Footprint::kClock);
    }
  }
  VirtualRuntime::park(deadline, where);
}

void SearchRuntime::unpark(sync::Thread& thread, Where where) {
  const Unobserved unobserved;
  if (const Strand* strand = strandOf(thread)) {
    stretch_.touched.write(Footprint::parkingOf(strand->id));
    stretch_.touched.read(Footprint::startOf(strand->id));
    if (strand->hasDeadline()) {
      stretch_.touched.read(Footprint::kClock);
      stretch_.cancelledTimeout = true;
    }
  } else {
    stretch_.touched.write(Footprint::kUnstarted);
  }
  VirtualRuntime::unpark(thread, where);
  if (Tracer* trace = tracerFor(where)) {
    trace->step(currentStrand(), "wake " + thread.getName(), where);
  }
}

void SearchRuntime::yield(Where where) {
  publishToCallerOfRun();
  UnobservedLock guard(mutex());
  Strand& self = currentStrand();
  Progress& progress = progressOf(self);
  self.where = where;
  progress.history.add(0);
  progress.yieldedAt = ++yields_;
  progress.justChosen = true;
  endTurnAndWait(guard, self);
}

Tracer* SearchRuntime::tracer() {
  if (!isTracing()) {
    return nullptr;
  }
  const Strand& self = currentStrand();
  const bool isEnding = progressOf(self).retiring || (self.id == 0 && testIsOver_);
  return isEnding ? nullptr : &report_.trace;
}

Tracer* SearchRuntime::tracerFor(Where where) {
  if (!isTracing() || progressOf(currentStrand()).holdsJoinLock || isInsideThread(where)) {
    return nullptr;
  }
  return tracer();
}

}  // namespace poolbook::scheduler::detail
