#include "poolbook/spec/burst.hpp"

#include <algorithm>

namespace poolbook::spec {

namespace detail {

/// Follows every branch of a burst. On the way, a pool may have both idle workers and queued tasks,
/// which a settled one never has.
class Burst {
 public:
  Burst(const Model& before, const std::vector<TaskId>& tasks)
      : tasks_(tasks), runningBefore_(before.running_.size()) {
    submit({before, {}}, 0);
  }

  std::vector<BurstEnding> endings;

 private:
  using World = BurstEnding;

  /// `world` as it is, and after each further worker has taken a task.
  static std::vector<World> asWorkersWake(World world) {
    std::vector<World> worlds{world};
    Model& pool = world.pool;
    while (pool.idle_ > 0 && !pool.queue_.empty()) {
      --pool.idle_;
      pool.running_.insert(pool.queue_.front());
      pool.queue_.pop_front();
      worlds.push_back(world);
    }
    return worlds;
  }

  void submit(const World& world, std::size_t index) {
    if (index == tasks_.size()) {
      keep(asWorkersWake(world).back());
    } else if (hasOneAnswer(world.pool)) {
      World next = world;
      if (next.pool.apply({Op::Submit, tasks_[index]}).outcome == Outcome::Rejected) {
        next.rejected.push_back(tasks_[index]);
      }
      submit(next, index + 1);
    } else {
      for (const World& now : asWorkersWake(world)) {
        offer(now, index);
      }
    }
  }

  // None of these pools has a task on its way through the queue to an idle worker.
  static bool hasOneAnswer(const Model& pool) {
    return pool.shutDown_ || pool.settings_.policy == Policy::Hardened ||
           pool.settings_.queue == kHandOff;
  }

  void offer(const World& world, std::size_t index) {
    const Facts facts = world.pool.facts();
    const Settings& settings = facts.settings;
    if (facts.threads() < effectiveLimit(settings.policy, settings.core)) {
      startThread(world, index);
      return;
    }
    const bool countsOnAWorker = facts.threads() >= settings.max || seemsToHaveAFreeWorker(facts);
    if (facts.queueHasRoom() && countsOnAWorker) {
      enqueue(world, index);
      return;
    }
    if (facts.queueHasRoom() && mayMistakeABusyWorker(world.pool)) {
      enqueue(world, index);  // A fork: that may happen, and so may what follows.
    }
    if (facts.canGrow()) {
      startThread(world, index);
      return;
    }
    for (const World& later : asWorkersWake(world)) {
      refuse(later, index);
    }
  }

  static bool seemsToHaveAFreeWorker(const Facts& facts) {
    switch (facts.settings.policy) {
      case Policy::Tomcat9:
      case Policy::Tomcat11:
        return facts.submitted() <= facts.threads();
      case Policy::DubboEager27:
        return facts.submitted() < facts.threads();
      case Policy::DubboEager33:
        return facts.busy < facts.threads();
      default:
        return true;  // The JDK's queue does not ask.
    }
  }

  // Dubbo 3.3 counts active workers, and one that has a task is not active until it has begun it.
  [[nodiscard]] bool mayMistakeABusyWorker(const Model& pool) const {
    return pool.settings_.policy == Policy::DubboEager33 && pool.running_.size() > runningBefore_;
  }

  // The eager pools try the queue once more. The JDK's goes straight to its rejection policy.
  void refuse(World world, std::size_t index) {
    Model& pool = world.pool;
    const Rejection rejection = pool.settings_.rejection;
    if (pool.settings_.policy != Policy::Jdk && pool.facts().queueHasRoom()) {
      enqueue(world, index);
    } else if (rejection == Rejection::DiscardOldest) {
      if (!pool.queue_.empty()) {
        pool.queue_.pop_front();
      }
      enqueue(world, index);
    } else {
      if (rejection == Rejection::Abort) {
        world.rejected.push_back(tasks_[index]);
      }
      submit(world, index + 1);
    }
  }

  void startThread(World world, std::size_t index) {
    world.pool.running_.insert(tasks_[index]);
    submit(world, index + 1);
  }

  void enqueue(World world, std::size_t index) {
    Model& pool = world.pool;
    if (pool.threads() == 0 && pool.facts().canGrow()) {
      ++pool.idle_;
    }
    pool.queue_.push_back(tasks_[index]);
    submit(world, index + 1);
  }

  void keep(World world) {
    world.pool.largest_ = std::max(world.pool.largest_, world.pool.threads());
    const auto isTheSame = [&](const World& other) {
      return other.rejected == world.rejected && other.pool.snapshot() == world.pool.snapshot();
    };
    if (std::ranges::none_of(endings, isTheSame)) {
      endings.push_back(std::move(world));
    }
  }

  const std::vector<TaskId>& tasks_;
  const std::size_t runningBefore_;
};

}  // namespace detail

std::vector<BurstEnding> endingsOfBurst(const Model& before, const std::vector<TaskId>& tasks) {
  return detail::Burst(before, tasks).endings;
}

}  // namespace poolbook::spec
