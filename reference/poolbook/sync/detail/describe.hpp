/// @file
/// Turns the value of an atomic into text, for a runtime that keeps a trace.
#pragma once

#include <string>
#include <type_traits>

#include "poolbook/sync/clock.hpp"

namespace poolbook::sync::detail {

/// A type can choose its own text by having a `toString` function beside it.
template <class T>
std::string describe(const void* erased) {
  const T& value = *static_cast<const T*>(erased);
  if constexpr (requires { toString(value); }) {
    return std::string(toString(value));
  } else if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::to_string(value);
  } else if constexpr (std::is_same_v<T, Duration>) {
    return std::to_string(value.inMilliseconds().count()) + " ms";
  } else if constexpr (requires { value->getName(); }) {
    return value == nullptr ? "null" : value->getName();
  } else if constexpr (requires { value == nullptr; }) {
    return value == nullptr ? "null" : "set";  // An address would differ from run to run.
  } else {
    return "a value";
  }
}

}  // namespace poolbook::sync::detail
