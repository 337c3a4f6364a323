/// @file
/// One 32-bit word holds the run state in its top 3 bits, and the worker count in the other 29.
#pragma once

#include <cstdint>

namespace executor {

/// The top 3 bits, read as a signed number.
enum class RunState : std::int8_t { Running = -1, Shutdown, Stop, Tidying, Terminated };

/// `workerCount` is from 0 to 2^29 - 1.
std::int32_t ctlOf(RunState state, int workerCount);
RunState runStateOf(std::int32_t ctl);
int workerCountOf(std::int32_t ctl);
/// Whether the pool has reached `state`, or gone past it.
bool runStateAtLeast(std::int32_t ctl, RunState state);

}  // namespace executor
