/// @file
/// From a pool's name and settings to the real class in `reference`.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "poolbook/jdk/thread_pool.hpp"
#include "poolbook/spec/vocabulary.hpp"

namespace poolbook::scenario {

using AnyPool = jdk::Pool<jdk::ThreadPool>;

/// The policy with exactly this name. A name without `@` means the newest version.
std::optional<spec::Policy> policyNamed(std::string_view name);

/// The policy that a person means by `typed`. @throws InputError listing the choices.
spec::Policy parsePolicy(std::string_view typed);

/// The newest version of each pool.
std::vector<spec::Policy> newestPolicies();

/// Builds the real pool.
/// @throws InputError if the specification objects to the settings, or they need too many threads.
AnyPool makeReferencePool(const spec::Settings& settings);

}  // namespace poolbook::scenario
