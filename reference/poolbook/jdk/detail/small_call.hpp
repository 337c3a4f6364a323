/// @file
/// A callable that is small enough to be copied about, and so needs no allocation.
#pragma once

#include <array>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <type_traits>

namespace poolbook::jdk::detail {

/// Such as a lambda that captures one or two pointers. It cannot change itself or own anything, so
/// nobody can tell its copies apart, and each copy of a Task may as well have its own.
template <class Function>
concept FitsInATask = std::is_trivially_copyable_v<Function> && std::invocable<const Function&> &&
                      std::copy_constructible<Function> && sizeof(Function) <= 2 * sizeof(void*) &&
                      alignof(Function) <= alignof(void*);

/// With no address to go by, it gets its identity from a serial number.
class SmallCall {
 public:
  template <FitsInATask Function>
  static SmallCall of(const Function& function) {
    SmallCall call;
    call.invoke_ = [](const void* stored) {
      static_cast<void>(std::invoke(*std::launder(static_cast<const Function*>(stored))));
    };
    call.serial_ = nextSerial();
    new (call.storage_.data()) Function(function);
    return call;
  }

  void operator()() const { invoke_(storage_.data()); }
  explicit operator bool() const { return invoke_ != nullptr; }
  bool operator==(const SmallCall& other) const { return serial_ == other.serial_; }

 private:
  // Each thread takes numbers a batch at a time, so that submitters share no cache line.
  static std::uint64_t nextSerial() {
    constexpr std::uint64_t kBatch = 4096;
    static constinit std::atomic<std::uint64_t> nextBatch = kBatch;
    static constinit thread_local std::uint64_t next = 0;
    if (next % kBatch == 0) {
      next = nextBatch.fetch_add(kBatch, std::memory_order_relaxed);
    }
    return next++;
  }

  void (*invoke_)(const void*) = nullptr;
  std::uint64_t serial_ = 0;
  alignas(void*) std::array<std::byte, 2 * sizeof(void*)> storage_{};
};

}  // namespace poolbook::jdk::detail
