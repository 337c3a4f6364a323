#include "poolbook/scheduler/detail/unobserved.hpp"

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

}  // namespace poolbook::scheduler::detail
