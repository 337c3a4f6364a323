/// @file
/// The tasks that a Driver submits, and where they report.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "poolbook/jdk/task.hpp"
#include "poolbook/spec/vocabulary.hpp"
#include "poolbook/sync/latch.hpp"

namespace poolbook::scenario {

/// What the workers have been seen to do. Its lock is hidden from ThreadSanitizer, which would
/// otherwise take it as ordering every worker, and so miss races in the pool.
class Board {
 public:
  void taskStarted(spec::TaskId task);
  void taskEnded(spec::TaskId task);

  [[nodiscard]] bool isRunning(spec::TaskId task) const;
  /// Ascending.
  [[nodiscard]] std::vector<spec::TaskId> running() const;
  /// The same, each with the name of its thread.
  [[nodiscard]] std::map<spec::TaskId, std::string> runningOn() const;
  /// The running tasks that have started since the last call, ascending.
  std::vector<spec::TaskId> takeStarted();

 private:
  mutable std::mutex mutex_;
  std::map<spec::TaskId, std::string> running_;
  std::set<spec::TaskId> started_;
};

/// Blocks until it is told how to end, or is interrupted. On the thread that made it, it returns
/// at once: that is a CallerRunsPolicy at work, and nobody else could open the gate.
class GatedTask final : public jdk::Runnable {
 public:
  enum class Ending : std::uint8_t { Return, Throw };

  GatedTask(spec::TaskId id, Board& board);

  void run() override;
  void end(Ending ending);

  [[nodiscard]] spec::TaskId id() const { return id_; }
  [[nodiscard]] bool ranOnSubmitter() const { return ranOnSubmitter_; }

 private:
  const spec::TaskId id_;
  Board& board_;
  const sync::Thread* const submitter_;
  bool ranOnSubmitter_ = false;
  Ending ending_ = Ending::Return;  // Written before the gate opens, and read after.
  sync::CountDownLatch gate_;
};

}  // namespace poolbook::scenario
