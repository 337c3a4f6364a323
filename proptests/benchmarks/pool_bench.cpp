// Measures one pool on one work, and prints one line of JSON. Each measurement has a process to
// itself, so that no pool inherits another's heap or threads. bench.py runs them all.

#include <charconv>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "pools.hpp"
#include "works.hpp"

namespace poolbook::bench {
namespace {

constexpr const char* kUsage = R"(usage: pool_bench POOL WORK [SAMPLES]
POOL     jdk, tomcat, hardened, tbb, asio or plain
WORK     throughput-1, throughput-4, round-trip, spike, memory-1m, memory-10m or idle
SAMPLES  how many to take after the warm-up (default: 5; memory and idle always take one)
)";

struct Result {
  std::string unit;
  std::vector<double> samples;
};

template <class Measure>
std::vector<double> warmUpAndRepeat(int count, Measure measure) {
  measure();
  std::vector<double> samples(static_cast<std::size_t>(count));
  for (double& sample : samples) {
    sample = measure();
  }
  return samples;
}

template <class Pool>
Result measureOnTwoWorkers(const std::string& work, int count) {
  Pool pool(kTwoWorkers);
  if (work == "throughput-1" || work == "throughput-4") {
    const int submitters = work == "throughput-1" ? 1 : 4;
    return {"tasks/s", warmUpAndRepeat(count, [&] { return tasksPerSecond(pool, submitters); })};
  }
  if (work == "round-trip") {
    return {"us", warmUpAndRepeat(count, [&] { return microsecondsPerRoundTrip(pool); })};
  }
  if (work == "memory-1m" || work == "memory-10m") {
    // A small warm-up and one sample: memory that was freed would be reused, and so not be seen.
    bytesPerQueuedTask(pool, 100);
    return {"bytes/task", {bytesPerQueuedTask(pool, work == "memory-1m" ? 1'000'000 : 10'000'000)}};
  }
  if (work == "idle") {
    microsecondsPerRoundTrip(pool);
    return {"cpu ms/s", {idleCpuMilliseconds()}};
  }
  throw std::invalid_argument("unknown work: " + work);
}

template <class Pool>
Result measureWork(const std::string& work, int count) {
  if (work != "spike") {
    return measureOnTwoWorkers<Pool>(work, count);
  }
  if (std::is_same_v<Pool, TbbPool>) {
    throw std::invalid_argument("the spike does not apply to tbb, whose tasks should not block");
  }
  return {"ms", warmUpAndRepeat(count, spikeP99Milliseconds<Pool>)};
}

Result measurePool(const std::string& pool, const std::string& work, int count) {
  if (pool == "jdk") {
    return measureWork<OurPool<jdk::ThreadPoolExecutor>>(work, count);
  }
  if (pool == "tomcat") {
    return measureWork<OurPool<tomcat::ThreadPoolExecutor>>(work, count);
  }
  if (pool == "hardened") {
    return measureWork<OurPool<hardened::ThreadPoolExecutor>>(work, count);
  }
  if (pool == "tbb") {
    return measureWork<TbbPool>(work, count);
  }
  if (pool == "asio") {
    return measureWork<AsioPool>(work, count);
  }
  if (pool == "plain") {
    return measureWork<PlainPool>(work, count);
  }
  throw std::invalid_argument("unknown pool: " + pool);
}

int parseCount(const std::string& text) {
  int count = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < 1) {
    throw std::invalid_argument("SAMPLES must be a whole number above 0, not " + text);
  }
  return count;
}

void printJson(const std::string& pool, const std::string& work, const Result& result) {
  std::cout << R"({"pool":")" << pool << R"(","work":")" << work << R"(","unit":")" << result.unit
            << R"(","samples":[)";
  const char* separator = "";
  for (const double sample : result.samples) {
    std::cout << separator << sample;
    separator = ",";
  }
  std::cout << "]}\n";
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 2 && arguments.size() != 3) {
    throw std::invalid_argument("give a pool and a work");
  }
  const std::string& pool = arguments[0];
  const std::string& work = arguments[1];
  const int count = arguments.size() == 3 ? parseCount(arguments[2]) : 5;
  printJson(pool, work, measurePool(pool, work, count));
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
