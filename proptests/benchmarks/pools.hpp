/// @file
/// The pools that are measured, each behind the same two calls: `execute` and `submitAndGet`.
///
/// They share no base class. A virtual call would force every task into one wrapper type, and the
/// peers would pay for a wrapper that their users do not need.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include <asio/post.hpp>
#include <asio/thread_pool.hpp>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include "poolbook/hardened/thread_pool_executor.hpp"
#include "poolbook/jdk/thread_pool_executor.hpp"
#include "poolbook/tomcat/thread_pool_executor.hpp"

namespace poolbook::bench {

/// How many threads a pool starts with, and may grow to. One that cannot grow starts with `most`.
struct Threads {
  int atFirst;
  int most;
};

/// One of this project's pools, with an unbounded queue.
template <class Executor>
class OurPool {
 public:
  explicit OurPool(Threads threads)
      : pool_(jdk::makePool<Executor>(
            {.corePoolSize = threads.atFirst, .maximumPoolSize = threads.most})) {
    pool_->prestartAllCoreThreads();
    if constexpr (std::is_same_v<Executor, jdk::ThreadPoolExecutor>) {
      pool_->setCorePoolSize(threads.most);  // With an unbounded queue it grows only up to core.
    }
  }

  template <class Function>
  void execute(Function function) {
    pool_->execute(std::move(function));
  }

  int submitAndGet() {
    return pool_->submit([] { return 1; }).get();
  }

 private:
  jdk::Pool<Executor> pool_;
};

/// Submit-then-get for a pool that has no futures of its own.
template <class Pool>
int getThroughPromise(Pool& pool) {
  std::promise<int> promise;
  std::future<int> future = promise.get_future();
  pool.execute([&promise] {
    // The caller may return, and destroy its promise, before set_value has.
    std::promise<int> taken = std::move(promise);
    taken.set_value(1);
  });
  return future.get();
}

/// oneTBB's `task_arena::enqueue`.
class TbbPool {
 public:
  // TBB keeps one core for the main thread unless it is told otherwise, which on two cores would
  // leave it a single worker. No slot of the arena is reserved for the main thread, either.
  explicit TbbPool(Threads threads)
      : limit_(tbb::global_control::max_allowed_parallelism,
               static_cast<std::size_t>(threads.most) + 1),
        arena_(threads.most, 0) {
    arena_.initialize();
  }

  template <class Function>
  void execute(Function function) {
    arena_.enqueue(std::move(function));
  }

  int submitAndGet() { return getThroughPromise(*this); }

 private:
  tbb::global_control limit_;
  tbb::task_arena arena_;
};

/// Asio's `thread_pool`.
class AsioPool {
 public:
  explicit AsioPool(Threads threads) : pool_(static_cast<std::size_t>(threads.most)) {}

  template <class Function>
  void execute(Function function) {
    asio::post(pool_, std::move(function));
  }

  int submitAndGet() { return getThroughPromise(*this); }

 private:
  asio::thread_pool pool_;
};

/// The pool that everyone writes: one mutex, one condition variable and one deque. A small task
/// fits inside its `std::function`, so it costs no allocation of its own.
class PlainPool {
 public:
  explicit PlainPool(Threads threads) {
    for (int i = 0; i < threads.most; ++i) {
      workers_.emplace_back([this] { work(); });
    }
  }

  ~PlainPool() {
    {
      const std::lock_guard guard(mutex_);
      stopping_ = true;
    }
    changed_.notify_all();
  }

  void execute(std::function<void()> task) {
    {
      const std::lock_guard guard(mutex_);
      tasks_.push_back(std::move(task));
    }
    changed_.notify_one();  // After unlocking, or the worker would wake only to wait for the lock.
  }

  int submitAndGet() { return getThroughPromise(*this); }

 private:
  void work() {
    while (const std::function<void()> task = take()) {
      task();
    }
  }

  std::function<void()> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
    if (tasks_.empty()) {
      return nullptr;
    }
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  bool stopping_ = false;
  std::vector<std::jthread> workers_;  // Last, so that they are joined before the rest goes.
};

}  // namespace poolbook::bench
