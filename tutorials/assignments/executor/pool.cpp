// The parts of the pool that are given. Read runWorker and processWorkerExit: they call your code.

#include "pool.hpp"

#include <string>
#include <utility>

namespace executor {

namespace {

struct Abandoned {};

/// An ordinary bounded queue, until the check is over.
class Queue final : public poolbook::jdk::LinkedBlockingQueue {
 public:
  Queue(int capacity, const std::atomic<bool>& abandoned)
      : LinkedBlockingQueue(capacity), abandoned_(abandoned) {}

  using LinkedBlockingQueue::poll;
  Task poll(sync::Duration timeout) override {
    return isAbandoned() ? throw Abandoned() : LinkedBlockingQueue::poll(timeout);
  }
  Task take() override { return isAbandoned() ? throw Abandoned() : LinkedBlockingQueue::take(); }

 private:
  [[nodiscard]] bool isAbandoned() const { return abandoned_.load(std::memory_order_relaxed); }

  const std::atomic<bool>& abandoned_;
};

}  // namespace

Pool::Pool(const kit::Sizes& sizes)
    : core_(sizes.core),
      max_(sizes.max),
      queue_(std::make_unique<Queue>(sizes.queue, abandoned_)),
      ctl_("ctl", ctlOf(RunState::Running, 0)) {}

void Pool::runWorker(Worker& worker, Task task) {
  worker.busy.store(false);
  while (task || (task = getTask())) {
    while (!worker.busy.compareAndSet(false, true)) {
      sync::Thread::yield();
    }
    sync::Thread::interrupted();  // An interrupt that was meant for an idle worker ends here.
    std::exchange(task, nullptr).run();
    worker.busy.store(false);
    if (abandoned_.load(std::memory_order_relaxed)) {
      return;
    }
  }
  processWorkerExit(worker);
}

void Pool::processWorkerExit(const Worker& worker) {
  {
    const LockGuard guard(mainLock_);
    std::erase_if(workers_, [&](const auto& each) { return each.get() == &worker; });
  }
  tryTerminate();
  // Race: a task was queued after this worker's last look, by a submitter that still counted it.
  if (workerCountOf(ctl_.load()) == 0 && !queue_->isEmpty()) {
    addWorker(nullptr, max_);
  }
}

void Worker::interruptIfIdle() {
  if (busy.compareAndSet(false, true)) {
    thread->interrupt();
    busy.store(false);
  }
}

bool Pool::isTerminated() const {
  return runStateOf(ctl_.load()) == RunState::Terminated;
}

int Pool::poolSize() const {
  const LockGuard guard(mainLock_);
  return static_cast<int>(workers_.size());
}

std::shared_ptr<Worker> Pool::newWorker(const Task& firstTask) {
  auto worker = std::make_shared<Worker>();
  const auto body = [this, &self = *worker, firstTask] {
    try {
      runWorker(self, firstTask);
    } catch (const Abandoned&) {
      return;
    } catch (const std::exception& error) {
      poolbook::scheduler::check(abandoned_, "no exception ends a worker", error.what());
    }
  };
  const LockGuard guard(rosterLock_);
  worker->thread = std::make_shared<sync::Thread>(
      sync::ThreadOptions{.name = "worker-" + std::to_string(roster_.size() + 1)}, body);
  return roster_.emplace_back(worker);
}

Pool::~Pool() {
  for (std::size_t index = 0;; ++index) {
    sync::ThreadPtr thread;
    {
      const LockGuard guard(rosterLock_);
      if (index == roster_.size()) {
        return;
      }
      thread = roster_[index]->thread;
    }
    thread->interrupt();
    thread->joinUninterruptibly();
  }
}

}  // namespace executor
