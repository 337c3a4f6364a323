// The command line of `poolbook`.

#include <cstdio>
#include <exception>
#include <string>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

#include "poolbook/scenario/input.hpp"
#include "poolbook/scenario/session.hpp"
#include "poolbook/scheduler/scheduler.hpp"

#include "commands.hpp"

namespace poolbook::lab {
namespace {

void addRealThreadsFlag(CLI::App& command, CommonArguments& common) {
  command.add_flag("--real-threads", common.realThreads,
                   "Use parallel OS threads instead of the deterministic scheduler");
}

void addCommonFlags(CLI::App& command, CommonArguments& common) {
  addRealThreadsFlag(command, common);
  command.add_flag("--json", common.json, "Print the result as JSON");
}

void addCompareOptions(CLI::App& command, CompareArguments& arguments) {
  const auto addNumber = [&](const char* name, std::string& value, const char* help) {
    return command.add_option(name, value, help)->type_name("N")->capture_default_str();
  };
  const auto setUrl = [&arguments](const std::string& url) { arguments.url = url; };
  command
      .add_option_function<std::string>("URL,--url", setUrl,
                                        "A Dubbo URL, in quotes, to build the pool from")
      ->type_name("URL")
      ->excludes(addNumber("--core", arguments.core, "The core pool size"))
      ->excludes(addNumber("--max", arguments.max, "The maximum pool size, or 'unbounded'"))
      ->excludes(addNumber("--queue", arguments.queue,
                           "The queue's capacity, 0 for direct hand-off, or 'unbounded'"));
  addNumber("--tasks", arguments.tasks, "How many tasks to submit");
  command
      .add_option("--pools", arguments.pools,
                  fmt::format("The columns, with commas (default: the newest of each), from:\n{}",
                              fmt::join(spec::kNames<spec::Policy>, ", ")))
      ->type_name("POOL")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_flag("--one-at-a-time", arguments.oneAtATime, "Finish each task before the next");
}

Status fail(Status status, const std::string& message) {
  fmt::print(stderr, "poolbook: {}\n", message);
  return status;
}

Status parseAndRun(int argc, char** argv) {
  CLI::App app("When a task arrives, does the pool queue it or start a thread?", "poolbook");
  app.set_version_flag("--version", "poolbook " POOLBOOK_VERSION);
  app.require_subcommand(0, 1);
  app.footer("Exit status: 0 fine, 1 a check failed, 2 bad usage or input.");
  app.failure_message(CLI::FailureMessage::help);
  CommonArguments common;

  CompareArguments compareArguments;
  CLI::App& compare = *app.add_subcommand("compare", "Put the same tasks through several pools");
  addCompareOptions(compare, compareArguments);
  addCommonFlags(compare, common);

  std::string path;
  CLI::App& run = *app.add_subcommand("run", "Run a scenario or a workload from a TOML file");
  run.add_option("file", path, "The TOML file")->type_name("FILE")->required();
  addCommonFlags(run, common);

  CLI::App& serve =
      *app.add_subcommand("serve", "Speak the pool protocol on standard input and output");
  addRealThreadsFlag(serve, common);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Status::Fine : Status::BadInput;
  }
  if (compare) {
    return compareCommand(compareArguments, common);
  }
  if (run) {
    return runCommand(path, common);
  }
  if (serve) {
    return serveCommand(common);
  }
  return fail(Status::BadInput, "give a command, such as 'poolbook compare'\n\n" + app.help());
}

Status runProgram(int argc, char** argv) {
  try {
    const Status status = parseAndRun(argc, argv);
    return std::fflush(stdout) == 0 ? status : fail(Status::BadInput, "cannot write the output");
  } catch (const scenario::Disagreement& error) {
    return fail(Status::Violation, error.what());
  } catch (const scheduler::Deadlock& error) {
    return fail(Status::Violation, error.what());
  } catch (const std::exception& error) {
    return fail(Status::BadInput, error.what());
  }
}

}  // namespace
}  // namespace poolbook::lab

int main(int argc, char** argv) {
  return static_cast<int>(poolbook::lab::runProgram(argc, argv));
}
