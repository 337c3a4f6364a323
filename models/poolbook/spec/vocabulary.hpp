/// @file
/// What can be done to a pool, and what can be seen of it. The words are those of the protocol.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace poolbook::spec {

using TaskId = std::int64_t;

/// Java's `Integer.MAX_VALUE`: the largest size or capacity.
inline constexpr std::int64_t kLargestSize = 2'147'483'647;
/// Settings::queue for a queue with no limit.
inline constexpr std::int64_t kUnboundedQueue = -1;
/// Settings::queue for direct hand-off.
inline constexpr std::int64_t kHandOff = 0;
/// The most tasks in one Op::Burst.
inline constexpr std::int64_t kLargestBurst = 4;

enum class Policy : std::uint8_t { Jdk, Tomcat9, Tomcat11, DubboEager27, DubboEager33, Hardened };
enum class Rejection : std::uint8_t { Abort, CallerRuns, Discard, DiscardOldest };
enum class State : std::uint8_t { Running, ShuttingDown, Terminated };

enum class Op : std::uint8_t {
  Submit,
  Finish,
  Fail,
  Idle,
  SetCore,
  SetMax,
  CoreTimeout,
  Prestart,
  Remove,
  Shutdown,
  ShutdownNow,
  Burst,
};

enum class Outcome : std::uint8_t {
  NewThread,
  IdleThread,
  Queued,
  Rejected,
  CallerRuns,
  Discarded,
  Ok,
  IllegalArgument,
  NotQueued,
};

/// How a pool is built. The numbers are wide, so that they can hold a value that must be refused.
struct Settings {
  Policy policy = Policy::Jdk;
  std::int64_t core = 1;
  std::int64_t max = 1;
  std::int64_t queue = kUnboundedQueue;
  std::int64_t keepAliveMs = 60'000;
  Rejection rejection = Rejection::Abort;

  bool operator==(const Settings&) const = default;
};

/// One thing done to a pool. A task blocks until a Finish or Fail step ends it.
struct Step {
  Op op = Op::Idle;
  std::int64_t value = 0;     ///< The task, the size, or 1 to allow core timeout.
  std::vector<TaskId> tasks;  ///< Only for a burst.
};

/// A pool that has *settled*: every worker is inside a task, waiting for one, or gone.
struct Snapshot {
  State state = State::Running;
  std::int64_t threads = 0;
  std::vector<TaskId> running;  ///< Ascending.
  std::vector<TaskId> queued;   ///< In queue order.
  std::int64_t completed = 0;
  std::int64_t largest = 0;

  bool operator==(const Snapshot&) const = default;
};

/// The protocol's word for each value of `Enum`, in the enum's order.
template <class Enum>
inline constexpr std::array<std::string_view, 0> kNames{};

template <>
inline constexpr auto kNames<Policy> = std::to_array<std::string_view>(
    {"jdk", "tomcat@9.0.27", "tomcat@11", "dubbo-eager@2.7", "dubbo-eager@3.3", "hardened"});
template <>
inline constexpr auto kNames<Rejection> =
    std::to_array<std::string_view>({"abort", "caller_runs", "discard", "discard_oldest"});
template <>
inline constexpr auto kNames<State> =
    std::to_array<std::string_view>({"running", "shutting_down", "terminated"});
template <>
inline constexpr auto kNames<Op> = std::to_array<std::string_view>(
    {"submit", "finish", "fail", "idle", "set_core", "set_max", "core_timeout", "prestart",
     "remove", "shutdown", "shutdown_now", "burst"});
template <>
inline constexpr auto kNames<Outcome> = std::to_array<std::string_view>(
    {"new_thread", "idle_thread", "queued", "rejected", "caller_runs", "discarded", "ok",
     "illegal_argument", "not_queued"});

template <class Enum>
constexpr std::string_view nameOf(Enum value) {
  return kNames<Enum>.at(static_cast<std::size_t>(value));
}

/// The value with exactly this name, if there is one.
template <class Enum>
constexpr std::optional<Enum> valueNamed(std::string_view name) {
  for (std::size_t i = 0; i < kNames<Enum>.size(); ++i) {
    if (kNames<Enum>[i] == name) {
      return static_cast<Enum>(i);
    }
  }
  return std::nullopt;
}

/// Every value of `Enum`.
template <class Enum>
std::vector<Enum> allOf() {
  std::vector<Enum> values(kNames<Enum>.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<Enum>(i);
  }
  return values;
}

}  // namespace poolbook::spec
