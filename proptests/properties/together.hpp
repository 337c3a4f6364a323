/// @file
/// Running functions at the same time, on the operating system's threads.
#pragma once

#include <exception>
#include <vector>

#include <gtest/gtest.h>

#include "poolbook/sync/latch.hpp"
#include "poolbook/sync/thread.hpp"

namespace poolbook::properties {

/// Gives each body a thread, releases them all at once, and waits for them.
inline void runTogether(const std::vector<sync::Thread::Body>& bodies) {
  sync::CountDownLatch ready(static_cast<int>(bodies.size()));
  std::vector<sync::ThreadPtr> threads;
  threads.reserve(bodies.size());
  for (const sync::Thread::Body& body : bodies) {
    threads.push_back(sync::startThread("racer", [&] {
      ready.countDown();
      ready.await();
      try {
        body();
      } catch (...) {
        ADD_FAILURE() << "unexpected exception: " << sync::messageOf(std::current_exception());
      }
    }));
  }
  for (const sync::ThreadPtr& thread : threads) {
    thread->join();
  }
}

}  // namespace poolbook::properties
