/// @file
/// How `sync` puts a thread to sleep, in every wait but that for a mutex.
#pragma once

#include <condition_variable>
#include <mutex>

#include "poolbook/sync/clock.hpp"
#include "poolbook/sync/detail/runtime.hpp"

namespace poolbook::sync::detail {

/// Sleeps until the calling thread is unparked or the deadline passes.
///
/// An unpark that comes first is remembered, so none is lost between testing a condition and
/// parking. The price is that an old unpark can end this sleep early: always park in a loop.
void park(Deadline deadline, Where where);

/// Ends the thread's current or next park.
void unpark(Thread& thread, Where where);

/// Parking on the operating system, for a thread with no runtime.
class Parker {
 public:
  void park(Deadline deadline);
  void unpark();

 private:
  std::mutex mutex_;
  std::condition_variable permitGiven_;
  bool hasPermit_ = false;
};

}  // namespace poolbook::sync::detail
