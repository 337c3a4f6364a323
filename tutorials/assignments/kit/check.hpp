/// @file
/// What every assignment's checks are written with. None of them sleeps or looks at a real clock.
#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>

#include "poolbook/scheduler/explore.hpp"

namespace kit {

/// A check did not pass. The message is the feedback.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What the starter's empty functions throw.
class NotWritten : public std::logic_error {
 public:
  explicit NotWritten(const std::string& function)
      : std::logic_error(function + " is not written yet") {}
};

/// A check passes by returning.
using Checks = std::map<std::string, std::function<void()>>;

/// Makes checks known to `main`. Use it to set a constant, so that it runs as the program starts.
bool add(const Checks& checks);

/// @throws Failure with `feedback` unless `holds`.
void require(bool holds, const std::string& feedback);

/// Runs `body` under one fixed schedule, on the virtual clock. What it throws is thrown again here.
/// @throws Failure if it deadlocks, or takes too many steps.
void onScheduler(const std::function<void()>& body);

/// Searches the schedules of `test`, up to a fixed number of them.
poolbook::scheduler::SearchResult search(const poolbook::scheduler::Test& test);

/// @throws Failure with `story` and the shortest schedule found, if `test` can go wrong.
void underEverySchedule(const std::string& story, const poolbook::scheduler::Test& test);

/// The text of a file in the working directory. @throws Failure
std::string readFile(const std::string& name);

}  // namespace kit
