/// @file
/// All that properties.cpp needs.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include <rapidcheck.h>

#include "poolbook/jdk/thread_pool_executor.hpp"

#include "kit/check.hpp"
#include "kit/tasks.hpp"

namespace properties {

using namespace std::chrono_literals;
namespace jdk = poolbook::jdk;
using kit::onScheduler;
using kit::Tasks;
using poolbook::scheduler::advance;
using poolbook::scheduler::settle;

/// Draws a number from `least` to `most`, both included. Call it outside onScheduler.
inline int between(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

/// The pool under test, with a keep-alive of a minute. Call it inside onScheduler.
jdk::Pool<jdk::ThreadPoolExecutor> makePool(int core, int max, int queue);

bool addProperty(const std::string& name, void (*property)());

}  // namespace properties

/// Defines a property. RapidCheck runs it on 100 cases, from a fixed seed.
#define PROPERTY(name)                                 \
  void name();                                         \
  const bool name##IsAdded = addProperty(#name, name); \
  void name()
