/// @file
/// The deterministic scheduler.
#pragma once

#include <deque>

#include "poolbook/scheduler/detail/virtual_runtime.hpp"

namespace poolbook::scheduler::detail {

/// One strand runs at a time, until it blocks or yields. The next is the one ready longest.
class ScheduledRuntime final : public VirtualRuntime {
 public:
  void yield(Where where) override;
  void beforeLock(sync::detail::Cell& cell, Where where) override;
  void beforeUnlock(sync::detail::Cell& cell, Where where) override;

 private:
  void becameReady(Strand& strand) override;
  Strand* turnEnded(Strand* self) override;
  void goToBackOfLine(Where where);
  Strand* takeFirstRunnable();

  std::deque<Strand*> ready_;
  int yieldsInARow_ = 0;
};

}  // namespace poolbook::scheduler::detail
