// Stage 1: the ctl word.

#include "ctl.hpp"

#include "kit/check.hpp"

namespace executor {

#ifdef STARTER
std::int32_t ctlOf(RunState state, int workerCount) {
  throw kit::NotWritten("ctlOf");
}

RunState runStateOf(std::int32_t ctl) {
  throw kit::NotWritten("runStateOf");
}

int workerCountOf(std::int32_t ctl) {
  throw kit::NotWritten("workerCountOf");
}

bool runStateAtLeast(std::int32_t ctl, RunState state) {
  throw kit::NotWritten("runStateAtLeast");
}
#else
constexpr int kCountBits = 29;

std::int32_t ctlOf(RunState state, int workerCount) {
  return (static_cast<std::int32_t>(state) << kCountBits) | workerCount;
}

RunState runStateOf(std::int32_t ctl) {
  return static_cast<RunState>(ctl >> kCountBits);
}

int workerCountOf(std::int32_t ctl) {
  return ctl & ((1 << kCountBits) - 1);
}

bool runStateAtLeast(std::int32_t ctl, RunState state) {
  return ctl >= ctlOf(state, 0);
}
#endif

}  // namespace executor
