/// @file
/// Keeps a test's own bookkeeping out of ThreadSanitizer's sight.
///
/// ThreadSanitizer takes any lock that two threads share as proof that they are ordered. A runtime
/// whose lock every thread passes through would so hide every race in the code under test.
#pragma once

#include <mutex>

/// @cond
// ThreadSanitizer's runtime defines these. They are weak, and so null in a program without it.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] void AnnotateIgnoreSyncBegin(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreSyncEnd(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreWritesBegin(const char* file, int line);  // Reads too.
[[gnu::weak]] void AnnotateIgnoreWritesEnd(const char* file, int line);
}
// NOLINTEND(readability-identifier-naming)
/// @endcond

namespace poolbook::scheduler::detail {

/// While one is alive, ThreadSanitizer ignores this thread's reads, writes and locking.
/// In other builds it does nothing.
class Unobserved {
 public:
  Unobserved() {
    if (AnnotateIgnoreSyncBegin != nullptr) {
      AnnotateIgnoreSyncBegin(__FILE__, __LINE__);
      AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    }
  }

  ~Unobserved() {
    if (AnnotateIgnoreSyncEnd != nullptr) {
      AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
      AnnotateIgnoreSyncEnd(__FILE__, __LINE__);
    }
  }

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
