/// @file
/// The central question, as a pure function: a task arrives; is it queued, or given a new thread?
#pragma once

#include <cstdint>
#include <string>

#include "poolbook/spec/rules.hpp"
#include "poolbook/spec/vocabulary.hpp"

namespace poolbook::spec {

/// The most threads that a core or max of `size` really allows. Java keeps only 29 bits of it.
constexpr std::int64_t effectiveLimit(Policy policy, std::int64_t size) {
  return policy == Policy::Hardened ? size : size % (std::int64_t{1} << 29);
}

/// The numbers of a settled, running pool just before a task arrives.
struct Facts {
  Settings settings;
  std::int64_t busy = 0;
  std::int64_t idle = 0;
  std::int64_t queued = 0;
  /// Tasks ever taken out by `remove`. A pool that counts its tasks goes on counting these.
  std::int64_t removed = 0;

  [[nodiscard]] std::int64_t threads() const { return busy + idle; }
  /// The pool's own count of unfinished tasks, with the one that is arriving.
  [[nodiscard]] std::int64_t submitted() const { return busy + queued + removed + 1; }
  [[nodiscard]] bool queueHasRoom() const {
    return settings.queue == kUnboundedQueue || queued < settings.queue;
  }
  [[nodiscard]] bool canGrow() const {
    return threads() < effectiveLimit(settings.policy, settings.max);
  }
};

enum class Action : std::uint8_t { StartThread, Enqueue, EnqueueAndStartThread, Refuse };

struct Decision {
  Action action = Action::Refuse;
  Rule rule;
  std::string reason;  ///< The deciding comparison, with its numbers.
};

/// What the pool with these facts does with one more task.
Decision decide(const Facts& facts);

}  // namespace poolbook::spec
