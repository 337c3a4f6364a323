// Scenario::parse.

#include <algorithm>
#include <cctype>
#include <iterator>
#include <sstream>

#include "scenario.hpp"

namespace race {

namespace {

constexpr std::size_t kMostActions = 4;
constexpr std::size_t kMostThreads = 3;

/// The words of a line, in lower case and without its comment.
std::vector<std::string> wordsOf(std::string line) {
  line.erase(std::min(line.find('#'), line.size()));
  for (char& c : line) {
    const auto byte = static_cast<unsigned char>(c);
    const bool isPartOfAWord = std::isalnum(byte) != 0 || c == '-' || c == '.';
    c = isPartOfAWord ? static_cast<char>(std::tolower(byte)) : ' ';
  }
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

int numberIn(const std::vector<std::string>& values, int most) {
  for (int number = 1; number <= most; ++number) {
    if (values == std::vector{std::to_string(number)}) {
      return number;
    }
  }
  throw kit::Failure("give one number, from 1 to " + std::to_string(most));
}

std::vector<Action> actionsIn(const std::vector<std::string>& values) {
  const std::vector<std::string> names{"submit", "finish", "shutdown"};
  kit::require(values.size() <= kMostActions, "the limit is 4 actions on a line");
  std::vector<Action> actions;
  for (const std::string& value : values) {
    const auto found = std::ranges::find(names, value);
    kit::require(found != names.end(), "'" + value + "' is not submit, finish or shutdown");
    actions.push_back(static_cast<Action>(found - names.begin()));
  }
  return actions;
}

void readLine(Scenario& scenario, const std::string& key, const std::vector<std::string>& values) {
  if (key == "version") {
    numberIn(values, 1);
  } else if (key == "max") {
    scenario.sizes.max = numberIn(values, 3);
  } else if (key == "queue") {
    scenario.sizes.queue = numberIn(values, 3);
  } else if (key == "before") {
    kit::require(scenario.before.empty(), "there may be only one 'before'");
    scenario.before = actionsIn(values);
  } else if (key == "thread") {
    kit::require(scenario.threads.size() < kMostThreads, "the limit is 3 threads");
    scenario.threads.push_back(actionsIn(values));
  } else if (key == "schedule") {
    kit::require(values.size() <= 1, "a schedule is one word");
    scenario.schedule = values.empty() ? scenario.schedule : values.front();
  } else {
    throw kit::Failure("'" + key + "' is not version, max, queue, before, thread or schedule. " +
                       "Start a comment with #, and save the file as UTF-8");
  }
}

}  // namespace

Scenario Scenario::parse(const std::string& text) {
  Scenario scenario;
  std::istringstream lines(text);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    try {
      if (const std::vector<std::string> words = wordsOf(line); !words.empty()) {
        readLine(scenario, words.front(), {words.begin() + 1, words.end()});
      }
    } catch (const kit::Failure& failure) {
      throw kit::Failure("schedule.txt, line " + std::to_string(number) + ": " + failure.what() +
                         ".");
    }
  }
  return scenario;
}

}  // namespace race
