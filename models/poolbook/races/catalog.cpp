#include "poolbook/races/catalog.hpp"

#include <utility>

#include "poolbook/races/call_races.hpp"
#include "poolbook/races/races.hpp"

namespace poolbook::races {

namespace {

NamedRace entryFor(const Race& race) {
  NamedRace entry{
      .name = race.name,
      .story = race.story,
      .invariant = race.invariant->name,
      .statement = race.invariant->statement,
      .defaultPool = nameOf(race.settings.policy),
      .settings = race.settings,
      .on = [&race](std::string_view pool) { return race.on(scenario::parsePolicy(pool)); },
  };
  for (const spec::Policy policy : spec::allOf<spec::Policy>()) {
    if (race.invariant->appliesTo(policy)) {
      entry.pools.push_back(nameOf(policy));
    }
  }
  return entry;
}

}  // namespace

const std::vector<NamedRace>& catalog() {
  static const std::vector<NamedRace> kCatalog = [] {
    std::vector<NamedRace> all;
    for (const Race& race : allRaces()) {
      all.push_back(entryFor(race));
    }
    for (NamedRace& race : callRaces()) {
      all.push_back(std::move(race));
    }
    return all;
  }();
  return kCatalog;
}

}  // namespace poolbook::races
