/// @file
/// The program's commands, from their arguments as typed to their exit status.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace poolbook::lab {

enum class Status : std::uint8_t { Fine = 0, Violation = 1, BadInput = 2 };

struct CommonArguments {
  bool realThreads = false;
  bool json = false;
};

/// Numbers are kept as text, so that a bad one gets a message that says what would be accepted.
struct CompareArguments {
  std::string core = "2";
  std::string max = "4";
  std::string queue = "3";
  std::string tasks = "8";
  std::vector<std::string> pools;
  bool oneAtATime = false;
  bool burst = false;
  std::optional<std::string> url;
};

struct ExploreArguments {
  std::string name;
  bool list = false;
  std::optional<std::string> pool;
  std::string bound = "2";
  std::string samples = "0";
  std::string seed = "1";
  std::string maxSchedules = "10000000";
  std::optional<std::string> replay;
};

/// Each of these throws scenario::InputError for bad input, before it has printed any result.
Status compareCommand(const CompareArguments& arguments, const CommonArguments& common);
Status runCommand(const std::string& path, const CommonArguments& common);
Status exploreCommand(const ExploreArguments& arguments, const CommonArguments& common);
Status serveCommand(const CommonArguments& common);

}  // namespace poolbook::lab
