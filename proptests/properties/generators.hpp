/// @file
/// Random pools. They are small, because that is where core, max and the queue all get reached.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <ostream>
#include <string>
#include <type_traits>
#include <vector>

#include <rapidcheck.h>

#include "poolbook/scenario/random_steps.hpp"
#include "poolbook/spec/settings.hpp"
#include "poolbook/spec/threadless.hpp"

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

/// A scenario::Dice that RapidCheck rolls, and so can shrink.
inline std::int64_t pick(std::int64_t least, std::int64_t most) {
  return *between(least, most);
}

/// Legal settings for a pool with this policy. It aborts, and keeps idle workers for a minute.
inline rc::Gen<spec::Settings> smallSettings(spec::Policy policy) {
  return rc::gen::exec([policy] { return randomSettings(policy, scenario::Level::Basics, pick); });
}

template <class Enum>
rc::Gen<Enum> anyOf() {
  return rc::gen::elementOf(spec::allOf<Enum>());
}

/// A few steps for a ThreadlessExecutor. Little can happen after its wait has ended for good.
inline rc::Gen<std::vector<spec::ThreadlessOp>> threadlessSteps() {
  using enum spec::ThreadlessOp;
  const auto op = rc::gen::weightedElement<spec::ThreadlessOp>(
      {{5, Post}, {3, Wait}, {1, Interrupt}, {1, Shutdown}});
  return rc::gen::resize(12, rc::gen::container<std::vector<spec::ThreadlessOp>>(
                                 rc::gen::resize(rc::kNominalSize, op)));
}

/// A policy's name as GoogleTest allows it in a test's name.
inline std::string testNameOf(spec::Policy policy) {
  std::string name(nameOf(policy));
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

}  // namespace poolbook::properties
