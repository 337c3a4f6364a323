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

namespace poolbook::scheduler::detail {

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
