/// @file
/// What the checks need of a pool.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "poolbook/jdk/blocking_queue.hpp"
#include "poolbook/jdk/exceptions.hpp"
#include "poolbook/jdk/executor.hpp"

namespace kit {

inline constexpr std::chrono::seconds kKeepAlive{60};

struct Sizes {
  int core = 1;
  int max = 1;
  int queue = poolbook::jdk::kUnbounded;  ///< Its capacity.
};

class Pool : public poolbook::jdk::Executor {
 public:
  virtual void shutdown() = 0;
  [[nodiscard]] virtual bool isTerminated() const = 0;
  [[nodiscard]] virtual int poolSize() const = 0;
  [[nodiscard]] virtual int queueSize() const = 0;

  /// Called when a check is over, before its tasks are ended.
  virtual void abandon() {}
};

using PoolFactory = std::function<std::unique_ptr<Pool>(const Sizes&)>;

}  // namespace kit
