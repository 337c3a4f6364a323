/// @file
/// What the runtimes share: the clock, and knowing who is blocked.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "poolbook/scheduler/detail/carrier.hpp"
#include "poolbook/scheduler/detail/unobserved.hpp"
#include "poolbook/sync/thread.hpp"

namespace poolbook::scheduler::detail {

using sync::Where;

/// A runtime's record of one thread.
struct Strand {
  enum class State : std::uint8_t { Ready, Parked, Settling };

  int id = 0;  ///< In order of starting, from 0.
  std::string name;
  State state = State::Ready;
  bool permit = false;  ///< An unpark that came while it was not parked.
  sync::Deadline deadline = sync::Deadline::never();
  Where where;  ///< What it does next, or where it is blocked.
  const sync::detail::Cell* wantedLock = nullptr;

  sync::ThreadPtr thread;
  std::unique_ptr<Carrier> carrier;
  std::list<Strand>::iterator position;

  [[nodiscard]] bool lockIsFree() const { return wantedLock == nullptr || !wantedLock->locked; }
  [[nodiscard]] bool hasDeadline() const { return state == State::Parked && !deadline.isNever(); }
};

inline constexpr std::chrono::milliseconds kTick{250};

/// A subclass decides only which of the ready strands get to run.
class VirtualRuntime : public sync::detail::Runtime {
 public:
  /// See scheduler::run. A runtime is good for one run.
  void run(const std::function<void()>& body);
  /// See scheduler::settle.
  void settle(Where where);
  /// See scheduler::nextTimeout.
  sync::Deadline nextTimeout();
  /// See scheduler::liveThreads.
  std::vector<std::string> liveThreads();
  /// The caller's Strand::id.
  static int currentId() { return currentStrand().id; }
  /// Counts from 1 in each run, so that a thread can have the same name in all of them.
  int takeThreadNumber() { return threadNumbers_.fetch_add(1, std::memory_order_relaxed) + 1; }

  sync::TimePoint now() override;
  void start(sync::ThreadPtr thread, Where where) override;
  void park(sync::Deadline deadline, Where where) override;
  void unpark(sync::Thread& thread, Where where) override;

 protected:
  /// By default a new OS thread, so that each strand has thread-locals of its own.
  virtual std::unique_ptr<Carrier> newCarrier() { return newThreadCarrier(false); }
  /// Takes back the carrier of a strand that has ended.
  virtual void retire(std::unique_ptr<Carrier> /*carrier*/) {}

  /// Shows ThreadSanitizer one true ordering: what this thread has done so far comes before `run`
  /// returns. Call it before any wait that might never end. It orders no thread before another.
  void publishToCallerOfRun() { published_.fetch_add(1, std::memory_order_release); }

  static Strand& currentStrand() { return *strandOf(*sync::detail::context.thread); }
  static Strand* strandOf(sync::Thread& thread) {
    return static_cast<Strand*>(sync::detail::ThreadAccess::runtimeRecord(thread));
  }
  std::mutex& mutex() { return mutex_; }

  // The rest are called with mutex() held.

  /// `strand` has started or been woken. The first strand is given its turn by `run`.
  virtual void becameReady(Strand& strand) = 0;
  /// `self` has blocked, paused or, if it is null, ended. Returns the strand to switch to, if any.
  virtual Strand* turnEnded(Strand* self) = 0;

  /// The caller has asked about the other threads, other than by a step.
  virtual void wasInspected() {}

  /// Asked every kTick for as long as the run lasts. True ends it, with its strands as they are.
  virtual bool givesUp() { return false; }

  /// Switches away, and returns with the lock released when it is `self`'s turn again.
  void endTurnAndWait(UnobservedLock& lock, Strand& self);
  /// For when no strand can run: makes one ready, or else ends the run and returns false.
  bool wakeAfterQuiet();
  /// Moves the clock on to `time`, and wakes every strand whose deadline has then come.
  void fireTimeoutsUntil(sync::TimePoint time);
  /// Does that for the earliest deadline, and says whether there was one.
  bool fireNextTimeouts();
  /// Lets `run` return, whether or not strands are left.
  void endRun();

  [[nodiscard]] bool hasTimeouts() const { return !timeouts_.empty(); }
  std::list<Strand>& liveStrands() { return live_; }
  [[nodiscard]] sync::TimePoint clock() const { return now_; }

 private:
  Strand& launch(sync::ThreadPtr thread);
  void strandMain(Strand& self);
  void wake(Strand& strand);
  void retireEnded();
  [[nodiscard]] std::string describeBlocked() const;

  std::atomic<int> published_ = 0;
  std::atomic<int> threadNumbers_ = 0;

  std::mutex mutex_;  // Guards everything below, and every Strand.
  sync::TimePoint now_;
  int started_ = 0;
  std::list<Strand> live_;
  std::list<Strand> ended_;
  std::vector<Strand*> settling_;
  std::map<std::pair<sync::TimePoint, int>, Strand*> timeouts_;  // By deadline, then id.
  bool over_ = false;
  std::condition_variable becameOver_;
};

/// How many times in a row only spinning threads may run before time is allowed to pass. They may
/// be waiting for a thread that is asleep.
inline constexpr int kSpinsBeforeTimePasses = 100;

}  // namespace poolbook::scheduler::detail
