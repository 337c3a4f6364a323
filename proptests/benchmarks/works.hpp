/// @file
/// The works that each pool is given. Works.java has the same ones, with the same numbers.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <fstream>
#include <latch>
#include <stdexcept>
#include <thread>
#include <vector>

#include <unistd.h>

#include "poolbook/sync/thread.hpp"

#include "pools.hpp"
#include "tally.hpp"

namespace poolbook::bench {

using Clock = std::chrono::steady_clock;

inline constexpr Threads kTwoWorkers = {.atFirst = 2, .most = 2};
inline constexpr int kEmptyTasks = 1'000'000;
inline constexpr int kRoundTrips = 5'000;
inline constexpr Threads kSpikeThreads = {.atFirst = 10, .most = 200};
inline constexpr int kSpikeTasks = 200;
inline constexpr std::chrono::milliseconds kBlockingTime{50};
/// Long enough for workers to start, or to stop spinning, and go to sleep.
inline constexpr std::chrono::milliseconds kSettlingTime{20};

inline double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Each task is a new object that holds one pointer.
template <class Pool>
void executeEmptyTasks(Pool& pool, Tally& tally, int tasks) {
  for (int i = 0; i < tasks; ++i) {
    pool.execute([&tally] { tally.countOne(); });
  }
}

/// Timed from starting the submitters until the last task has run.
template <class Pool>
double tasksPerSecond(Pool& pool, int submitters) {
  Tally tally;
  std::vector<std::jthread> threads(static_cast<std::size_t>(submitters));
  const auto start = Clock::now();
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] { executeEmptyTasks(pool, tally, kEmptyTasks / submitters); });
  }
  threads.clear();  // Joins them.
  tally.awaitTotal(kEmptyTasks);
  return kEmptyTasks / secondsSince(start);
}

template <class Pool>
double microsecondsPerRoundTrip(Pool& pool) {
  const auto start = Clock::now();
  for (int i = 0; i < kRoundTrips; ++i) {
    pool.submitAndGet();
  }
  return secondsSince(start) * 1e6 / kRoundTrips;
}

/// Blocking tasks all arrive at once at a new pool. Each wait runs from the start of the spike to
/// the start of the task, so a slow `execute` counts against the tasks that are behind it.
template <class Pool>
double spikeP99Milliseconds() {
  std::vector<double> waits(kSpikeTasks);
  std::latch done(kSpikeTasks);
  Pool pool(kSpikeThreads);
  sync::Thread::sleep(kSettlingTime);

  const auto start = Clock::now();
  for (double& wait : waits) {
    pool.execute([&wait, &done, start] {
      wait = secondsSince(start);
      sync::Thread::sleep(kBlockingTime);
      done.count_down();
    });
  }
  done.wait();
  std::ranges::sort(waits);
  return waits[kSpikeTasks * 99 / 100 - 1] * 1e3;
}

inline double residentBytes() {
  std::ifstream statm("/proc/self/statm");
  std::int64_t mappedPages = 0;
  std::int64_t residentPages = 0;
  if (!(statm >> mappedPages >> residentPages)) {
    throw std::runtime_error("cannot read /proc/self/statm");
  }
  return static_cast<double>(residentPages * sysconf(_SC_PAGESIZE));
}

/// Holds both workers at a gate, and sees how much the process grows as tasks queue behind them.
template <class Pool>
double bytesPerQueuedTask(Pool& pool, int tasks) {
  Tally tally;
  std::latch allHeld(kTwoWorkers.most);
  std::latch gate(1);
  for (int i = 0; i < kTwoWorkers.most; ++i) {
    pool.execute([&] {
      allHeld.count_down();
      gate.wait();
      tally.countOne();
    });
  }
  allHeld.wait();

  const double before = residentBytes();
  executeEmptyTasks(pool, tally, tasks);
  const double after = residentBytes();

  gate.count_down();
  tally.awaitTotal(tasks + kTwoWorkers.most);
  return (after - before) / tasks;
}

inline double cpuMilliseconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

/// The CPU time that every other thread uses while this one sleeps for a second. The two clocks
/// cannot be read at the same instant, so a few microseconds mean nothing.
inline double idleCpuMilliseconds() {
  const auto usedByOthers = [] {
    const double mine = cpuMilliseconds(CLOCK_THREAD_CPUTIME_ID);
    return cpuMilliseconds(CLOCK_PROCESS_CPUTIME_ID) - mine;
  };
  sync::Thread::sleep(kSettlingTime);
  const double before = usedByOthers();
  sync::Thread::sleep(std::chrono::seconds(1));
  return std::max(0.0, usedByOthers() - before);
}

}  // namespace poolbook::bench
