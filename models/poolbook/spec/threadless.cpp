#include "poolbook/spec/threadless.hpp"

#include <algorithm>
#include <iterator>

namespace poolbook::spec {

namespace {

/// What a shutdown posts in 2.7. It ends the wait like any task, but is not one of the user's.
constexpr TaskId kWakeUp = 0;

}  // namespace

void ThreadlessModel::apply(ThreadlessOp op) {
  switch (op) {
    case ThreadlessOp::Post:
      post(++posted_);
      break;
    case ThreadlessOp::Wait:
      seen_.callerIsBlocked = !over_;
      break;
    case ThreadlessOp::Interrupt:
      seen_.callerIsBlocked = false;
      break;
    case ThreadlessOp::Shutdown:
      shutDown();
      break;
  }
  if (seen_.callerIsBlocked && !queue_.empty()) {
    drainInto(seen_.ranOnCaller);
    seen_.callerIsBlocked = false;
    over_ = old_;
  }
}

void ThreadlessModel::post(TaskId task) {
  if (!over_) {
    queue_.push_back(task);
  } else {
    (old_ ? seen_.ranOnSharedPool : seen_.rejected).push_back(task);
  }
}

void ThreadlessModel::shutDown() {
  if (old_) {
    queue_.push_back(kWakeUp);
    return;
  }
  over_ = true;
  seen_.callerIsBlocked = false;
  drainInto(seen_.ranOnPoster);
}

void ThreadlessModel::drainInto(std::vector<TaskId>& ran) {
  std::ranges::remove_copy(queue_, std::back_inserter(ran), kWakeUp);
  queue_.clear();
}

}  // namespace poolbook::spec
