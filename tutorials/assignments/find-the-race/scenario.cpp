// Scenario::on.

#include "scenario.hpp"

#include <utility>

#include "kit/bench.hpp"

namespace race {

namespace scheduler = poolbook::scheduler;

namespace {

class Play {
 public:
  Play(const kit::PoolFactory& make, const kit::Sizes& sizes)
      : sizes_(sizes), bench_(make, sizes) {}

  /// Tasks are numbered in the order in which the file lists them, whenever they are submitted.
  std::function<void()> plan(Action action) {
    if (action == Action::Submit) {
      return [this, task = ++submits_] { bench_.submit(task); };
    }
    if (action == Action::Finish) {
      return [this, task = ++finishes_] { bench_.tasks.finish(task); };
    }
    return [this] { shutDown(); };
  }

  void judge() const {
    const kit::Pool& pool = *bench_.pool;
    const auto running = std::ssize(bench_.tasks.running());
    bench_.judge("within-max", [&] { return pool.poolSize() <= sizes_.max; });
    bench_.judge("within-capacity", [&] { return waiting() <= sizes_.queue; });
    bench_.judge("no-needless-wait", [&] { return waiting() == 0 || running >= sizes_.max; });
    bench_.judgeEachTask();
    bench_.judge("terminated-is-final (a task started after the pool was seen to be terminated)",
                 [&] { return startsAtTermination_ < 0 || startsAtTermination_ == starts(); });
  }

 private:
  void shutDown() {
    bench_.pool->shutdown();
    if (bench_.pool->isTerminated()) {
      scheduler::note("the pool is terminated");
      startsAtTermination_.store(starts(), std::memory_order_relaxed);
    }
  }

  [[nodiscard]] int starts() const {
    int total = 0;
    for (int task = 1; task <= submits_; ++task) {
      total += bench_.tasks.starts(task);
    }
    return total;
  }

  // Counted from the tasks, since a pool with a bug may be wrong about its own queue.
  [[nodiscard]] int waiting() const { return bench_.accepted() - starts(); }

  const kit::Sizes sizes_;
  kit::Bench bench_;
  int submits_ = 0;
  int finishes_ = 0;
  std::atomic<int> startsAtTermination_ = -1;
};

}  // namespace

scheduler::Test Scenario::on(const kit::PoolFactory& make) const {
  return [this, make] {
    Play play(make, sizes);
    scheduler::unexplored([&] {
      for (const Action action : before) {
        play.plan(action)();
        scheduler::settle();
      }
    });
    std::vector<scheduler::Actor> actors;
    for (char name = 'A'; const std::vector<Action>& actions : threads) {
      std::vector<std::function<void()>> steps;
      steps.reserve(actions.size());
      for (const Action action : actions) {
        steps.push_back(play.plan(action));
      }
      actors.push_back({std::string(1, name++), [steps = std::move(steps)] {
                          for (const auto& step : steps) {
                            step();
                          }
                        }});
    }
    scheduler::concurrently(actors);
    play.judge();
  };
}

}  // namespace race
