#include "poolbook/scheduler/detail/carrier.hpp"

#include <utility>

#include "poolbook/scheduler/detail/unobserved.hpp"

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

namespace poolbook::scheduler::detail {

Carrier::Carrier() : thread_([this] { runJobs(); }) {}

Carrier::~Carrier() {
  resume();  // With no job, which ends it.
  thread_.join();
}

void Carrier::assign(std::function<void()> job) {
  {
    const Unobserved unobserved;
    job_ = std::move(job);
  }
  assigned_.store(true, std::memory_order_release);
}

void Carrier::runJobs() {
  while (true) {
    suspend();
    if (!assigned_.exchange(false, std::memory_order_acquire)) {
      return;
    }
    std::function<void()> job;
    {
      const Unobserved unobserved;
      job.swap(job_);
    }
    job();
  }
}

void Carrier::resume() {
  const Unobserved unobserved;
  ++resumes_;
  resumes_.notify_one();
}

void Carrier::suspend() {
  const Unobserved unobserved;
  resumes_.wait(0);
  --resumes_;
}

#ifdef __linux__

void Carrier::stayOnProcessor(int processor) {
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(static_cast<std::size_t>(processor), &only);
  pthread_setaffinity_np(thread_.native_handle(), sizeof(only), &only);  // Only speed is at stake.
}

int Carrier::currentProcessor() {
  return sched_getcpu();
}

#else

void Carrier::stayOnProcessor(int /*processor*/) {}

int Carrier::currentProcessor() {
  return 0;
}

#endif

}  // namespace poolbook::scheduler::detail
