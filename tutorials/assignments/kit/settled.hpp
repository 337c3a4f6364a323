/// @file
/// Checks a pool one step at a time, letting it settle after each, against a model of it.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "poolbook/spec/decision.hpp"

#include "kit/pool.hpp"

namespace kit {

enum class Move : std::uint8_t { Submit, Finish, Fail, Wait, Shutdown };

/// What a running pool should do with one more task.
using Decide = std::function<poolbook::spec::Decision(const poolbook::spec::Facts&)>;

/// The specification's answer for one of poolbook's own policies.
Decide decideAs(poolbook::spec::Policy policy);

/// Tries each of `moves` in every state that the model can reach, shortest sequences first.
/// @throws Failure with the steps, expected beside actual, and the rule.
void checkSettled(const PoolFactory& make, const Decide& decide, const std::vector<Sizes>& sizes,
                  const std::vector<Move>& moves);

}  // namespace kit
