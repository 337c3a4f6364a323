/// @file
/// How a pool gets its threads.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>

#include "poolbook/sync/thread.hpp"

namespace poolbook::jdk {

/// Makes an unstarted thread that will run the given body.
///
/// The Java pools call it with no lock held, from several threads at once. It may return null,
/// which they take as "no thread this time", or throw, which reaches whoever needed the thread.
using ThreadFactory = std::function<sync::ThreadPtr(sync::Thread::Body)>;

/// Gives out `options` with a number from 1 added to the name. Copies share the count.
class ThreadNamer {
 public:
  explicit ThreadNamer(sync::ThreadOptions options);

  /// The options for the next thread. Any thread may call it.
  [[nodiscard]] sync::ThreadOptions next() const;

 private:
  sync::ThreadOptions options_;
  // Only names depend on it, so it need not be a sync::Atomic that the scheduler steps through.
  std::shared_ptr<std::atomic<std::int64_t>> made_;
};

/// A factory of plain threads with these options, numbered from 1 after `options.name`.
ThreadFactory numberedThreadFactory(sync::ThreadOptions options);

/// Java's `Executors.defaultThreadFactory`: threads named `pool-P-thread-T`, both counted from 1.
ThreadFactory defaultThreadFactory();

}  // namespace poolbook::jdk
