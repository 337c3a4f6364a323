// A user's program: it touches each library once and prints what it got.

#include <chrono>
#include <exception>
#include <iostream>

#include <poolbook/dubbo/pools/thread_pool_registry.hpp>
#include <poolbook/jdk/executors.hpp>
#include <poolbook/scheduler/scheduler.hpp>
#include <poolbook/tomcat/standard_thread_executor.hpp>

namespace {

using namespace poolbook;

int squareOn(jdk::ExecutorService& pool, int number) {
  return pool.submit([number] { return number * number; }).get();
}

void useEachPool() {
  const auto jdkPool = jdk::newFixedThreadPool(2);
  std::cout << "jdk: " << squareOn(*jdkPool, 2) << '\n';

  tomcat::StandardThreadExecutor tomcatPool({.maxThreads = 4, .minSpareThreads = 2});
  tomcatPool.start();
  std::cout << "tomcat: " << squareOn(tomcatPool, 3) << '\n';

  const auto url = dubbo::Url::valueOf("dubbo://localhost:20880?threadpool=eager&threads=4");
  const auto dubboPool = dubbo::ThreadPoolRegistry().getExecutor(url);
  std::cout << "dubbo: " << squareOn(*dubboPool, 4) << '\n';
}

void watchAWorkerRetire() {
  const auto pool = jdk::newCachedThreadPool();
  pool->execute([] {});
  scheduler::settle();
  std::cout << "workers: " << pool->getPoolSize() << '\n';
  scheduler::advance(std::chrono::minutes(1));
  std::cout << "workers a minute later: " << pool->getPoolSize() << '\n';
}

}  // namespace

int main() {
  try {
    useEachPool();
    scheduler::run(watchAWorkerRetire);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
