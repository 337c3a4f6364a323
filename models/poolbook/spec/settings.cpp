#include "poolbook/spec/settings.hpp"

namespace poolbook::spec {

namespace {

Objection outOfRange(const std::string& setting, std::int64_t value, std::int64_t least) {
  return {setting, setting + " must be from " + std::to_string(least) + " to " +
                       std::to_string(kLargestSize) + ", not " + std::to_string(value)};
}

}  // namespace

std::optional<Objection> objectionTo(const Settings& settings) {
  const std::string pool(nameOf(settings.policy));
  if (settings.core < 0 || settings.core > kLargestSize) {
    return outOfRange("core", settings.core, 0);
  }
  if (settings.max < 1 || settings.max > kLargestSize) {
    return outOfRange("max", settings.max, 1);
  }
  if (settings.core > settings.max) {
    return Objection{"core", "core (" + std::to_string(settings.core) +
                                 ") must not be above max (" + std::to_string(settings.max) + ")"};
  }
  if (settings.queue < kUnboundedQueue || settings.queue > kLargestSize) {
    Objection objection = outOfRange("queue", settings.queue, 0);
    objection.message += " (-1 means unbounded)";
    return objection;
  }
  if (settings.queue == kHandOff && !allowsHandOff(settings.policy)) {
    return Objection{"queue",
                     pool + " has no direct hand-off (queue 0): give a queue of 1 or more"};
  }
  if (settings.keepAliveMs < 0) {
    return Objection{"keep_alive_ms", "keep_alive_ms must be 0 or more, not " +
                                          std::to_string(settings.keepAliveMs)};
  }
  if (settings.rejection != Rejection::Abort && settings.policy != Policy::Jdk) {
    return Objection{"reject", "reject must be abort for " + pool + "; only jdk takes the others"};
  }
  return std::nullopt;
}

bool allowsHandOff(Policy policy) {
  return policy == Policy::Jdk || policy == Policy::Hardened;
}

bool prestartsCore(Policy policy) {
  return policy == Policy::Tomcat9 || policy == Policy::Tomcat11;
}

}  // namespace poolbook::spec
