/// @file
/// Applies steps to a real ThreadlessExecutor, and reports where its tasks ran.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>

#include "poolbook/dubbo/caller_executor.hpp"
#include "poolbook/spec/threadless.hpp"
#include "poolbook/sync/thread.hpp"

namespace poolbook::scenario {

/// The three executors that there are.
enum class ThreadlessKind : std::uint8_t { Dubbo27, Dubbo33, Hardened };

/// Use it inside scheduler::run. The thread that calls it is the one that posts and shuts down.
class ThreadlessDriver {
 public:
  explicit ThreadlessDriver(ThreadlessKind kind);
  ~ThreadlessDriver();
  ThreadlessDriver(const ThreadlessDriver&) = delete;
  ThreadlessDriver& operator=(const ThreadlessDriver&) = delete;

  /// Takes the step, and lets the threads settle.
  spec::ThreadlessSnapshot apply(spec::ThreadlessOp op);

 private:
  void post();
  void startWaiting();
  [[nodiscard]] bool callerIsBlocked() const;

  std::mutex mutex_;
  spec::ThreadlessSnapshot seen_;  // Guarded by mutex_.
  spec::TaskId posted_ = 0;
  std::shared_ptr<jdk::ExecutorService> sharedPool_;
  std::shared_ptr<dubbo::CallerExecutor> executor_;
  std::function<void()> waitAndDrain_;
  sync::ThreadPtr caller_;
};

}  // namespace poolbook::scenario
