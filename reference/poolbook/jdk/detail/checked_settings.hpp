/// @file
/// The rules that every pool's settings must obey.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "poolbook/jdk/exceptions.hpp"
#include "poolbook/sync/clock.hpp"

namespace poolbook::jdk::detail {

/// @throws IllegalArgumentException unless 0 <= core <= max and 1 <= max.
inline void checkSizes(int core, int max) {
  if (core < 0) {
    throw IllegalArgumentException("core must be 0 or more, not " + std::to_string(core));
  }
  if (max <= 0) {
    throw IllegalArgumentException("max must be 1 or more, not " + std::to_string(max));
  }
  if (core > max) {
    throw IllegalArgumentException("core (" + std::to_string(core) + ") must not be above max (" +
                                   std::to_string(max) + ")");
  }
}

/// @throws IllegalArgumentException if the keep-alive is negative, or if it is 0 while core
/// threads may time out: every worker would retire the moment that it was idle.
inline void checkKeepAlive(sync::Duration keepAlive, bool coreThreadsTimeOut) {
  if (keepAlive < sync::Duration::zero()) {
    throw IllegalArgumentException("the keep-alive must be 0 or more");
  }
  if (keepAlive == sync::Duration::zero() && coreThreadsTimeOut) {
    throw IllegalArgumentException("core threads can time out only with a keep-alive above 0");
  }
}

/// Returns `value`. @throws NullPointerException, naming `what`, if it is null.
template <class Nullable>
Nullable requireNonNull(Nullable value, const std::string& what) {
  if (value == nullptr) {
    throw NullPointerException(what + " is null");
  }
  return value;
}

/// A function that threads can share while another replaces it. @throws NullPointerException
template <class Function>
std::shared_ptr<const Function> share(Function function, const std::string& what) {
  return std::make_shared<const Function>(requireNonNull(std::move(function), what));
}

}  // namespace poolbook::jdk::detail
