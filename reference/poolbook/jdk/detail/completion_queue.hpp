/// @file
/// The part of Java's `ExecutorCompletionService` that `invokeAny` needs.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>

#include "poolbook/jdk/future_task.hpp"

namespace poolbook::jdk::detail {

/// Lists numbered futures in the order in which they finish.
class CompletionQueue {
 public:
  /// A second future around `future`, to be executed in its place. It reports `number` when done.
  [[nodiscard]] Task wrap(const std::shared_ptr<FutureTask>& future, std::size_t number) const;

  [[nodiscard]] bool isEmpty() const;

  /// The oldest number not yet taken. @throws TimeoutException, InterruptedException
  std::size_t takeBefore(sync::Deadline deadline);

 private:
  class ReportingFuture;

  struct Reports {
    sync::ReentrantLock lock{"completion lock"};
    sync::Condition arrived{lock};
    std::deque<std::size_t> numbers POOLBOOK_GUARDED_BY(lock);
  };

  // Shared, because a wrapper may still be in a pool after `invokeAny` has returned.
  std::shared_ptr<Reports> reports_ = std::make_shared<Reports>();
};

}  // namespace poolbook::jdk::detail
