/// @file
/// What the observed and the scheduled runtime share: the clock, and knowing who is blocked.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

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

  bool hasTurn = false;
  std::condition_variable turnGiven;
  std::thread native;
  std::list<Strand>::iterator position;
};

/// A subclass decides only which of the ready strands get to run.
class VirtualRuntime : public sync::detail::Runtime,
                       public std::enable_shared_from_this<VirtualRuntime> {
 public:
  /// See scheduler::run. A runtime is good for one run.
  void run(const std::function<void()>& body);
  /// See scheduler::settle.
  void settle(Where where);
  /// See scheduler::nextTimeout.
  sync::Deadline nextTimeout();

  sync::TimePoint now() override;
  void start(sync::ThreadPtr thread, Where where) override;
  void park(sync::Deadline deadline, Where where) override;
  void unpark(sync::Thread& thread, Where where) override;

 protected:
  /// Shows ThreadSanitizer one true ordering: what this thread has done so far comes before `run`
  /// returns. Call it before any wait that might never end. It orders no thread before another.
  void publishToCallerOfRun() { published_.fetch_add(1, std::memory_order_release); }

  // The rest are called with mutex() held.

  /// `strand` has started or been woken.
  virtual void becameReady(Strand& strand) = 0;
  /// A strand that had the turn has blocked or ended.
  virtual void turnEnded() = 0;

  /// For when no strand can run: makes one ready, or else ends the run and returns false.
  bool wakeAfterQuiet();
  static void giveTurn(Strand& strand);
  void endTurnAndWait(UnobservedLock& lock, Strand& self);
  static Strand& currentStrand();
  std::mutex& mutex() { return mutex_; }

 private:
  Strand& enrol(sync::Thread& thread);
  void strandMain(Strand& self, sync::ThreadPtr thread);
  static void awaitTurn(UnobservedLock& lock, Strand& self);
  void wake(Strand& strand);
  void fireNextTimeouts();
  void joinEnded();
  [[nodiscard]] std::string describeBlocked() const;

  std::atomic<int> published_ = 0;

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

}  // namespace poolbook::scheduler::detail
