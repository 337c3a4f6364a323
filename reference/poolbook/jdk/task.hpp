/// @file
/// Java's `Runnable`, and the handle by which pools pass one around.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

#include "poolbook/jdk/detail/block_allocator.hpp"
#include "poolbook/sync/exceptions.hpp"

namespace poolbook::jdk {

/// Something to run. Derive from it when a task needs fields that others read, such as a priority.
/// @threads Up to the subclass. One that is submitted twice may run on two threads at once.
/// @java `Runnable`
class Runnable {
 public:
  Runnable() = default;
  Runnable(const Runnable&) = delete;
  Runnable& operator=(const Runnable&) = delete;
  virtual ~Runnable() = default;

  /// Does the work, on the calling thread. @java `Runnable.run`
  virtual void run() = 0;
};

namespace detail {

template <class Function>
class FunctionRunnable final : public Runnable {
 public:
  explicit FunctionRunnable(Function function) : function_(std::move(function)) {}
  void run() override { static_cast<void>(std::invoke(function_)); }

 private:
  Function function_;
};

template <class Function>
inline constexpr bool kCanBeNull = std::is_pointer_v<Function>;
template <class Signature>
inline constexpr bool kCanBeNull<std::function<Signature>> = true;

/// True for a null function pointer or an empty `std::function`.
template <class Function>
bool isNull([[maybe_unused]] const Function& function) {
  if constexpr (kCanBeNull<Function>) {
    return function == nullptr;
  } else {
    return false;
  }
}

}  // namespace detail

/// A handle to something to run, or null. Its copies share that one thing.
///
/// `std::function` would not do. A pool has to find one particular task in its queue again, so
/// tasks need an identity: copies of a Task are equal, and two made separately are not.
///
/// @threads A value. It does nothing to guard what its copies share.
/// @java A reference to a `Runnable`.
class Task {
 public:
  Task() = default;
  /// The null task, which is also the default. @java `null`
  Task(std::nullptr_t) {}

  /// Wraps a lambda or any other callable, which may be move-only. Its result is ignored.
  /// @param function A null function pointer or an empty `std::function` makes the null task.
  /// @java A lambda used as a `Runnable`.
  template <std::invocable Function>
  Task(Function function) {
    if (!detail::isNull(function)) {
      runnable_ = std::allocate_shared<detail::FunctionRunnable<Function>>(
          detail::BlockAllocator<std::byte>(), std::move(function));
    }
  }

  /// Shares a Runnable of your own.
  /// @param runnable Null makes the null task.
  /// @java None.
  template <std::derived_from<Runnable> Derived>
  Task(std::shared_ptr<Derived> runnable) : runnable_(std::move(runnable)) {}

  /// Runs the task on the calling thread.
  /// @throws sync::NullPointerException if it is null.
  /// @java `Runnable.run`
  void run() const {
    requireNonNull();
    runnable_->run();
  }

  /// The Runnable if it is a `Derived`, and otherwise null. @java `instanceof`, and a cast.
  template <class Derived>
  [[nodiscard]] Derived* as() const {
    return dynamic_cast<Derived*>(runnable_.get());
  }

  /// Does nothing to a real task.
  /// @throws sync::NullPointerException if the task is null.
  /// @java `Objects.requireNonNull`
  void requireNonNull() const {
    if (!*this) {
      throw sync::NullPointerException("the task is null");
    }
  }

  /// Whether it is not null. @java `task != null`
  explicit operator bool() const { return runnable_ != nullptr; }
  bool operator==(const Task&) const = default;

 private:
  std::shared_ptr<Runnable> runnable_;
};

}  // namespace poolbook::jdk
