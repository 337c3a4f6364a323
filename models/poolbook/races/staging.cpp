// The half of races.hpp that puts a race on a pool.

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "poolbook/races/races.hpp"
#include "poolbook/scenario/input.hpp"
#include "poolbook/spec/settings.hpp"

namespace poolbook::races {

using scenario::InputError;

namespace {

constexpr int kMostTasks = 4;

void runSetUp(const Race& race, Rig& rig) {
  scheduler::unexplored([&] {
    if (race.setUp != nullptr) {
      race.setUp(rig);
    }
    scheduler::settle();
  });
}

/// What the race's threads find when they start, not counting the background.
struct Opening {
  std::int64_t busy = 0;
  std::int64_t idle = 0;
  std::vector<int> queued;

  bool operator==(const Opening&) const = default;
};

Opening openingOf(const Race& race, const spec::Settings& settings) {
  Opening opening;
  const auto look = [&] {
    Rig rig(settings, kMostTasks, static_cast<int>(race.busyThreadsAt(settings)));
    runSetUp(race, rig);
    const int active = rig.pool().getActiveCount();
    opening = {active - rig.background(), rig.pool().getPoolSize() - active, rig.queued()};
  };
  scheduler::record([&] { scheduler::unexplored(look); }, std::nullopt,
                    {.maxSteps = std::numeric_limits<int>::max()});
  return opening;
}

}  // namespace

scheduler::Test Race::on(spec::Policy policy) const {
  spec::Settings chosen = settings;
  chosen.policy = policy;
  return at(chosen);
}

scheduler::Test Race::at(const spec::Settings& chosen) const {
  return [this, chosen] {
    Rig rig(chosen, kMostTasks, static_cast<int>(busyThreadsAt(chosen)));
    runSetUp(*this, rig);
    std::vector<scheduler::Actor> actors;
    actors.reserve(threads.size());
    for (const Role& role : threads) {
      actors.push_back({std::string(role.name), [&] { role.act(rig); }, role.isTwin});
    }
    scheduler::concurrently(actors);
    judge(*invariant, rig);
  };
}

std::int64_t Race::busyThreadsAt(const spec::Settings& chosen) const {
  return room == nullptr ? 0 : room->busyThreads(chosen);
}

void Race::checkSizes(const spec::Settings& chosen) const {
  if (const auto objection = objectionTo(chosen)) {
    throw InputError(objection->message);
  }
  if (room == nullptr) {
    throw InputError(fmt::format("it is staged only with core {}, max {} and queue {}",
                                 settings.core, settings.max, settings.queue));
  }
  if (!room->fits(chosen)) {
    throw InputError(fmt::format("it is staged only with {}", room->needs));
  }
  const std::int64_t busy = busyThreadsAt(chosen);
  if (busy > kMaxBusyThreads) {
    throw InputError(fmt::format("it would have to keep {} threads busy, and the limit is {}", busy,
                                 kMaxBusyThreads));
  }
  spec::Settings own = settings;
  own.policy = chosen.policy;
  const Opening wanted = openingOf(*this, own);
  if (const Opening found = openingOf(*this, chosen); found != wanted) {
    throw InputError(
        fmt::format("it starts from {} busy threads, {} idle and {} queued tasks, but its set-up "
                    "leaves this pool with {}, {} and {}",
                    wanted.busy + busy, wanted.idle, wanted.queued.size(), found.busy + busy,
                    found.idle, found.queued.size()));
  }
}

}  // namespace poolbook::races
