/// @file
/// What threadless.cpp must provide.
#pragma once

#include <memory>

#include "poolbook/jdk/exceptions.hpp"
#include "poolbook/jdk/executor.hpp"
#include "poolbook/sync/thread.hpp"

#include "kit/check.hpp"

namespace threadless {

namespace jdk = poolbook::jdk;
namespace sync = poolbook::sync;

/// Serves one call, and starts no thread. Under every schedule, each task either runs on the caller
/// or is given to the shared executor, exactly once.
class ThreadlessExecutor : public jdk::Executor {
 public:
  /// Any thread may call it. Until the wait is over it queues the task, and after that it gives it
  /// to the shared executor. It never waits for a running task.
  void execute(const jdk::Task& task) override = 0;

  /// The caller calls it once. It waits until a task is queued or the deadline passes, and then the
  /// wait is over. It runs the tasks that are queued, in order, and returns whether there were any.
  /// What a task throws is dropped.
  ///
  /// @throws jdk::InterruptedException if the caller is interrupted, on entry or while it waits.
  /// That ends the wait too, and whatever is queued goes to the shared executor, in order.
  virtual bool waitAndDrain(sync::Deadline deadline) = 0;
};

/// `shared` outlives the result.
std::unique_ptr<ThreadlessExecutor> makeThreadlessExecutor(jdk::Executor& shared);

}  // namespace threadless
