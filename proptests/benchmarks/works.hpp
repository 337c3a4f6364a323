/// @file
/// The works that each pool is given. Works.java has the same ones, with the same numbers.
///
/// Every sleep here is the system's own, so that no pool is timed with another's way of waiting.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <fstream>
#include <latch>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <unistd.h>

#include "pools.hpp"
#include "tally.hpp"

namespace poolbook::bench {

inline constexpr Threads kTwoWorkers = {.atFirst = 2, .most = 2};
inline constexpr Threads kBlockingWorkers = {.atFirst = 32, .most = 32};
inline constexpr int kSpikeTasks = 200;
inline constexpr int kThreadsBeforeSpike = 10;
inline constexpr int kFuturesInABatch = 100;
/// Steps of `compute` that take a microsecond on the machine that docs/performance.md names.
inline constexpr int kStepsInAMicrosecond = 480;
/// Long enough for a worker that has run a task to stop spinning, and go to sleep.
inline constexpr std::chrono::milliseconds kIdleTime{2};
/// Long enough for many workers to start, and go to sleep.
inline constexpr std::chrono::milliseconds kSettlingTime{20};

inline double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Arithmetic that cannot be skipped or overlapped, and always gives 1. Watching the clock would
/// not do: it goes on while another program has the core.
inline int compute(int microseconds, int seed) {
  auto bits = static_cast<std::uint64_t>(seed) + 1;
  for (int step = 0; step < microseconds * kStepsInAMicrosecond; ++step) {
    bits ^= bits << 13U;
    bits ^= bits >> 7U;
    bits ^= bits << 17U;
  }
  return bits != 0 ? 1 : 0;
}

// The kinds of task. Each function makes the one with the given number.

inline constexpr auto emptyTask = [](Tally& tally, int /*number*/) {
  return [&tally] { tally.countOne(); };
};

template <int Microseconds>
inline constexpr auto computingTask = [](Tally& tally, int number) {
  return [&tally, number] {
    if (compute(Microseconds, number) == 1) {
      tally.countOne();
    }
  };
};

inline constexpr auto blockingTask = [](Tally& tally, int /*number*/) {
  return [&tally] {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    tally.countOne();
  };
};

/// Makes tasks like a server's: each owns a request, and shares a session with the others.
class RequestTasks {
 public:
  auto operator()(Tally& tally, int /*number*/) const {
    return [&tally, request = std::string(*session_), session = session_] {
      if (request == *session) {
        tally.countOne();
      }
    };
  }

 private:
  std::shared_ptr<const std::string> session_ =
      std::make_shared<const std::string>("GET /orders/2041/items?page=3 HTTP/1.1");
};

/// Timed from starting the submitters until the last task has run.
template <class Pool, class MakeTask>
double tasksPerSecond(Pool& pool, int tasks, int submitters, const MakeTask& makeTask) {
  Tally tally;
  std::vector<std::jthread> threads(static_cast<std::size_t>(submitters));
  const auto start = Clock::now();
  for (std::jthread& thread : threads) {
    thread = std::jthread([&pool, &tally, &makeTask, share = tasks / submitters] {
      for (int i = 0; i < share; ++i) {
        pool.execute(makeTask(tally, i));
      }
    });
  }
  threads.clear();  // Joins them.
  tally.awaitTotal(tasks);
  return tasks / secondsSince(start);
}

/// Submits a batch of 1 µs tasks, gets every result, and goes on to the next batch.
template <class Pool>
double futuresPerSecond(Pool& pool, int tasks) {
  int total = 0;
  const auto start = Clock::now();
  for (int number = 0; number < tasks;) {
    std::array<Call<Pool>, kFuturesInABatch> batch;
    for (Call<Pool>& call : batch) {
      call.submit(pool, [seed = number++] { return compute(1, seed); });
    }
    for (Call<Pool>& call : batch) {
      total += call.get();
    }
  }
  requireTotal(total, tasks);
  return tasks / secondsSince(start);
}

/// The mean time of a submit and its get. The pause before each is not counted.
template <class Pool>
double microsecondsPerRoundTrip(Pool& pool, int trips, std::chrono::milliseconds pause) {
  int total = 0;
  double seconds = 0;
  for (int i = 0; i < trips; ++i) {
    std::this_thread::sleep_for(pause);
    const auto start = Clock::now();
    Call<Pool> call;
    call.submit(pool, [] { return 1; });
    total += call.get();
    seconds += secondsSince(start);
  }
  requireTotal(total, trips);
  return seconds * 1e6 / trips;
}

/// Blocking tasks all arrive at once at a new pool. Each wait runs from the start of the spike to
/// the start of the task, so a slow `execute` counts against the tasks that are behind it.
template <class Pool>
double spikeP99Milliseconds(int threadsAtFirst) {
  std::vector<double> waits(kSpikeTasks);
  std::latch done(kSpikeTasks);
  Pool pool({.atFirst = threadsAtFirst, .most = kSpikeTasks});
  std::this_thread::sleep_for(kSettlingTime);

  const auto start = Clock::now();
  for (double& wait : waits) {
    pool.execute([&wait, &done, start] {
      wait = secondsSince(start);
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      done.count_down();
    });
  }
  done.wait();
  requireTotal(std::ranges::count_if(waits, [](double wait) { return wait > 0; }), kSpikeTasks);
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
  for (int i = 0; i < tasks; ++i) {
    pool.execute(emptyTask(tally, i));
  }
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
  std::this_thread::sleep_for(kSettlingTime);
  const double before = usedByOthers();
  std::this_thread::sleep_for(std::chrono::seconds(1));
  return std::max(0.0, usedByOthers() - before);
}

}  // namespace poolbook::bench
