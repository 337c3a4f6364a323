#include "poolbook/scheduler/detail/unobserved.hpp"

// ThreadSanitizer's runtime defines these. They are weak, and so null in a program without it.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] void AnnotateIgnoreSyncBegin(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreSyncEnd(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreWritesBegin(const char* file, int line);  // Reads too.
[[gnu::weak]] void AnnotateIgnoreWritesEnd(const char* file, int line);
}
// NOLINTEND(readability-identifier-naming)

namespace {
volatile int reports = 0;  // Not atomic, as that would call into ThreadSanitizer. It holds a lock.
}

// ThreadSanitizer calls this for each report, and must not be re-entered from it.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" __attribute__((no_sanitize("thread"))) void __tsan_on_report(const void* /*report*/) {
  reports = reports + 1;
}

namespace poolbook::scheduler::detail {

int sanitizerReports() {
  const Unobserved unobserved;
  return reports;
}

Unobserved::Unobserved() {
  if (AnnotateIgnoreSyncBegin != nullptr) {
    AnnotateIgnoreSyncBegin(__FILE__, __LINE__);
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
  }
}

Unobserved::~Unobserved() {
  if (AnnotateIgnoreSyncEnd != nullptr) {
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
    AnnotateIgnoreSyncEnd(__FILE__, __LINE__);
  }
}

}  // namespace poolbook::scheduler::detail
