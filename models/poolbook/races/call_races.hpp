/// @file
/// Races in the life of one Dubbo call. They run on `dubbo@2.7`, `dubbo@3.3` or `hardened`.
#pragma once

#include <vector>

#include "poolbook/races/catalog.hpp"

namespace poolbook::races {

std::vector<NamedRace> callRaces();

}  // namespace poolbook::races
