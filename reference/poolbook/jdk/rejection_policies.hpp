/// @file
/// What a pool does with a task that it can neither queue nor give to a new thread.
#pragma once

#include <functional>

#include "poolbook/jdk/task.hpp"

namespace poolbook::jdk {

class ThreadPoolExecutor;

/// Called by `execute`, on the submitting thread and with no pool lock held, when the pool is
/// saturated or shut down. What it throws reaches the submitter.
///
/// A handler that drops a FutureTask does not cancel it, so `get` on that future waits for ever.
using RejectedExecutionHandler = std::function<void(const Task&, ThreadPoolExecutor&)>;

/// Throws RejectedExecutionException. This is the default.
/// @threads Safe. @java `ThreadPoolExecutor.AbortPolicy`
struct AbortPolicy {
  /// Throws, with the pool's numbers in the message.
  void operator()(const Task& task, ThreadPoolExecutor& pool) const;
};

/// Runs the task on the submitting thread, which slows the submitter down. No hook is called and
/// no statistic counts it. After shutdown the task is dropped.
/// @threads Safe. @java `ThreadPoolExecutor.CallerRunsPolicy`
struct CallerRunsPolicy {
  /// What the task throws reaches the submitter.
  void operator()(const Task& task, ThreadPoolExecutor& pool) const;
};

/// Drops the task.
/// @threads Safe. @java `ThreadPoolExecutor.DiscardPolicy`
struct DiscardPolicy {
  /// Does nothing, so the submitter is not told.
  void operator()(const Task& /*task*/, ThreadPoolExecutor& /*pool*/) const {}
};

/// Drops the head of the queue and executes the task again. After shutdown the task is dropped.
///
/// When there is never anything to drop, as with a SynchronousQueue, Java recurses until its stack
/// overflows. This throws RejectedExecutionException instead.
///
/// @threads Safe. @java `ThreadPoolExecutor.DiscardOldestPolicy`
struct DiscardOldestPolicy {
  /// Calls `execute`, which may reject the task once more and so call this again.
  void operator()(const Task& task, ThreadPoolExecutor& pool) const;
};

}  // namespace poolbook::jdk
