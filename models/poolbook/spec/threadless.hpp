/// @file
/// What a ThreadlessExecutor should do with one caller, one step at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "poolbook/spec/vocabulary.hpp"

namespace poolbook::spec {

/// The hardened executor follows Dubbo 3.3.
enum class ThreadlessDesign : std::uint8_t { Dubbo27, Dubbo33 };

enum class ThreadlessOp : std::uint8_t {
  Post,       ///< Another thread gives it the next task. Tasks are numbered from 1.
  Wait,       ///< The caller enters `waitAndDrain`, unless it is in there already.
  Interrupt,  ///< The caller is interrupted, if it is waiting.
  Shutdown,   ///< By the thread that posts.
};

template <>
inline constexpr auto kNames<ThreadlessOp> =
    std::to_array<std::string_view>({"post", "wait", "interrupt", "shutdown"});

/// Where each task has ended up, in order, once every thread is blocked.
struct ThreadlessSnapshot {
  std::vector<TaskId> ranOnCaller;
  std::vector<TaskId> ranOnPoster;
  std::vector<TaskId> ranOnSharedPool;
  std::vector<TaskId> rejected;
  bool callerIsBlocked = false;

  bool operator==(const ThreadlessSnapshot&) const = default;
};

/// No deadline passes, and no step overlaps another: the races are in `races/call_races.cpp`.
class ThreadlessModel {
 public:
  explicit ThreadlessModel(ThreadlessDesign design) : old_(design == ThreadlessDesign::Dubbo27) {}

  void apply(ThreadlessOp op);
  [[nodiscard]] const ThreadlessSnapshot& snapshot() const { return seen_; }

 private:
  void post(TaskId task);
  void shutDown();
  void drainInto(std::vector<TaskId>& ran);

  bool old_;
  ThreadlessSnapshot seen_;
  std::vector<TaskId> queue_;
  TaskId posted_ = 0;
  bool over_ = false;  // In 2.7, the one wait has ended. In 3.3, it is shut down.
};

}  // namespace poolbook::spec
