/// @file
/// The one part of the specification that allows more than one answer.
#pragma once

#include <vector>

#include "poolbook/spec/model.hpp"

namespace poolbook::spec {

/// One way in which a burst can end, once the pool has settled.
struct BurstEnding {
  Model pool;
  std::vector<TaskId> rejected;
};

/// Every ending that is allowed when one thread submits `tasks` without waiting for the pool.
///
/// There can be several, because a worker that has been woken takes its task at a moment of its own
/// choosing. Until then, that task holds a slot in the queue.
std::vector<BurstEnding> endingsOfBurst(const Model& before, const std::vector<TaskId>& tasks);

}  // namespace poolbook::spec
