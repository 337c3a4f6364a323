#include <iostream>

#include <poolbook/tomcat/thread_pool_executor.hpp>

int main() {  // NOLINT(bugprone-exception-escape)
  using namespace poolbook;
  auto pool = jdk::makePool<tomcat::ThreadPoolExecutor>({.corePoolSize = 2, .maximumPoolSize = 8});
  auto answer = pool->submit([] { return 6 * 7; });
  std::cout << answer.get() << '\n';
}  // Dropping the handle shuts the pool down and waits for its threads.
