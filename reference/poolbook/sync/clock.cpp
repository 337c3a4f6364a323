#include "poolbook/sync/clock.hpp"

#include "poolbook/sync/detail/runtime.hpp"

namespace poolbook::sync {

TimePoint Clock::now() {
  if (detail::Runtime* runtime = detail::context.runtime) {
    return runtime->now();
  }
  return std::chrono::steady_clock::now();
}

Deadline Deadline::after(Duration timeout) {
  return timeout <= Duration::zero() ? passed() : after(timeout, Clock::now());
}

Deadline Deadline::after(Duration timeout, TimePoint start) {
  return timeout >= TimePoint::max() - start ? never() : Deadline(start + timeout);
}

}  // namespace poolbook::sync
