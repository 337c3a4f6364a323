/// @file
/// The threads that a pool must wait for before it is destroyed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <utility>
#include <vector>

#include "poolbook/sync/thread.hpp"

namespace poolbook::jdk::detail {

/// Java needs nothing like this: there, a live thread keeps its pool alive. A worker goes on using
/// the pool after it has left the count and the set, so neither of those says when it is safe to
/// destroy the pool. The owner's lock guards the roster.
class ThreadRoster {
 public:
  void add(sync::ThreadPtr thread) { threads_.push_back(std::move(thread)); }
  void remove(const sync::ThreadPtr& thread) { std::erase(threads_, thread); }

  /// Removes finished threads once they could make up half the roster, so a pool that runs for
  /// years does not keep every thread that it ever had.
  ///
  /// Drop the result with no lock held. Destroying a Thread waits for its thread-locals'
  /// destructors, which may be slow or may call the pool.
  [[nodiscard]] std::vector<sync::ThreadPtr> takeFinished(std::size_t liveWorkers) {
    std::vector<sync::ThreadPtr> finished;
    if (threads_.size() >= 2 * liveWorkers + kSlack) {
      for (sync::ThreadPtr& thread : threads_) {
        if (thread->getState() == sync::Thread::State::Finished) {
          finished.push_back(std::exchange(thread, nullptr));
        }
      }
      std::erase(threads_, nullptr);
    }
    return finished;
  }

  /// Removes the oldest thread, or returns null. Joining in this order is safe: a thread that
  /// adds another has started it by the time that it has been joined itself.
  sync::ThreadPtr takeOldest() {
    if (threads_.empty()) {
      return nullptr;
    }
    sync::ThreadPtr oldest = std::move(threads_.front());
    threads_.pop_front();
    return oldest;
  }

  [[nodiscard]] bool contains(const sync::Thread& thread) const {
    return std::ranges::any_of(threads_, [&](const auto& each) { return each.get() == &thread; });
  }

 private:
  static constexpr std::size_t kSlack = 8;

  std::deque<sync::ThreadPtr> threads_;
};

/// Joins each thread that `takeOldest` gives, until it gives null. It is called without a lock
/// held, and takes the owner's: the threads need that lock in order to end.
template <class TakeOldest>
void joinAll(TakeOldest takeOldest) {
  while (const sync::ThreadPtr thread = takeOldest()) {
    thread->joinUninterruptibly();
  }
}

}  // namespace poolbook::jdk::detail
