/// @file
/// Keeps a test's own bookkeeping out of ThreadSanitizer's sight.
///
/// ThreadSanitizer takes any lock that two threads share as proof that they are ordered. A runtime
/// whose lock every thread passes through would so hide every race in the code under test.
#pragma once

#include <mutex>

namespace poolbook::scheduler::detail {

/// Functions of ThreadSanitizer's runtime. They are null in a program without it.
struct Annotations {
  using Function = void (*)(const char* file, int line);
  Function ignoreSyncBegin, ignoreSyncEnd, ignoreAccessBegin, ignoreAccessEnd;
  using OnAddress = void (*)(const char* file, int line, const void* address);
  OnAddress happensBefore, happensAfter;
};

Annotations findAnnotations();
inline const Annotations kAnnotations = findAnnotations();

/// While one is alive, ThreadSanitizer ignores this thread's reads, writes and locking.
/// In other builds it does nothing.
class Unobserved {
 public:
  Unobserved() {
    if (kAnnotations.ignoreSyncBegin != nullptr) {
      kAnnotations.ignoreSyncBegin(__FILE__, __LINE__);
      kAnnotations.ignoreAccessBegin(__FILE__, __LINE__);
    }
  }

  ~Unobserved() {
    if (kAnnotations.ignoreSyncEnd != nullptr) {
      kAnnotations.ignoreAccessEnd(__FILE__, __LINE__);
      kAnnotations.ignoreSyncEnd(__FILE__, __LINE__);
    }
  }

  Unobserved(const Unobserved&) = delete;
  Unobserved& operator=(const Unobserved&) = delete;
};

/// Whether this program runs under a sanitizer of any kind.
bool underSanitizer();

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
