/// @file
/// The one thread that times out every call.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <utility>

#include "poolbook/sync/thread.hpp"

namespace poolbook::dubbo::detail {

/// Runs each action on its thread, at the first 30 ms tick that is not before its time.
class Timer {
 public:
  using Ticket = std::pair<sync::TimePoint, std::uint64_t>;

  Timer();
  ~Timer() { stop(); }
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  /// Waits for the thread to end. The actions that are left never run.
  void stop();

  /// `action` must not throw.
  Ticket schedule(sync::Duration delay, std::function<void()> action);
  /// Does nothing if the action has begun.
  void cancel(const Ticket& ticket);

 private:
  std::function<void()> nextDue();

  sync::ReentrantLock lock_{"timer lock"};
  sync::Condition changed_{lock_};
  std::map<Ticket, std::function<void()>> actions_ POOLBOOK_GUARDED_BY(lock_);
  std::uint64_t scheduled_ POOLBOOK_GUARDED_BY(lock_) = 0;
  sync::TimePoint wakesAt_ POOLBOOK_GUARDED_BY(lock_) = sync::TimePoint::max();
  bool stopped_ POOLBOOK_GUARDED_BY(lock_) = false;
  sync::ThreadPtr thread_;
};

}  // namespace poolbook::dubbo::detail
