/// @file
/// The one seam between the pools and whatever runs them.
///
/// Every primitive in `sync` tests one thread-local pointer. When it is null, the primitive uses
/// the operating system. Otherwise it tells that Runtime what it is about to do. So the source
/// that a user links, the source that ThreadSanitizer runs and the source that the scheduler
/// steps through are the same source.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

#include "poolbook/sync/clock.hpp"
#include "poolbook/sync/where.hpp"

namespace poolbook::sync {

class Thread;

namespace detail {

inline std::uint8_t numberForNewCell();

/// What a runtime knows about one atomic or lock.
struct Cell {
  constexpr explicit Cell(const char* label)
      : name(label != nullptr ? label : "unnamed"),
        number(std::is_constant_evaluated() ? std::uint8_t{0} : numberForNewCell()) {}

  const char* name;
  std::uint8_t number;  // For the search. It is not unique, but it is the same in every run.
  bool locked = false;
  // For the search: digests of the last write, and of the reads since.
  std::uint64_t writeHistory = 0;
  std::uint64_t readHistory = 0;
};

/// One finished operation on an atomic.
struct Access {
  enum class Kind : std::uint8_t { Read, Write, Update, FailedUpdate };

  Kind kind;
  const void* value;  ///< What the atomic holds now.
  std::string (*describe)(const void* value);
};

/// Implemented in `models/poolbook/scheduler`.
class Runtime {
 public:
  Runtime() = default;
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  virtual ~Runtime() = default;

  virtual TimePoint now() = 0;

  /// Arranges for ThreadAccess::main to run on a thread of its own, or throws.
  virtual void start(std::shared_ptr<Thread> thread, Where where) = 0;
  /// Blocks until the caller is unparked or the deadline passes. An earlier unpark counts.
  virtual void park(Deadline deadline, Where where) = 0;
  virtual void unpark(Thread& thread, Where where) = 0;
  /// The caller is spinning, and can get no further until another thread moves.
  virtual void yield(Where where) = 0;

  /// For Cell::number.
  virtual std::uint8_t numberCell() { return 0; }
  /// Returns when the caller may touch the atomic.
  virtual void beforeAccess(Cell& /*cell*/, Where /*where*/) {}
  virtual void afterAccess(Cell& /*cell*/, const Access& /*access*/, Where /*where*/) {}
  /// Returns when the caller may take the lock.
  virtual void beforeLock(Cell& /*cell*/, Where /*where*/) {}
  virtual void beforeUnlock(Cell& /*cell*/, Where /*where*/) {}
  /// The caller is about to park, and its first act on waking will be to take this lock.
  virtual void willRelock(Cell& /*cell*/) {}
  /// Which of several waiters a signal wakes, counting from the oldest.
  virtual std::size_t chooseWaiter(std::size_t /*waiters*/) { return 0; }
};

/// Who is running, and under what. Fibers share an OS thread, so each swaps this in as it resumes.
/// They share every other `thread_local`.
struct Context {
  Runtime* runtime = nullptr;
  Thread* thread = nullptr;
};

inline constinit thread_local Context context;

inline std::uint8_t numberForNewCell() {
  return context.runtime != nullptr ? context.runtime->numberCell() : 0;
}

}  // namespace detail
}  // namespace poolbook::sync
