/// @file
/// Real parallel threads on a virtual clock.
#pragma once

#include <thread>

#include "poolbook/scheduler/detail/virtual_runtime.hpp"

namespace poolbook::scheduler::detail {

/// Every ready strand runs at once. All that it adds is a count of them.
class ObservedRuntime final : public VirtualRuntime {
 public:
  void yield(Where /*where*/) override { std::this_thread::yield(); }

 private:
  void becameReady(Strand& strand) override {
    ++running_;
    strand.carrier->resume();
  }

  Strand* turnEnded(Strand* /*self*/) override {
    if (--running_ == 0) {
      wakeAfterQuiet();
    }
    return nullptr;
  }

  int running_ = 1;  // The first strand.
};

}  // namespace poolbook::scheduler::detail
