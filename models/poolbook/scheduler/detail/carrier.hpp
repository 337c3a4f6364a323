/// @file
/// The switching seam: all that a runtime needs in order to run, pause and resume a thread.
#pragma once

#include <functional>
#include <memory>
#include <vector>

namespace poolbook::scheduler::detail {

/// A stack that runs only when it is told to, like a runner waiting for the baton. It must be
/// between jobs when it is destroyed.
class Carrier {
 public:
  Carrier() = default;
  Carrier(const Carrier&) = delete;
  Carrier& operator=(const Carrier&) = delete;
  virtual ~Carrier() = default;

  /// Gives it a job, which begins at the next `resume`.
  virtual void assign(std::function<void()> job) = 0;

  /// Lets it go on. The caller does nothing more before it suspends, or ends its job.
  virtual void resume() = 0;
  /// Waits for a resume. Only the carrier's own job calls this.
  virtual void suspend() = 0;

  /// Called on the first carrier of a run, by the thread that waits for that run. Carriers with no
  /// thread of their own use that one, until none of them has been resumed.
  virtual void lendThread() {}
};

using Carriers = std::vector<std::unique_ptr<Carrier>>;

/// An OS thread. With `pinned`, it stays on the caller's processor, where the system allows that:
/// passing the baton between processors takes several times as long as passing it on one.
/// @throws std::system_error if the system has no thread to give.
std::unique_ptr<Carrier> newThreadCarrier(bool pinned);

/// Makes a fiber. It is null unless the program is linked with poolbook::fibers, which sets it. So
/// the scheduler itself needs no Boost.
inline std::unique_ptr<Carrier> (*newFiberCarrier)() = nullptr;

}  // namespace poolbook::scheduler::detail
