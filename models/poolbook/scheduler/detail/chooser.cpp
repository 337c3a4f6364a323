#include "poolbook/scheduler/detail/chooser.hpp"

#include <sstream>

#include "poolbook/scheduler/explore.hpp"

namespace poolbook::scheduler::detail {

std::string tokenOf(const Schedule& schedule) {
  std::string token = "s1";
  for (const auto& [place, target] : schedule) {
    token += "-" + std::to_string(place.strand) + "." + std::to_string(place.step) + "." +
             std::to_string(target);
  }
  return token;
}

Schedule scheduleOf(const std::string& token) {
  std::istringstream text(token);
  text.ignore(2);
  Schedule schedule;
  char separator = 0;
  Deviation next;
  while (text >> separator >> next.place.strand >> separator >> next.place.step >> separator >>
         next.target) {
    schedule.push_back(next);
  }
  // Writing it out again checks everything that the loop skipped.
  if (tokenOf(schedule) != token) {
    throw BadToken("that is not a replay token, such as s1-1.4.2");
  }
  return schedule;
}

}  // namespace poolbook::scheduler::detail
