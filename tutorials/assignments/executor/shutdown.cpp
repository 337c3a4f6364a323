// Stage 4: the end of the pool. pool.hpp says what each function promises.

#include "pool.hpp"

namespace executor {

void Pool::shutdown() {
#ifdef STARTER
  throw kit::NotWritten("shutdown");
#else
  ctl_.updateAndGet([](std::int32_t ctl) {
    return runStateAtLeast(ctl, RunState::Shutdown) ? ctl
                                                    : ctlOf(RunState::Shutdown, workerCountOf(ctl));
  });
  tryTerminate();
#endif
}

void Pool::tryTerminate() {
#ifdef STARTER
  // Until stage 4, it is right for this to do nothing.
#else
  if (runStateOf(ctl_.load()) != RunState::Shutdown || !queue_->isEmpty()) {
    return;
  }
  ctl_.compareAndSet(ctlOf(RunState::Shutdown, 0), ctlOf(RunState::Terminated, 0));
  // Workers that went to wait for the last task, and lost it to another, would wait for ever.
  const LockGuard guard(mainLock_);
  for (const std::shared_ptr<Worker>& worker : workers_) {
    worker->interruptIfIdle();
  }
#endif
}

}  // namespace executor
