#include "poolbook/conform/server.hpp"

#include <algorithm>
#include <sstream>

#include "poolbook/scenario/input.hpp"

namespace poolbook::conform {

using scenario::inQuotes;
using std::chrono::milliseconds;
using std::chrono::steady_clock;

namespace {

/// How long a server gets to show its last output, when the verdict is already a failure.
constexpr milliseconds kLastWords{1000};

/// A reply has lists, but no lists of lists. Deep nesting would overflow our stack.
bool isShallow(int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
  return depth < 16;
}

}  // namespace

Json Server::ask(const std::string& request) {
  process_.write(request + "\n");
  if (!awaitLine(timeout_)) {
    explainSilence();
  }
  const std::size_t end = process_.output.find('\n');
  const std::string line = process_.output.substr(0, end);
  process_.output.erase(0, end + 1);

  Json reply = Json::parse(line, isShallow, false);
  if (!reply.is_object() || !reply.contains("outcome")) {
    fault(
        fmt::format("printed stray text where a reply should be: {}. A reply is a JSON object "
                    "with an \"outcome\", on one line. Send logs to standard error.",
                    inQuotes(line)));
  }
  return reply;
}

// False if the time runs out or the server ends first.
bool Server::awaitLine(milliseconds patience) {
  const auto deadline = steady_clock::now() + patience;
  while (process_.output.find('\n') == std::string::npos) {
    if (process_.output.size() > scenario::kMaxLineBytes) {
      fault(fmt::format("floods its output: more than {} bytes with no line end.",
                        scenario::kMaxLineBytes));
    }
    const bool hadEnded = process_.ending().has_value();  // First, so that no output is missed.
    if ((!process_.read() && hadEnded) || steady_clock::now() > deadline) {
      return process_.output.find('\n') != std::string::npos;
    }
  }
  return true;
}

// A server that has its reply in a buffer lets go of it when it exits. One that is stuck does not.
void Server::explainSilence() {
  if (const auto ending = process_.ending()) {
    fault(fmt::format("crashed or quit: it {} before it replied.", *ending));
  }
  if (!process_.output.empty()) {
    fault(fmt::format("did not end its reply with a newline: {}.", inQuotes(process_.output)));
  }
  process_.closeInput();
  if (awaitLine(std::min(timeout_, kLastWords))) {
    fault(
        "replied only once its input was closed. Flush standard output after each reply, and "
        "answer each line as it comes.");
  }
  fault(fmt::format("hangs: no reply came in {} ms. If it is only slow, raise --timeout-ms.",
                    timeout_.count()));
}

void Server::checkNothingIsLeft() {
  process_.closeInput();
  if (awaitLine(std::min(timeout_, kLastWords)) || !process_.output.empty()) {
    fault(fmt::format("floods its output: it printed more lines than it got requests, such as {}.",
                      inQuotes(process_.output.substr(0, process_.output.find('\n')))));
  }
}

void Server::finish() {
  process_.closeInput();
  awaitLine(timeout_);
  checkNothingIsLeft();
  const auto ending = process_.ending();
  if (ending != Process::kCleanEnding) {
    fault(fmt::format("{} at the end of its input. It must exit with 0, even if tasks are running.",
                      ending.value_or("hangs")));
  }
}

void Server::fault(const std::string& what) const {
  std::string message = "The server " + what;
  if (!process_.errors.empty()) {
    message += "\nIts standard error ended with:";
  }
  std::istringstream log(process_.errors);
  for (std::string line; std::getline(log, line);) {
    message += "\n  | " + scenario::printable(line);
  }
  throw ServerFault(message);
}

}  // namespace poolbook::conform
