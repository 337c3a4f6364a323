/// @file
/// The exceptions of `java.util.concurrent`, under their Java names.
#pragma once

#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "poolbook/sync/exceptions.hpp"

namespace poolbook::jdk {

using sync::IllegalArgumentException;
using sync::IllegalStateException;
using sync::IllegalThreadStateException;
using sync::InterruptedException;
using sync::NullPointerException;

/// An executor would not accept a task.
/// @threads A value. @java `RejectedExecutionException`
class RejectedExecutionException : public std::runtime_error {
 public:
  /// A refusal, with its reason.
  /// @param message What `what()` returns.
  /// @param cause May be null.
  /// @java `new RejectedExecutionException`
  explicit RejectedExecutionException(const std::string& message,
                                      std::exception_ptr cause = nullptr)
      : std::runtime_error(message), cause_(std::move(cause)) {}

  /// The same with no cause. It is cheaper to throw, as unwinding has no temporary to destroy.
  /// @param message What `what()` returns.
  /// @java `new RejectedExecutionException`
  explicit RejectedExecutionException(const char* message = "task rejected")
      : std::runtime_error(message) {}

  /// The exception that led to this one, or null. @java `Throwable.getCause`
  [[nodiscard]] const std::exception_ptr& getCause() const { return cause_; }

 private:
  std::exception_ptr cause_;
};

/// The task behind a future threw.
/// @threads A value. @java `java.util.concurrent.ExecutionException`
class ExecutionException : public std::runtime_error {
 public:
  /// Wraps a task's exception.
  /// @param cause Must not be null.
  /// @java `new ExecutionException`
  explicit ExecutionException(const std::exception_ptr& cause)
      : std::runtime_error("the task failed: " + sync::messageOf(cause)),
        cause_(std::make_shared<const std::exception_ptr>(cause)) {}

  /// What the task threw. @java `Throwable.getCause`
  [[nodiscard]] const std::exception_ptr& getCause() const { return *cause_; }

 private:
  // Copies of this exception go to several threads. They count their references here, where
  // ThreadSanitizer can see it; it cannot see an exception_ptr's count, and reports a false race.
  std::shared_ptr<const std::exception_ptr> cause_;
};

/// The future was cancelled, so it has no result.
/// @threads A value. @java `CancellationException`
class CancellationException : public IllegalStateException {
 public:
  /// The message is always the same. @java `new CancellationException`
  CancellationException() : IllegalStateException("the task was cancelled") {}
};

/// A timed wait ran out.
/// @threads A value. @java `java.util.concurrent.TimeoutException`
class TimeoutException : public std::runtime_error {
 public:
  /// The message is always the same. @java `new TimeoutException`
  TimeoutException() : std::runtime_error("timed out") {}
};

/// A priority queue was given a task that it cannot compare.
/// @threads A value. @java `ClassCastException`
class ClassCastException : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

}  // namespace poolbook::jdk
