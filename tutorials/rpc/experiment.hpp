/// @file
/// Runs both ends in one process, on real threads and real time, and measures them.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>

#include "consumer.hpp"

namespace poolbook::rpc {

struct Experiment {
  ThreadModel model = ThreadModel::Threadless;
  std::string providerParameters;  ///< See ProviderOptions::parameters.
  int callers = 1;                 ///< Each makes one call at a time.
  std::int64_t calls = 1;          ///< In all.
  int connections = 1;
  int ioThreads = 2;
  bool asynchronous = false;
  std::chrono::milliseconds serviceTime{};
  /// If above 0, replies are held back and let go together this often, as after a long pause.
  std::chrono::milliseconds holdReplies{};
  std::chrono::milliseconds responseTime{};  ///< That it takes to handle a response.
  std::chrono::milliseconds timeout{1000};
};

struct Measurement {
  struct Failures {
    std::int64_t calls = 0;
    double meanMs = 0;
    std::string example;
  };

  struct Side {
    int peakThreads = 0;  ///< Its fixed threads, and the largest size of each pool.
    int peakPoolThreads = 0;
    Census::Table events;
  };

  std::int64_t completed = 0;
  std::int64_t failed = 0;
  double seconds = 0;
  double p50Ms = 0;  ///< Of the completed calls.
  double p99Ms = 0;
  std::map<int, Failures> failuresByStatus;
  Side provider;
  Side consumer;
  std::int64_t responsePoolThreads = 0;  ///< The consumer's pool threads that handled a response.
  std::int64_t pendingAtEnd = 0;

  [[nodiscard]] double callsPerSecond() const { return static_cast<double>(completed) / seconds; }
};

/// @throws jdk::IllegalArgumentException if the provider refuses its parameters.
Measurement run(const Experiment& experiment);

}  // namespace poolbook::rpc
