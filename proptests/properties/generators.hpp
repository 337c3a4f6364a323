/// @file
/// Random pools. They are small, because that is where core, max and the queue all get reached.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <ostream>
#include <string>
#include <type_traits>

#include <rapidcheck.h>

#include "poolbook/spec/settings.hpp"

namespace poolbook::spec {

inline std::ostream& operator<<(std::ostream& out, Policy policy) {
  return out << nameOf(policy);
}

inline std::ostream& operator<<(std::ostream& out, const Settings& settings) {
  return out << settings.policy << ": core " << settings.core << ", max " << settings.max
             << ", queue " << settings.queue << ", keep-alive " << settings.keepAliveMs
             << " ms, reject " << nameOf(settings.rejection);
}

}  // namespace poolbook::spec

namespace poolbook::properties {

/// From `least` to `most`, both included, however small RapidCheck's current size is.
template <class T = std::int64_t>
rc::Gen<T> between(std::type_identity_t<T> least, std::type_identity_t<T> most) {
  return rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(least, most + 1));
}

/// Legal settings for a pool with this policy. It aborts, and keeps idle workers for a minute.
inline rc::Gen<spec::Settings> smallSettings(spec::Policy policy) {
  return rc::gen::exec([policy] {
    spec::Settings settings{.policy = policy, .core = *between(0, 3)};
    settings.max = std::max<std::int64_t>(1, settings.core + *between(0, 3));
    const std::int64_t least = allowsHandOff(policy) ? spec::kHandOff : 1;
    settings.queue = *between(0, 3) == 3 ? spec::kUnboundedQueue : *between(least, 3);
    return settings;
  });
}

/// A policy's name as GoogleTest allows it in a test's name.
inline std::string testNameOf(spec::Policy policy) {
  std::string name(nameOf(policy));
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

}  // namespace poolbook::properties
