// Stage 3: how a worker waits, and when it leaves. pool.hpp says what the function promises.

#include "pool.hpp"

namespace executor {

Task Pool::getTask() {
#ifdef STARTER
  throw kit::NotWritten("getTask");
#else
  bool timedOut = false;
  while (true) {
    const std::int32_t ctl = ctl_.load();
    const bool mayTimeOut = workerCountOf(ctl) > core_;
    const bool wantsToLeave = runStateAtLeast(ctl, RunState::Shutdown) || (mayTimeOut && timedOut);
    if (wantsToLeave && queue_->isEmpty()) {
      if (ctl_.compareAndSet(ctl, ctl - 1)) {
        return nullptr;
      }
      continue;
    }
    try {
      if (Task task = mayTimeOut ? queue_->poll(kit::kKeepAlive) : queue_->take()) {
        return task;
      }
      timedOut = true;
    } catch (const InterruptedException&) {
      timedOut = false;
    }
  }
#endif
}

}  // namespace executor
