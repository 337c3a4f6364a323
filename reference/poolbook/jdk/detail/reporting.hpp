/// @file
/// Calling the user's hooks from a destructor.
#pragma once

#include <exception>

#include "poolbook/sync/thread.hpp"

namespace poolbook::jdk::detail {

/// Runs `step`. A destructor cannot pass an exception on, so one goes to the thread's handler.
template <class Step>
void reportingExceptions(Step step) noexcept {
  try {
    step();
  } catch (...) {
    sync::Thread::current().reportUncaughtException(std::current_exception());
  }
}

}  // namespace poolbook::jdk::detail
