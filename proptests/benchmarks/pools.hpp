/// @file
/// The pools that are measured, each behind the same `execute` and `Call`.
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
#include <optional>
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

  template <class Function>
  jdk::Future<int> submit(Function function) {
    return pool_->submit(std::move(function));
  }

 private:
  jdk::Pool<Executor> pool_;
};

/// One use of a future, on a pool that has none of its own. The promise lives here, so that the
/// task need not share it, which would cost the peer an allocation.
template <class Pool>
class Call {
 public:
  template <class Function>
  void submit(Pool& pool, Function function) {
    pool.execute([this, function] {
      // The caller may return, and destroy this, before set_value has.
      std::promise<int> taken = std::move(promise_);
      taken.set_value(function());
    });
  }

  int get() { return future_.get(); }

 private:
  std::promise<int> promise_;
  std::future<int> future_ = promise_.get_future();
};

template <class Executor>
class Call<OurPool<Executor>> {
 public:
  template <class Function>
  void submit(OurPool<Executor>& pool, Function function) {
    future_.emplace(pool.submit(std::move(function)));
  }

  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): `submit` comes first.
  int get() { return future_->get(); }

 private:
  std::optional<jdk::Future<int>> future_;
};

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

/// No pool at all, but a new thread for each task that the first threads could not take. In the
/// spike, it shows what starting the threads costs by itself.
class BareThreads {
 public:
  explicit BareThreads(Threads threads)
      : first_({.atFirst = threads.atFirst, .most = threads.atFirst}), unused_(threads.atFirst) {}

  template <class Function>
  void execute(Function function) {
    if (unused_-- > 0) {
      first_.execute(std::move(function));
    } else {
      others_.emplace_back(std::move(function));
    }
  }

 private:
  PlainPool first_;
  int unused_;
  std::vector<std::jthread> others_;
};

}  // namespace poolbook::bench
