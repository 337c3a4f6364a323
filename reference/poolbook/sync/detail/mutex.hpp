/// @file
/// The two parts that ReentrantLock is made of.
#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "poolbook/sync/annotations.hpp"
#include "poolbook/sync/atomic.hpp"
#include "poolbook/sync/detail/parker.hpp"
#include "poolbook/sync/detail/runtime.hpp"

namespace poolbook::sync::detail {

/// A `std::mutex` that a runtime can see.
///
/// The real mutex is taken under every runtime, so ThreadSanitizer always sees real locking. With
/// no runtime, a thread that finds it taken tries again for a moment before it sleeps.
class Mutex {
 public:
  explicit Mutex(const char* name) : cell_{name} {}

  void lock(Where where) POOLBOOK_IMPLEMENTS_LOCK {
    if (Runtime* runtime = context.runtime) {
      runtime->beforeLock(cell_, where);
      native_.lock();
    } else if (!native_.try_lock()) {
      lockWhenContended();
    }
  }

  void unlock(Where where) POOLBOOK_IMPLEMENTS_LOCK {
    if (Runtime* runtime = context.runtime) {
      runtime->beforeUnlock(cell_, where);
    }
    native_.unlock();
  }

  /// Lets go of the mutex for the length of one park.
  void parkUnlocked(Deadline deadline, Where where) {
    unlock(where);
    if (Runtime* runtime = context.runtime) {
      runtime->willRelock(cell_);
    }
    park(deadline, where);
    lock(where);
  }

 private:
  void lockWhenContended() POOLBOOK_IMPLEMENTS_LOCK;

  std::mutex native_;
  Cell cell_;
};

/// Makes a Mutex fair, like the numbered tickets at a shop counter.
class Turnstile {
 public:
  using Ticket = std::uint64_t;

  Ticket takeTicket(Where where) { return ticketsTaken_.addAndGet(1, where); }

  /// The caller holds `mutex`, and holds it again on return.
  void awaitTurn(Ticket ticket, Mutex& mutex, Where where);

  /// The caller holds the mutex.
  void finishTurn(Where where);

 private:
  Atomic<Ticket> ticketsTaken_{"ticketsTaken"};
  Ticket nowServing_ = 1;
  std::vector<Thread*> waiting_;
};

}  // namespace poolbook::sync::detail
