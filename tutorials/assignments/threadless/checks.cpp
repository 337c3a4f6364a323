// The checks of the threadless assignment. README.md says what each is worth.

#include <chrono>
#include <string>

#include "threadless.hpp"

namespace threadless {
namespace {

using namespace std::chrono_literals;
namespace scheduler = poolbook::scheduler;

/// One call. The shared executor here runs a task on the spot, and marks the thread meanwhile.
class Call final : private jdk::Executor {
 public:
  /// The task takes `length`, and then perhaps throws.
  void post(int task, sync::Duration length = 0s, bool throws = false) {
    executor_->execute([=, this] {
      log(std::to_string(task) + " on " +
          (isInShared ? "shared" : sync::Thread::current().getName()));
      if (length > 0s) {
        sync::Thread::sleep(length);
      }
      if (throws) {
        throw std::runtime_error("the task was told to fail");
      }
    });
  }

  /// The caller's part, with a deadline 10 s away.
  void wait() {
    try {
      log(executor_->waitAndDrain(sync::Deadline::after(10s)) ? "true" : "false");
    } catch (const jdk::InterruptedException&) {
      log("interrupted");
    }
  }

  void log(const std::string& event) {
    const sync::LockGuard guard(lock_);
    events += (events.empty() ? "" : ", ") + event;
  }

  std::string events;

 private:
  void execute(const jdk::Task& task) override {
    isInShared = true;
    task.run();
    isInShared = false;
  }

  static inline thread_local bool isInShared = false;
  sync::ReentrantLock lock_{"the check's log"};
  std::unique_ptr<ThreadlessExecutor> executor_ = makeThreadlessExecutor(*this);
};

/// A call, whose caller is a thread that the script starts.
struct Stage {
  ~Stage() {
    if (caller) {
      caller->joinUninterruptibly();
    }
  }

  void startCaller(bool interrupted = false) {
    caller = sync::startThread("caller", [this, interrupted] {
      try {
        if (interrupted) {
          sync::Thread::current().interrupt();
        }
        call.wait();
        const auto now =
            std::chrono::duration_cast<std::chrono::seconds>(sync::Clock::now().time_since_epoch());
        call.log("at " + std::to_string(now.count()) + " s");
      } catch (const std::exception& error) {
        call.log(std::string("waitAndDrain threw: ") + error.what());
      }
    });
    scheduler::settle();
  }

  Call call;
  sync::ThreadPtr caller;
};

/// Plays the script. The events are where each task ran, and how and when the wait ended.
void expect(const std::string& story, const std::string& expected, void (*script)(Stage&)) {
  std::string actual;
  try {
    kit::onScheduler([&] {
      Stage stage;
      script(stage);
      scheduler::advance(1min);
      actual = stage.call.events;
    });
  } catch (const std::exception& error) {
    actual += std::string(actual.empty() ? "" : "\n") + error.what();
  }
  kit::require(actual == expected, story + "\n  expected: " + expected + "\n  actual:   " + actual);
}

void drains() {
  expect("Tasks 1 and 2 are posted. Then the caller waits.",
         "1 on caller, 2 on caller, true, at 0 s", [](Stage& stage) {
           stage.call.post(1);
           stage.call.post(2);
           stage.startCaller();
         });
  expect("The caller waits. After 3 s, task 1 is posted.", "1 on caller, true, at 3 s",
         [](Stage& stage) {
           stage.startCaller();
           scheduler::advance(3s);
           stage.call.post(1);
         });
}

void timeout() {
  expect("The caller waits for 10 s, and nothing is posted.", "false, at 10 s",
         [](Stage& stage) { stage.startCaller(); });
}

void lateTask() {
  expect("The caller runs task 1 and returns. Then task 2 is posted.",
         "1 on caller, true, at 0 s, 2 on shared", [](Stage& stage) {
           stage.call.post(1);
           stage.startCaller();
           stage.call.post(2);
         });
  expect("The wait times out. Then task 1 is posted.", "false, at 10 s, 1 on shared",
         [](Stage& stage) {
           stage.startCaller();
           scheduler::advance(11s);
           stage.call.post(1);
         });
}

void interrupt() {
  expect("The waiting caller is interrupted. Then task 1 is posted.",
         "interrupted, at 0 s, 1 on shared", [](Stage& stage) {
           stage.startCaller();
           stage.caller->interrupt();
           scheduler::settle();
           stage.call.post(1);
         });
  expect("Tasks 1 and 2 are posted. The caller comes with its interrupt flag set.",
         "1 on shared, 2 on shared, interrupted, at 0 s", [](Stage& stage) {
           stage.call.post(1);
           stage.call.post(2);
           stage.startCaller(true);
         });
}

void badTasks() {
  expect("Task 1, which throws, and task 2 are posted. Then the caller waits.",
         "1 on caller, 2 on caller, true, at 0 s", [](Stage& stage) {
           stage.call.post(1, 0s, true);
           stage.call.post(2);
           stage.startCaller();
         });
  expect("Task 2 is posted while the caller is running task 1, which takes 5 s.",
         "1 on caller, 2 on shared, execute returned, true, at 5 s", [](Stage& stage) {
           stage.call.post(1, 5s);
           stage.startCaller();
           stage.call.post(2);
           stage.call.log("execute returned");
         });
}

void checkRanOnce(const Call& call, const std::string& task) {
  const std::size_t first = call.events.find(task + " on ");
  scheduler::check(first != std::string::npos && first == call.events.rfind(task + " on "),
                   "task " + task + " runs exactly once", call.events);
}

void postRace() {
  kit::underEverySchedule("Two tasks are posted as the caller waits, and perhaps times out.", [] {
    Call call;
    scheduler::concurrently({{"caller", [&] { call.wait(); }},
                             {"A", [&] { call.post(1); }},
                             {"B", [&] { call.post(2); }}});
    checkRanOnce(call, "1");
    checkRanOnce(call, "2");
  });
  kit::underEverySchedule("A task is posted as the caller comes with its interrupt flag set.", [] {
    Call call;
    const auto comeInterrupted = [&] {
      sync::Thread::current().interrupt();
      call.wait();
    };
    scheduler::concurrently({{"caller", comeInterrupted}, {"poster", [&] { call.post(1); }}});
    checkRanOnce(call, "1");
  });
}

void wakeRace() {
  kit::underEverySchedule("A task is posted as the caller begins a wait with no deadline.", [] {
    struct Refusing final : jdk::Executor {
      void execute(const jdk::Task& /*task*/) override { throw jdk::RejectedExecutionException(); }
    } shared;
    const auto executor = makeThreadlessExecutor(shared);
    bool ran = false;
    scheduler::concurrently({{"caller", [&] { executor->waitAndDrain(sync::Deadline::never()); }},
                             {"poster", [&] { executor->execute([&] { ran = true; }); }}});
    scheduler::check(ran, "a task wakes the caller, which runs it");
  });
}

const bool kAdded = kit::add({
    {"drains", drains},
    {"timeout", timeout},
    {"late-task", lateTask},
    {"interrupt", interrupt},
    {"bad-tasks", badTasks},
    {"post-race", postRace},
    {"wake-race", wakeRace},
    {"no-data-race", postRace},
});

}  // namespace
}  // namespace threadless
