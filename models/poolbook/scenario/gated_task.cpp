#include "poolbook/scenario/gated_task.hpp"

#include <stdexcept>

#include "poolbook/scheduler/detail/unobserved.hpp"
#include "poolbook/sync/thread.hpp"

namespace poolbook::scenario {

using scheduler::detail::UnobservedLock;
using spec::TaskId;

void Board::taskStarted(TaskId task) {
  const UnobservedLock lock(mutex_);
  running_[task] = sync::Thread::current().getName();
  started_.insert(task);
}

void Board::taskEnded(TaskId task) {
  const UnobservedLock lock(mutex_);
  running_.erase(task);
  started_.erase(task);
}

bool Board::isRunning(TaskId task) const {
  const UnobservedLock lock(mutex_);
  return running_.contains(task);
}

std::vector<TaskId> Board::running() const {
  const UnobservedLock lock(mutex_);
  std::vector<TaskId> tasks;
  tasks.reserve(running_.size());
  for (const auto& [task, thread] : running_) {
    tasks.push_back(task);
  }
  return tasks;
}

std::map<TaskId, std::string> Board::runningOn() const {
  const UnobservedLock lock(mutex_);
  return running_;
}

std::vector<TaskId> Board::takeStarted() {
  const UnobservedLock lock(mutex_);
  std::vector<TaskId> tasks(started_.begin(), started_.end());
  started_.clear();
  return tasks;
}

GatedTask::GatedTask(TaskId id, Board& board)
    : id_(id), board_(board), submitter_(&sync::Thread::current()) {}

void GatedTask::run() {
  sync::Thread& thread = sync::Thread::current();
  if (&thread == submitter_) {
    ranOnSubmitter_ = true;
    return;
  }
  board_.taskStarted(id_);
  try {
    gate_.await();
  } catch (const sync::InterruptedException&) {
    board_.taskEnded(id_);
    return;
  }
  board_.taskEnded(id_);
  if (ending_ == Ending::Throw) {
    // This failure was asked for, so keep it off standard error.
    thread.setUncaughtExceptionHandler([](sync::Thread&, const std::exception_ptr&) {});
    throw std::runtime_error("the task was told to fail");
  }
}

void GatedTask::end(Ending ending) {
  ending_ = ending;
  gate_.countDown();
}

}  // namespace poolbook::scenario
