#include "kit/settled.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <string>
#include <tuple>

#include "kit/bench.hpp"

namespace kit {

namespace spec = poolbook::spec;
namespace rules = poolbook::spec::rules;

namespace {

constexpr std::size_t kMostMoves = 14;
constexpr std::size_t kMostQueued = 5;

struct Taken {
  Move move;
  int task = 0;
  std::string rule;
  std::string expected;
};

/// A pool as it should be, and the moves that led there.
class Story {
 public:
  explicit Story(const Sizes& given) : sizes(given) {}

  [[nodiscard]] bool allows(Move move) const {
    const bool needsATask = move == Move::Finish || move == Move::Fail;
    return moves.size() < kMostMoves && (!needsATask || !running_.empty()) &&
           (move != Move::Submit || queue_.size() < kMostQueued);
  }

  void take(Move move, const Decide& decide) {
    Taken& taken = moves.emplace_back(Taken{move});
    if (move == Move::Submit) {
      submit(taken, decide);
    } else if (move == Move::Wait) {
      taken.rule = rules::kKeepAlive;
      idle_ = std::clamp(sizes.core - static_cast<int>(running_.size()), 0, idle_);
    } else if (move == Move::Shutdown) {
      taken.rule = queue_.empty() ? rules::kExitOnShutdown : rules::kKeepQueue;
      shutDown_ = true;
      idle_ = 0;
    } else {
      endOldest(taken);
    }
    taken.expected += describePool(threads(), running_, static_cast<int>(queue_.size()),
                                   shutDown_ && threads() == 0);
  }

  /// Two stories with the same key are alike. It includes what may have upset a pool's own counts.
  [[nodiscard]] auto key() const {
    return std::tuple(sizes.core, sizes.max, sizes.queue, running_.size(), queue_.size(), idle_,
                      shutDown_, hasRejected_, lastEnding_);
  }

  Sizes sizes;
  std::vector<Taken> moves;

 private:
  [[nodiscard]] int threads() const { return static_cast<int>(running_.size()) + idle_; }

  void submit(Taken& taken, const Decide& decide) {
    taken.task = ++submitted_;
    const std::int64_t queue = sizes.queue == poolbook::jdk::kUnbounded ? -1 : sizes.queue;
    const spec::Decision decision =
        shutDown_ ? spec::Decision{spec::Action::Refuse, rules::kShutDown, "the pool is shut down"}
                  : decide({.settings = {.core = sizes.core, .max = sizes.max, .queue = queue},
                            .busy = std::ssize(running_),
                            .idle = idle_,
                            .queued = std::ssize(queue_)});
    taken.rule = std::string(decision.rule) + " (" + decision.reason + ")";
    if (decision.action == spec::Action::Refuse) {
      taken.expected = "rejected; ";
      hasRejected_ = true;
    } else if (decision.action == spec::Action::Enqueue && idle_ == 0) {
      queue_.push_back(taken.task);
    } else {
      idle_ -= decision.action == spec::Action::Enqueue ? 1 : 0;
      running_.push_back(taken.task);
    }
  }

  void endOldest(Taken& taken) {
    taken.task = running_.front();
    running_.erase(running_.begin());
    lastEnding_ = taken.move;
    if (!queue_.empty()) {
      taken.rule = rules::kNextTask;
      running_.insert(std::ranges::upper_bound(running_, queue_.front()), queue_.front());
      queue_.pop_front();
    } else {
      taken.rule = shutDown_ ? rules::kExitOnShutdown : rules::kWait;
      idle_ += shutDown_ ? 0 : 1;
    }
  }

  std::vector<int> running_;  // Ascending.
  std::deque<int> queue_;
  int idle_ = 0;
  int submitted_ = 0;
  bool shutDown_ = false;
  bool hasRejected_ = false;
  Move lastEnding_ = Move::Submit;
};

/// Takes the move on the real pool, and describes it afterwards.
std::string play(const Taken& taken, Bench& bench) {
  std::string prefix;
  switch (taken.move) {
    case Move::Submit:
      prefix = bench.submit(taken.task) ? "" : "rejected; ";
      break;
    case Move::Finish:
      bench.tasks.finish(taken.task);
      break;
    case Move::Fail:
      bench.tasks.fail(taken.task);
      break;
    case Move::Wait:
      poolbook::scheduler::advance(kKeepAlive);
      break;
    case Move::Shutdown:
      bench.pool->shutdown();
      break;
  }
  poolbook::scheduler::settle();
  return prefix + bench.describe();
}

std::string tell(const Story& story) {
  const Sizes& sizes = story.sizes;
  const bool unbounded = sizes.queue == poolbook::jdk::kUnbounded;
  std::string text = "With core " + std::to_string(sizes.core) + ", max " +
                     std::to_string(sizes.max) + ", queue " +
                     (unbounded ? "unbounded" : std::to_string(sizes.queue)) + ":\n";
  constexpr std::array kWords{"submit task ", "finish task ", "an exception ends task ",
                              "wait for one keep-alive", "shut down"};
  for (int number = 1; const Taken& taken : story.moves) {
    text += "  " + std::to_string(number++) + ". " +
            kWords.at(static_cast<std::size_t>(taken.move)) +
            (taken.task > 0 ? std::to_string(taken.task) : "") + "\n";
  }
  return text;
}

// Every shorter story has passed, so only the last move can be wrong.
void check(const Story& story, const PoolFactory& make) {
  const Taken& last = story.moves.back();
  std::string actual = last.expected;
  std::string trouble;
  try {
    onScheduler([&] {
      Bench bench(make, story.sizes);
      std::string seen;
      for (const Taken& taken : story.moves) {
        seen = play(taken, bench);
      }
      actual = seen;
    });
  } catch (const std::exception& error) {
    trouble = error.what();
  }
  if (actual != last.expected) {
    trouble = "Broken rule: " + last.rule + "\n  expected: " + last.expected +
              "\n  actual:   " + actual + "\n" + trouble;
  }
  require(trouble.empty(), tell(story) + trouble);
}

}  // namespace

Decide decideAs(spec::Policy policy) {
  return [policy](spec::Facts facts) {
    facts.settings.policy = policy;
    return decide(facts);
  };
}

void checkSettled(const PoolFactory& make, const Decide& decide, const std::vector<Sizes>& sizes,
                  const std::vector<Move>& moves) {
  std::deque<Story> toExtend(sizes.begin(), sizes.end());
  std::set<decltype(toExtend.front().key())> reached;
  for (; !toExtend.empty(); toExtend.pop_front()) {
    for (const Move move : moves) {
      if (Story story = toExtend.front(); story.allows(move)) {
        story.take(move, decide);
        check(story, make);
        if (reached.insert(story.key()).second) {
          toExtend.push_back(std::move(story));
        }
      }
    }
  }
}

}  // namespace kit
