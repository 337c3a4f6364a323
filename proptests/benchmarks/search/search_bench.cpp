// Our side of the comparison with other tools: our own JDK port under our own search.
// src/scenario.rs is the same scenario for loom and shuttle, and search_peers.py runs them all.

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <iostream>
#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "poolbook/jdk/thread_pool_executor.hpp"
#include "poolbook/scheduler/explore.hpp"
#include "poolbook/sync/clock.hpp"

namespace {

using namespace poolbook;

/// The calls are always the same: two tasks arrive at an empty pool while it is shut down.
enum class Job : std::uint8_t {
  Rollback,   ///< The JDK's own race: an accepted task never runs.
  NoRecheck,  ///< A planted bug: a terminated pool holds an accepted task.
  Clean,      ///< The checks of NoRecheck without its bug, so the search runs to its end.
};

constexpr const char* kInvariant = "every task meets a fate that the job allows";

/// The planted bug. `execute` cannot take back a task that it queued as the pool shut down.
class PoolWithoutRecheck : public jdk::ThreadPoolExecutor {
 public:
  using ThreadPoolExecutor::ThreadPoolExecutor;
  bool remove(const jdk::Task& /*task*/) override { return false; }
};

class Scenario {
 public:
  explicit Scenario(Job job) : job_(job) {}

  /// Returns the outcome, which is everything that the callers could see.
  std::string run() {
    scheduler::unexplored([&] { pool_ = newPool(); });
    scheduler::concurrently({{"submitter-A", [&] { submit(fates_[0]); }},
                             {"submitter-B", [&] { submit(fates_[1]); }},
                             {"closer", [&] { pool_->shutdown(); }}});
    bool terminated = false;
    scheduler::unexplored([&] {
      terminated = pool_->isTerminated();
      pool_.reset();
    });
    for (const Fate& fate : fates_) {
      scheduler::check(allows(fate, terminated), kInvariant);
    }
    return describe(fates_[0]) + "; " + describe(fates_[1]) +
           (terminated ? "; terminated" : "; not terminated");
  }

 private:
  struct Fate {
    std::string rejection;  ///< The exception's message, which has the pool's statistics.
    int runs = 0;
    int place = 0;  ///< 1 if it was the first task to run.
  };

  [[nodiscard]] jdk::Pool<jdk::ThreadPoolExecutor> newPool() const {
    jdk::ThreadPoolOptions options{
        .corePoolSize = 1,
        .maximumPoolSize = 2,
        .threadFactory = jdk::numberedThreadFactory({.name = "worker-"})};
    if (job_ == Job::NoRecheck) {
      return jdk::makePool<PoolWithoutRecheck>(std::move(options));
    }
    return jdk::makePool(std::move(options));
  }

  void submit(Fate& fate) {
    try {
      pool_->execute([this, &fate] {
        ++fate.runs;
        fate.place = ++tasksRun_;
      });
    } catch (const jdk::RejectedExecutionException& rejection) {
      fate.rejection = rejection.what();
    }
  }

  [[nodiscard]] bool allows(const Fate& fate, bool terminated) const {
    if (!fate.rejection.empty()) {
      return fate.runs == 0;
    }
    const bool mayBeStranded = job_ != Job::Rollback && !terminated;
    return fate.runs == 1 || (fate.runs == 0 && mayBeStranded);
  }

  static std::string describe(const Fate& fate) {
    if (!fate.rejection.empty()) {
      return fate.rejection;
    }
    return fate.runs == 0 ? "stranded" : "ran in place " + std::to_string(fate.place);
  }

  Job job_;
  std::array<Fate, 2> fates_;
  int tasksRun_ = 0;
  jdk::Pool<jdk::ThreadPoolExecutor> pool_;
};

std::string verdictOf(const scheduler::SearchResult& result, int bound) {
  if (result.violation && result.violation->invariant == kInvariant) {
    return "found";
  }
  if (result.passed() && result.coverage.completeBound == bound) {
    return "finished";
  }
  throw std::runtime_error(result.toString());
}

void timeSearch(Job job, int bound) {
  const auto start = std::chrono::steady_clock::now();
  const scheduler::SearchResult result = scheduler::explore(
      [job] { scheduler::recordOutcome(Scenario(job).run()); },
      {.bound = bound, .backEnd = scheduler::BackEnd::Fibers, .reduction = true});
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const nlohmann::json report{{"verdict", verdictOf(result, bound)},
                              {"seconds", elapsed.count()},
                              {"runs", result.coverage.schedules},
                              {"outcomes", result.outcomes}};
  std::cout << report << '\n';
}

/// Some seeds switch threads at every other step, and some seldom.
std::vector<unsigned> randomChoices(int seed) {
  constexpr std::size_t kChoices = 200;
  constexpr unsigned kRates = 16;
  std::mt19937 random(static_cast<unsigned>(seed));
  const auto oneSwitchIn = 2 + (random() % kRates);
  std::vector<unsigned> choices(kChoices);
  for (unsigned& choice : choices) {
    choice = random() % oneSwitchIn == 0 ? static_cast<unsigned>(random()) : 0;
  }
  return choices;
}

/// Prints every step of some random schedules, for the Rust pool to repeat. It has no clock, so a
/// schedule in which a timeout fires is left out.
void printSteps(Job job, int schedules) {
  for (int seed = 0; seed < schedules; ++seed) {
    std::string outcome;
    bool timePassed = false;
    const auto test = [&] {
      const sync::TimePoint start = sync::Clock::now();
      outcome = Scenario(job).run();
      timePassed = sync::Clock::now() != start;
      scheduler::check(false, "only a run that fails has its steps kept");
    };
    const auto violation =
        scheduler::runWithChoices(test, randomChoices(seed), {.anyWaiterMayWake = false}).violation;
    if (!violation) {
      throw std::logic_error("a run that must fail has passed");
    }
    if (timePassed) {
      continue;
    }
    for (const scheduler::TraceStep& step : violation->trace) {
      std::cout << violation->threads.at(static_cast<std::size_t>(step.thread)) << ": " << step.what
                << '\n';
    }
    std::cout << "outcome: " << outcome << "\n\n";
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, Job> jobs{
      {"rollback", Job::Rollback}, {"no-recheck", Job::NoRecheck}, {"clean", Job::Clean}};
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 3 || !jobs.contains(words[0]) ||
      (words[1] != "bound" && words[1] != "steps")) {
    std::cerr << "usage: search_bench JOB bound N   search up to N preemptions, and print JSON\n"
                 "       search_bench JOB steps N   print the steps of N random schedules\n"
                 "JOB is rollback, no-recheck or clean.\n";
    return 2;
  }
  (words[1] == "bound" ? timeSearch : printSteps)(jobs.at(words[0]), std::stoi(words[2]));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "search_bench: " << error.what() << '\n';
  return 2;
}
