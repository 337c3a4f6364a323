// Each queue against a plain vector, and under contention.

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "poolbook/jdk/array_blocking_queue.hpp"
#include "poolbook/jdk/linked_blocking_queue.hpp"
#include "poolbook/jdk/priority_blocking_queue.hpp"
#include "poolbook/jdk/synchronous_queue.hpp"

#include "generators.hpp"
#include "together.hpp"

namespace poolbook::properties {
namespace {

using jdk::BlockingQueue;
using jdk::Task;
using sync::Fairness;

struct Numbered : jdk::ComparableRunnable {
  explicit Numbered(int value) : number(value) {}
  void run() override {}
  [[nodiscard]] bool runsBefore(const ComparableRunnable& other) const override {
    return number < dynamic_cast<const Numbered&>(other).number;
  }
  int number;
};

/// -1 for no task.
int numberOf(const Task& task) {
  return task ? task.as<Numbered>()->number : -1;
}

std::vector<int> numbersOf(const std::vector<Task>& tasks) {
  std::vector<int> numbers(tasks.size());
  std::ranges::transform(tasks, numbers.begin(), numberOf);
  return numbers;
}

struct Kind {
  const char* name;
  int capacity;
  bool sorted;
  std::function<std::unique_ptr<BlockingQueue>()> make;
};

std::ostream& operator<<(std::ostream& out, const Kind& kind) {
  return out << kind.name;
}

template <class Queue, auto... kArguments>
std::unique_ptr<BlockingQueue> make() {
  return std::make_unique<Queue>(kArguments...);
}

class EachQueue : public testing::TestWithParam<Kind> {};

INSTANTIATE_TEST_SUITE_P(
    Queue, EachQueue,
    testing::Values(Kind{"LinkedOfOne", 1, false, make<jdk::LinkedBlockingQueue, 1>},
                    Kind{"LinkedOfFour", 4, false, make<jdk::LinkedBlockingQueue, 4>},
                    Kind{"Linked", jdk::kUnbounded, false, make<jdk::LinkedBlockingQueue>},
                    Kind{"Array", 4, false, make<jdk::ArrayBlockingQueue, 4>},
                    Kind{"FairArray", 2, false, make<jdk::ArrayBlockingQueue, 2, Fairness::Fair>},
                    Kind{"Synchronous", 0, false, make<jdk::SynchronousQueue>},
                    Kind{"FairSynchronous", 0, false, make<jdk::SynchronousQueue, Fairness::Fair>},
                    Kind{"Priority", jdk::kUnbounded, true, make<jdk::PriorityBlockingQueue>}),
    [](const auto& test) { return test.param.name; });

enum class Call : std::uint8_t { Offer, TimedOffer, Poll, TimedPoll, Remove, RemoveIf, Drain };

/// A queue, and the vector that it should behave like.
struct Pair {
  const Kind& kind;
  std::unique_ptr<BlockingQueue> queue = kind.make();
  std::vector<int> model;

  bool modelOffer(int number) {
    if (std::ssize(model) == kind.capacity) {
      return false;
    }
    model.insert(kind.sorted ? std::ranges::upper_bound(model, number) : model.end(), number);
    return true;
  }

  bool modelRemove(int number) {
    const auto found = std::ranges::find(model, number);
    if (found == model.end()) {
      return false;
    }
    model.erase(found);
    return true;
  }

  [[nodiscard]] int modelHead() const { return model.empty() ? -1 : model.front(); }

  void apply(Call call, const Task& task) {
    const int number = numberOf(task);
    const sync::Duration noTime;
    std::vector<Task> drained;
    switch (call) {
      case Call::Offer:
      case Call::TimedOffer:
        RC_ASSERT((call == Call::Offer ? queue->offer(task) : queue->offer(task, noTime)) ==
                  modelOffer(number));
        break;
      case Call::Poll:
      case Call::TimedPoll:
        RC_ASSERT(numberOf(call == Call::Poll ? queue->poll() : queue->poll(noTime)) ==
                  modelHead());
        modelRemove(modelHead());
        break;
      case Call::Remove:
        RC_ASSERT(queue->remove(task) == modelRemove(number));
        break;
      case Call::RemoveIf:
        queue->removeIf([&](const Task& each) { return numberOf(each) >= number; });
        std::erase_if(model, [&](int each) { return each >= number; });
        break;
      case Call::Drain:
        queue->drainTo(drained);
        RC_ASSERT(numbersOf(drained) == std::exchange(model, {}));
    }
  }
};

TEST_P(EachQueue, BehavesLikeAVector) {
  // Few enough tasks that the same one is often queued twice.
  std::vector<Task> tasks(5);
  std::ranges::generate(tasks,
                        [number = 0]() mutable { return std::make_shared<Numbered>(number++); });
  const auto anyCall = rc::gen::weightedElement<Call>({{8, Call::Offer},
                                                       {4, Call::TimedOffer},
                                                       {2, Call::Poll},
                                                       {2, Call::TimedPoll},
                                                       {3, Call::Remove},
                                                       {1, Call::RemoveIf},
                                                       {1, Call::Drain}});

  EXPECT_TRUE(rc::check([&] {
    Pair pair{GetParam()};
    const auto calls = *rc::gen::container<std::vector<std::pair<Call, std::size_t>>>(
        rc::gen::pair(anyCall, between<std::size_t>(0, tasks.size() - 1)));
    for (const auto& [call, index] : calls) {
      pair.apply(call, tasks[index]);
      const int size = static_cast<int>(pair.model.size());
      RC_ASSERT(numbersOf(pair.queue->toArray()) == pair.model);
      RC_ASSERT(numberOf(pair.queue->peek()) == pair.modelHead());
      RC_ASSERT(pair.queue->size() == size);
      RC_ASSERT(pair.queue->remainingCapacity() ==
                pair.kind.capacity - (pair.kind.sorted ? 0 : size));
    }
  }));
}

// A lost wake-up shows here as a test that never ends.
TEST_P(EachQueue, DeliversEveryTaskOnceAndInItsPuttersOrder) {
  EXPECT_TRUE(rc::check([] {
    const int pairs = *between<int>(1, 3);
    const int each = *between<int>(1, 8);
    const auto queue = GetParam().make();
    std::vector<std::vector<int>> taken(static_cast<std::size_t>(pairs));
    std::vector<sync::Thread::Body> bodies;
    for (int pair = 0; pair < pairs; ++pair) {
      bodies.emplace_back([&, pair] {
        for (int i = 0; i < each; ++i) {
          queue->put(std::make_shared<Numbered>(pair * each + i));
        }
      });
      bodies.emplace_back([&, pair] {
        std::generate_n(std::back_inserter(taken[static_cast<std::size_t>(pair)]), each,
                        [&] { return numberOf(queue->take()); });
      });
    }
    runTogether(bodies);

    std::vector<int> all;
    for (const std::vector<int>& byOneTaker : taken) {
      std::map<int, int> lastFromPutter;
      for (const int number : byOneTaker) {
        RC_ASSERT(std::exchange(lastFromPutter[number / each], number) <= number);
        all.push_back(number);
      }
    }
    std::vector<int> expected(static_cast<std::size_t>(pairs * each));
    std::iota(expected.begin(), expected.end(), 0);
    RC_ASSERT(std::ranges::is_permutation(all, expected));
  }));
}

}  // namespace
}  // namespace poolbook::properties
