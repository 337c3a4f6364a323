/// @file
/// What eager.cpp must provide.
#pragma once

#include "poolbook/jdk/thread_pool_executor.hpp"

#include "kit/check.hpp"
#include "kit/pool.hpp"

namespace eager {

namespace jdk = poolbook::jdk;
namespace sync = poolbook::sync;

/// A pool that grows by the rule in README.md. Core is at least 1.
jdk::Pool<jdk::ThreadPoolExecutor> makeEagerPool(const kit::Sizes& sizes);

}  // namespace eager
