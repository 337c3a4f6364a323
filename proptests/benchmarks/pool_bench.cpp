// Measures one pool, and prints JSON. bench.py keeps one of these running for each pool, and asks
// them in turn for one short sample, so that a slow spell of the machine falls on all alike.

#include <algorithm>
#include <charconv>
#include <chrono>
#include <exception>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "pools.hpp"
#include "works.hpp"

namespace poolbook::bench {
namespace {

constexpr const char* kUsage = R"(usage: pool_bench POOL WORK [SAMPLES]
       pool_bench POOL          take one sample of each WORK that is named on a line of input
POOL     jdk, tomcat, hardened, tbb, asio or plain; for the spike also bare
WORK     captures-1, captures-4, tasks-1us, tasks-50us, futures, blocking, idle-round-trip,
         throughput-1, throughput-4, round-trip, spike, spike-prestarted,
         memory-1m, memory-10m or idle
SAMPLES  how many to take after the warm-up (default: 5; memory and idle always take one)
)";

/// A work with its pool, ready to be sampled again and again.
struct Work {
  std::string unit;
  int tasks;  // In one sample.
  std::function<double()> sample;
  bool repeats = true;
};

template <class Pool, class MakeTask>
Work throughput(int tasks, int submitters, const MakeTask& makeTask,
                Threads threads = kTwoWorkers) {
  const auto pool = std::make_shared<Pool>(threads);
  return {"tasks/s", tasks, [=] { return tasksPerSecond(*pool, tasks, submitters, makeTask); }};
}

template <class Pool>
Work futures(int tasks) {
  const auto pool = std::make_shared<Pool>(kTwoWorkers);
  return {"tasks/s", tasks, [=] { return futuresPerSecond(*pool, tasks); }};
}

template <class Pool>
Work roundTrips(int trips, std::chrono::milliseconds pause) {
  const auto pool = std::make_shared<Pool>(kTwoWorkers);
  return {"us", trips, [=] { return microsecondsPerRoundTrip(*pool, trips, pause); }};
}

template <class Pool>
Work spike(int threadsAtFirst) {
  if (std::is_same_v<Pool, TbbPool>) {
    throw std::invalid_argument("the spike does not apply to tbb, which starts its own threads");
  }
  return {"ms", kSpikeTasks, [=] { return spikeP99Milliseconds<Pool>(threadsAtFirst); }};
}

// A small warm-up and one sample: memory that was freed would be reused, and so not be seen.
template <class Pool>
Work memory(int tasks) {
  const auto pool = std::make_shared<Pool>(kTwoWorkers);
  bytesPerQueuedTask(*pool, 100);
  return {"bytes/task", tasks, [=] { return bytesPerQueuedTask(*pool, tasks); }, false};
}

template <class Pool>
Work idle() {
  const auto pool = std::make_shared<Pool>(kTwoWorkers);
  microsecondsPerRoundTrip(*pool, 1'000, {});
  return {"cpu ms/s", 1, [pool] { return idleCpuMilliseconds(); }, false};
}

template <class Pool>
Work prepare(const std::string& name) {
  const std::map<std::string, Work (*)()> works = {
      {"captures-1", [] { return throughput<Pool>(150'000, 1, RequestTasks()); }},
      {"captures-4", [] { return throughput<Pool>(150'000, 4, RequestTasks()); }},
      {"tasks-1us", [] { return throughput<Pool>(60'000, 1, computingTask<1>); }},
      {"tasks-50us", [] { return throughput<Pool>(1'500, 1, computingTask<50>); }},
      {"futures", [] { return futures<Pool>(20'000); }},
      {"blocking", [] { return throughput<Pool>(1'280, 1, blockingTask, kBlockingWorkers); }},
      {"idle-round-trip", [] { return roundTrips<Pool>(30, kIdleTime); }},
      {"throughput-1", [] { return throughput<Pool>(200'000, 1, emptyTask); }},
      {"throughput-4", [] { return throughput<Pool>(200'000, 4, emptyTask); }},
      {"round-trip", [] { return roundTrips<Pool>(1'000, {}); }},
      {"spike", [] { return spike<Pool>(kThreadsBeforeSpike); }},
      {"spike-prestarted", [] { return spike<Pool>(kSpikeTasks); }},
      {"memory-1m", [] { return memory<Pool>(1'000'000); }},
      {"memory-10m", [] { return memory<Pool>(10'000'000); }},
      {"idle", idle<Pool>},
  };
  if (!works.contains(name)) {
    throw std::invalid_argument("unknown work: " + name);
  }
  return works.at(name)();
}

Work prepareBareThreads(const std::string& name) {
  if (name != "spike") {
    throw std::invalid_argument("bare threads run only the spike");
  }
  return spike<BareThreads>(kThreadsBeforeSpike);
}

using Prepare = Work (*)(const std::string& name);

Prepare choosePool(const std::string& name) {
  const std::map<std::string, Prepare> pools = {
      {"jdk", prepare<OurPool<jdk::ThreadPoolExecutor>>},
      {"tomcat", prepare<OurPool<tomcat::ThreadPoolExecutor>>},
      {"hardened", prepare<OurPool<hardened::ThreadPoolExecutor>>},
      {"tbb", prepare<TbbPool>},
      {"asio", prepare<AsioPool>},
      {"plain", prepare<PlainPool>},
      {"bare", prepareBareThreads},
  };
  if (!pools.contains(name)) {
    throw std::invalid_argument("unknown pool: " + name);
  }
  return pools.at(name);
}

int parseCount(const std::string& text) {
  int count = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < 1) {
    throw std::invalid_argument("SAMPLES must be a whole number above 0, not " + text);
  }
  return count;
}

void printSamples(const std::string& pool, const std::string& name, const Work& work, int count) {
  std::vector<double> samples(static_cast<std::size_t>(count));
  std::ranges::generate(samples, work.sample);
  std::cout << R"({"pool":")" << pool << R"(","work":")" << name << R"(","unit":")" << work.unit
            << R"(","tasks":)" << work.tasks << R"(,"samples":[)";
  const char* separator = "";
  for (const double sample : samples) {
    std::cout << separator << sample;
    separator = ",";
  }
  std::cout << "]}\n" << std::flush;
}

void measure(const std::string& pool, const std::string& name, int count) {
  const Work work = choosePool(pool)(name);
  if (work.repeats) {
    work.sample();  // The warm-up.
  }
  printSamples(pool, name, work, work.repeats ? count : 1);
}

// A pool lives until another work is asked for. Its first sample is the warm-up.
void serve(const std::string& pool) {
  const Prepare prepareWork = choosePool(pool);
  std::string name;
  Work work{};
  for (std::string line; std::getline(std::cin, line);) {
    if (line != name || !work.sample) {
      name = line;
      work = {};  // First, because oneTBB obeys the lowest of the limits that are alive.
      work = prepareWork(name);
    }
    printSamples(pool, name, work, 1);
  }
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.empty() || arguments.size() > 3) {
    throw std::invalid_argument("give a pool and a work");
  }
  if (arguments.size() == 1) {
    serve(arguments[0]);
  } else {
    measure(arguments[0], arguments[1], arguments.size() == 3 ? parseCount(arguments[2]) : 5);
  }
}

}  // namespace
}  // namespace poolbook::bench

int main(int argc, char** argv) {
  try {
    poolbook::bench::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::invalid_argument& error) {
    std::cerr << "pool_bench: " << error.what() << '\n' << poolbook::bench::kUsage;
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "pool_bench: " << error.what() << '\n';
    return 1;
  }
}
