#include "poolbook/jdk/executor_service.hpp"

#include <optional>

#include "poolbook/jdk/detail/completion_queue.hpp"
#include "poolbook/jdk/detail/reporting.hpp"

namespace poolbook::jdk {

using sync::Deadline;

namespace {

/// The futures of one `invokeAll` or `invokeAny`. However the call ends, none is left pending.
class Batch {
 public:
  Batch() = default;
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  ~Batch() {
    for (const auto& future : futures) {
      detail::reportingExceptions([&] { future->cancel(true); });  // No effect once it is done.
    }
  }

  std::vector<std::shared_ptr<FutureTask>> futures;
};

/// Waits for the future, however it ends. Returns false if the deadline came first.
bool awaitQuietly(FutureTask& future, Deadline deadline) {
  try {
    future.get(deadline);
    return true;
  } catch (const TimeoutException&) {
    return false;
  } catch (const ExecutionException&) {
    return true;
  } catch (const CancellationException&) {
    return true;
  }
}

/// What a finished future failed with, or nothing if it succeeded.
std::optional<ExecutionException> failureOf(FutureTask& future) {
  try {
    future.get();
    return std::nullopt;
  } catch (const ExecutionException& failure) {
    return failure;
  } catch (const CancellationException&) {
    return ExecutionException(std::current_exception());
  }
}

}  // namespace

void ExecutorService::close() {
  if (isTerminated()) {
    return;
  }
  shutdown();
  bool interrupted = false;
  bool terminated = false;
  while (!terminated) {
    try {
      terminated = awaitTermination(sync::Duration::max());
    } catch (const InterruptedException&) {
      if (!std::exchange(interrupted, true)) {
        shutdownNow();
      }
    }
  }
  if (interrupted) {
    sync::Thread::current().interrupt();
  }
}

Future<void> ExecutorService::submit(const Task& task) {
  task.requireNonNull();
  return submit([task] { task.run(); });
}

std::shared_ptr<FutureTask> ExecutorService::newTaskFor(Task callable) {
  return std::make_shared<FutureTask>(std::move(callable));
}

void ExecutorService::invokeAllBefore(Deadline deadline, std::size_t count,
                                      const NextFuture& nextFuture) {
  Batch batch;
  for (std::size_t i = 0; i < count; ++i) {
    batch.futures.push_back(nextFuture());
    if (deadline.isNever()) {
      execute(batch.futures.back());
    }
  }
  // With a timeout, all are wrapped before any is executed, so that each has a future to cancel.
  for (std::size_t i = 0; i < count && !deadline.isNever(); ++i) {
    if (deadline.hasPassed()) {
      return;
    }
    execute(batch.futures[i]);
  }
  for (const auto& future : batch.futures) {
    if (!awaitQuietly(*future, deadline)) {
      return;
    }
  }
}

// Returns the number of the future that succeeded.
std::size_t ExecutorService::invokeAnyBefore(Deadline deadline, std::size_t count,
                                             const NextFuture& nextFuture) {
  if (count == 0) {
    throw IllegalArgumentException("invokeAny needs at least one task");
  }
  Batch batch;
  detail::CompletionQueue finished;
  for (std::size_t failures = 1;; ++failures) {
    // Submit another only while none has finished: on a fast pool the rest are never needed.
    while (batch.futures.size() < count && finished.isEmpty()) {
      batch.futures.push_back(nextFuture());
      execute(finished.wrap(batch.futures.back(), batch.futures.size() - 1));
    }
    const std::size_t number = finished.takeBefore(deadline);
    const std::optional<ExecutionException> failure = failureOf(*batch.futures[number]);
    if (!failure) {
      return number;
    }
    if (failures == count) {
      throw ExecutionException(*failure);
    }
  }
}

}  // namespace poolbook::jdk
