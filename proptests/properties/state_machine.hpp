/// @file
/// The central property: after every step, a settled pool looks exactly as its specification says.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "poolbook/scenario/pools.hpp"
#include "poolbook/scheduler/scheduler.hpp"
#include "poolbook/spec/rules.hpp"

namespace poolbook::properties {

struct StateMachine {
  spec::Policy policy = spec::Policy::Jdk;
  scheduler::Threads threads = scheduler::Threads::Scheduled;
  /// Builds the pool under test. Replace it to check a pool of your own.
  std::function<scenario::AnyPool(const spec::Settings&)> makePool = scenario::makeReferencePool;
  /// A failure is written here as a scenario, for `poolbook run`.
  std::string saveAs = "counterexample.toml";
  /// How often each rule fired.
  std::map<spec::Rule, std::int64_t> hits;

  /// One RapidCheck case: generates settings and steps, and fails at the first difference.
  void checkOneCase();
};

}  // namespace poolbook::properties
