/// @file
/// Keeps a test's own bookkeeping out of ThreadSanitizer's sight.
///
/// ThreadSanitizer takes any lock that two threads share as proof that they are ordered. A runtime
/// whose lock every thread passes through would so hide every race in the code under test.
#pragma once

#include <mutex>

namespace poolbook::scheduler::detail {

/// While one is alive, ThreadSanitizer ignores this thread's reads, writes and locking.
/// In other builds it does nothing.
class Unobserved {
 public:
  Unobserved();
  ~Unobserved();
  Unobserved(const Unobserved&) = delete;
  Unobserved& operator=(const Unobserved&) = delete;
};

/// How many reports ThreadSanitizer has made in this process. It makes each one only once.
int sanitizerReports();

/// Holds a real mutex, unobserved.
class UnobservedLock {
 public:
  explicit UnobservedLock(std::mutex& mutex) : lock_(mutex) {}

  std::unique_lock<std::mutex>& native() { return lock_; }

 private:
  Unobserved unobserved_;
  std::unique_lock<std::mutex> lock_;
};

}  // namespace poolbook::scheduler::detail
