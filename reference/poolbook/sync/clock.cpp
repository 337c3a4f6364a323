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
  if (timeout <= Duration::zero()) {
    return passed();
  }
  const TimePoint now = Clock::now();
  return timeout >= TimePoint::max() - now ? never() : Deadline(now + timeout);
}

}  // namespace poolbook::sync
