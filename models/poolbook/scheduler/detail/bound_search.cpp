#include "poolbook/scheduler/detail/bound_search.hpp"

#include <future>
#include <utility>
#include <vector>

#include "poolbook/scheduler/detail/depth_first.hpp"

namespace poolbook::scheduler::detail {

void BoundSearch::run(Runner& runner) {
  std::vector<std::future<void>> others;
  for (int job = 1; job < options_.jobs; ++job) {
    others.push_back(std::async(std::launch::async, [this, &runner] {
      Runner own(test_, options_, &runner);
      work(own, false);
      const std::scoped_lock lock(mutex_);
      seenByOthers_.merge(own.blindSpots);
    }));
  }
  work(runner, true);
  others.clear();  // This waits for them.
  runner.blindSpots.merge(seenByOthers_);
  if (thrown_) {
    std::rethrow_exception(thrown_);
  }
}

void BoundSearch::work(Runner& runner, bool reportsProgress) {
  try {
    walk(runner, reportsProgress);
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    thrown_ = std::current_exception();
    stopped_ = true;
  }
}

void BoundSearch::walk(Runner& runner, bool reportsProgress) {
  constexpr std::int64_t kProgressEvery = 8192;
  DepthFirst search(bound_, options_, visited_);
  std::set<std::string> ownOutcomes;
  RunReport report;
  int choices = 0;
  std::int64_t runs = 0;
  bool isAtLimit = false;
  do {
    isAtLimit = begun_.fetch_add(1, std::memory_order_relaxed) >= options_.maxSchedules;
    if (isAtLimit) {
      break;
    }
    if (reportsProgress && ++runs % kProgressEvery == 0 && options_.progress) {
      options_.progress(bound_, schedules());
    }
    report = runner.run(search, Tracing::Off);
    ownOutcomes.insert(report.outcomes.begin(), report.outcomes.end());
    choices = std::max(choices, report.choices);
  } while (!report.violation && !stopped_ && search.advance());

  const std::scoped_lock lock(mutex_);
  outcomes.merge(ownOutcomes);
  mostChoices = std::max(mostChoices, choices);
  hitBound = hitBound || search.hitBound();
  cutShort = cutShort || isAtLimit;
  if (report.violation && !stopped_.exchange(true)) {
    failure = std::move(report);
  }
}

}  // namespace poolbook::scheduler::detail
