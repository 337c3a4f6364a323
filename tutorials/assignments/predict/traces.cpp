// Prints five random traces for a seed, with the specification's answer to each `submit`.
// This is the instructor's program. It is in no starter.

#include <iostream>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "poolbook/spec/model.hpp"

namespace predict {
namespace {

using poolbook::spec::Model;
using poolbook::spec::Op;
using poolbook::spec::Outcome;
using poolbook::spec::Policy;
using poolbook::spec::Settings;

constexpr int kSubmits = 10;

class Traces {
 public:
  explicit Traces(const std::string& seed)
      : sequence_(seed.begin(), seed.end()), random_(sequence_) {}

  /// A trace that does not reach all four outcomes asks too little, so it is drawn again.
  std::string next(Policy policy) {
    while (true) {
      std::set<Outcome> outcomes;
      if (std::string text = draw(policy, outcomes); outcomes.size() == 4) {
        return text;
      }
    }
  }

 private:
  // Not a std distribution: those differ between libraries, and a student's traces must not.
  std::int64_t between(std::uint64_t least, std::uint64_t most) {
    return static_cast<std::int64_t>(least + random_() % (most - least + 1));
  }

  std::string draw(Policy policy, std::set<Outcome>& outcomes) {
    Settings settings{.policy = policy, .core = between(0, 2)};
    settings.max = settings.core + between(1, 3);
    settings.queue = between(1, 3);
    Model pool(settings);
    std::string text = "pool\t" + std::string(nameOf(policy)) + ": core " +
                       std::to_string(settings.core) + ", max " + std::to_string(settings.max) +
                       ", queue " + std::to_string(settings.queue) + "\n";
    for (int task = 1; task <= kSubmits;) {
      const std::vector<std::int64_t> running = pool.snapshot().running;
      if (running.empty() || between(0, 9) < 6) {
        const poolbook::spec::Verdict verdict = pool.apply({Op::Submit, task++});
        outcomes.insert(verdict.outcome);
        text += "submit\t" + std::string(nameOf(verdict.outcome)) + "\t" +
                std::string(verdict.rules.front()) + ": " + verdict.reason + "\n";
      } else {
        // Saying which task ends would give away that it had started.
        pool.apply({Op::Finish, running.front()});
        text += "finish\n";
      }
    }
    return text;
  }

  std::seed_seq sequence_;
  std::mt19937_64 random_;
};

}  // namespace
}  // namespace predict

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): the settings are legal.
  using enum poolbook::spec::Policy;
  predict::Traces traces(argc > 1 ? argv[1] : "");
  for (const auto policy : {Jdk, Jdk, Tomcat11, DubboEager27, DubboEager33}) {
    std::cout << traces.next(policy);
  }
}
