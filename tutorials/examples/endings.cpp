// How workers and pools end, on the virtual clock. See tutorials/04-worker-loop.md and
// tutorials/05-shutdown.md. Give it an experiment's name, or nothing to run them all.

#include <chrono>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <poolbook/jdk/executors.hpp>
#include <poolbook/scheduler/scheduler.hpp>

namespace {

using namespace poolbook;
using namespace std::chrono_literals;
using sync::Thread;

/// Threads named worker-1, worker-2 and so on, which say so if an exception ends them.
jdk::ThreadFactory talkativeThreads() {
  return [make = jdk::numberedThreadFactory({.name = "worker-"})](Thread::Body body) {
    sync::ThreadPtr thread = make(std::move(body));
    thread->setUncaughtExceptionHandler([](Thread& dying, const std::exception_ptr& error) {
      std::cout << dying.getName() << " dies of: " << sync::messageOf(error) << '\n';
    });
    return thread;
  };
}

void throwing() {
  // [throwing]
  auto pool = jdk::newFixedThreadPool(1, talkativeThreads());
  const auto hello = [] { std::cout << "hello from " << Thread::current().getName() << '\n'; };

  pool->execute(hello);
  pool->execute([] { throw std::runtime_error("first bug"); });
  pool->execute(hello);
  pool->submit([] { throw std::runtime_error("second bug"); });
  pool->execute(hello);
  // [/throwing]
  scheduler::settle();
  std::cout << "completed: " << pool->getCompletedTaskCount() << '\n';
}

/// Grows a pool to ten threads, and then sends it one short task a second for ten minutes.
void trickle() {
  const auto threadsLeft = [](jdk::Pool<jdk::ThreadPoolExecutor> pool) {
    pool->allowCoreThreadTimeOut(true);
    for (int i = 0; i < 10; ++i) {
      pool->execute([] { Thread::sleep(1ms); });
    }
    for (int second = 0; second < 600; ++second) {
      scheduler::advance(1s);
      pool->execute([] {});
    }
    return pool->getPoolSize();
  };
  std::cout << "threads left with a linked queue:   "
            << threadsLeft(jdk::makePool({.corePoolSize = 10, .keepAliveTime = 60s})) << '\n';
  std::cout << "threads left with a hand-off queue: " << threadsLeft(jdk::newCachedThreadPool())
            << '\n';
}

void stopping() {
  // [stopping]
  auto pool = jdk::newFixedThreadPool(1);
  pool->execute([] {
    try {
      Thread::sleep(1h);
    } catch (const sync::InterruptedException&) {
      std::cout << "the running task is interrupted, and carries on\n";
      Thread::sleep(1h);
    }
  });
  const auto answer = pool->submit([] { return 42; });
  scheduler::settle();

  std::cout << "tasks handed back: " << pool->shutdownNow().size() << '\n';
  for (const auto patience : {1min, 60min}) {
    const bool terminated = pool->awaitTermination(patience);
    std::cout << "terminated: " << terminated << ", answer is done: " << answer.isDone() << '\n';
  }
  // [/stopping]
}

// [slow-queue]
struct SlowQueue : jdk::LinkedBlockingQueue {
  using LinkedBlockingQueue::offer;

  bool offer(const jdk::Task& task) override {
    Thread::sleep(1s);  // As if the submitter had lost its processor just here.
    const bool accepted = LinkedBlockingQueue::offer(task);
    std::cout << "offer returns " << accepted << '\n';
    return accepted;
  }
};
// [/slow-queue]

void recheck() {
  // [recheck]
  auto pool = jdk::makePool({.corePoolSize = 1, .workQueue = std::make_shared<SlowQueue>()});
  pool->prestartCoreThread();
  const auto closer = sync::startThread("closer", [&] {
    Thread::sleep(500ms);
    pool->shutdown();
    scheduler::settle();
    std::cout << "the closer sees " << toString(pool->getCtl()) << '\n';
  });
  try {
    pool->execute([] { std::cout << "the task runs\n"; });
    std::cout << "execute returns\n";
  } catch (const jdk::RejectedExecutionException&) {
    std::cout << "execute throws, and the queue holds " << pool->getQueueSize() << '\n';
  }
  // [/recheck]
  closer->join();
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const std::string_view wanted = argc > 1 ? argv[1] : "";
  std::cout << std::boolalpha;
  bool found = false;
  for (const auto& [name, experiment] :
       {std::pair{"throwing", &throwing}, std::pair{"trickle", &trickle},
        std::pair{"stopping", &stopping}, std::pair{"recheck", &recheck}}) {
    if (wanted.empty() || wanted == name) {
      scheduler::run(experiment);
      found = true;
    }
  }
  if (!found) {
    std::cerr << "usage: endings [throwing|trickle|stopping|recheck]\n";
    return 2;
  }
}
