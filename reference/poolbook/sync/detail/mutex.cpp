#include "poolbook/sync/detail/mutex.hpp"

#include "poolbook/sync/thread.hpp"

namespace poolbook::sync::detail {

void Turnstile::awaitTurn(Ticket ticket, Mutex& mutex, Where where) {
  while (nowServing_ != ticket) {
    waiting_.push_back(&Thread::current());
    mutex.parkUnlocked(Deadline::never(), where);
    std::erase(waiting_, &Thread::current());
  }
}

void Turnstile::finishTurn(Where where) {
  ++nowServing_;
  for (Thread* thread : waiting_) {
    unpark(*thread, where);
  }
}

}  // namespace poolbook::sync::detail
