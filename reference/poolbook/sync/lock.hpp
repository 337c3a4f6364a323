/// @file
/// Java's `ReentrantLock`, and a guard in place of `try`/`finally`.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "poolbook/sync/annotations.hpp"
#include "poolbook/sync/detail/mutex.hpp"
#include "poolbook/sync/detail/standard_guards.hpp"
#include "poolbook/sync/where.hpp"

namespace poolbook::sync {

/// Whether threads are served in the order in which they began to wait.
enum class Fairness : std::uint8_t {
  Unfair,  ///< A newcomer may get ahead of those that wait.
  Fair,    ///< First come, first served.
};

/// A lock that its holder may take again. Waiting for it cannot be interrupted.
/// @threads Safe. @java `ReentrantLock`
class POOLBOOK_CAPABILITY ReentrantLock {
 public:
  /// A lock that nobody holds.
  /// @param name Appears in traces, and must outlive the lock. Use a string literal.
  /// @param fairness Whether waiters are served in order.
  /// @java `new ReentrantLock`
  explicit ReentrantLock(const char* name = "lock", Fairness fairness = Fairness::Unfair);

  /// One with the default name.
  /// @param fairness Whether waiters are served in order.
  /// @java `new ReentrantLock`
  explicit ReentrantLock(Fairness fairness) : ReentrantLock("lock", fairness) {}

  /// Takes the lock, waiting while another thread holds it. @java `ReentrantLock.lock`
  void lock(Where where = Where::current()) POOLBOOK_ACQUIRE();

  /// Undoes one `lock`. The last one frees the lock.
  /// @throws IllegalStateException if the caller does not hold the lock.
  /// @java `ReentrantLock.unlock`
  void unlock(Where where = Where::current()) POOLBOOK_RELEASE();

  /// Whether the caller holds the lock. @java `ReentrantLock.isHeldByCurrentThread`
  [[nodiscard]] bool isHeldByCurrentThread() const;

 private:
  friend class Condition;
  friend class LockGuard;
  using Ticket = detail::Turnstile::Ticket;

  void requireHeld() const;
  void releaseOneHold(Where where) POOLBOOK_RELEASE();
  Ticket takeTicket(Where where);

  // Both need mutex_ held. A Condition uses them to stop being the owner while it waits.
  void becomeOwner(Ticket ticket, int holds, Where where);
  void stopBeingOwner(Where where);

  // A thread only ever asks "is it me?", and no other thread can change that answer.
  // So this needs no ordering, and no runtime needs to hear of it.
  std::atomic<const Thread*> owner_ = nullptr;
  int holds_ = 0;

  detail::Mutex mutex_;
  std::unique_ptr<detail::Turnstile> turnstile_;  // Null in an unfair lock.
};

namespace detail {
template <>
inline constexpr bool kTakesWhere<ReentrantLock> = true;
}

/// Holds a lock until the end of the scope.
/// @threads Only the thread that made it may destroy it.
/// @java `lock(); try { ... } finally { unlock(); }`
class POOLBOOK_SCOPED_CAPABILITY LockGuard {
 public:
  /// Takes the lock, waiting if it must.
  /// @param lock Must outlive the guard.
  /// @java `ReentrantLock.lock`
  explicit LockGuard(ReentrantLock& lock, Where where = Where::current()) POOLBOOK_ACQUIRE(lock)
      : lock_(lock), where_(where) {
    lock_.lock(where_);
  }

  ~LockGuard() POOLBOOK_RELEASE() { lock_.releaseOneHold(where_); }

  LockGuard(const LockGuard&) = delete;
  LockGuard& operator=(const LockGuard&) = delete;

 private:
  ReentrantLock& lock_;
  Where where_;
};

}  // namespace poolbook::sync
