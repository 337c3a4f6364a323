#include "poolbook/scheduler/detail/bound_search.hpp"

#include <future>
#include <utility>
#include <vector>

#include "poolbook/scheduler/detail/depth_first.hpp"

namespace poolbook::scheduler::detail {

void BoundSearch::run(Carriers& spares) {
  std::vector<std::future<void>> others;
  for (int job = 1; job < options_.jobs; ++job) {
    others.push_back(std::async(std::launch::async, [this] {
      Carriers own;
      work(own, false);
    }));
  }
  work(spares, true);
  others.clear();  // This waits for them.
  if (thrown_) {
    std::rethrow_exception(thrown_);
  }
}

void BoundSearch::work(Carriers& spares, bool reportsProgress) {
  try {
    walk(spares, reportsProgress);
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    thrown_ = std::current_exception();
    stopped_ = true;
  }
}

void BoundSearch::walk(Carriers& spares, bool reportsProgress) {
  constexpr std::int64_t kProgressEvery = 8192;
  DepthFirst search(bound_, options_.hashing, visited_, options_.jobs > 1);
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
    report = SearchRuntime(search, options_, spares, Tracing::Off).runOnce(test_);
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
