/// @file
/// The switching seam: all that a runtime needs in order to run, pause and resume a thread.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

namespace poolbook::scheduler::detail {

/// An OS thread that runs only when it is told to, like a runner waiting for the baton.
class Carrier {
 public:
  /// @throws std::system_error if the system has no thread to give.
  Carrier();
  /// It must be between jobs.
  ~Carrier();
  Carrier(const Carrier&) = delete;
  Carrier& operator=(const Carrier&) = delete;

  /// Gives it a job, which begins at the next `resume`. ThreadSanitizer is shown this one ordering,
  /// as it would be for a real thread's start.
  void assign(std::function<void()> job);

  /// Lets it go on. A resume that comes before the suspend is remembered.
  void resume();
  /// Waits for a resume. Only the carrier's own thread calls this.
  void suspend();

  /// Keeps it on one processor, where the system allows that. Passing
  /// the baton between processors takes several times as long as passing it on one.
  void stayOnProcessor(int processor);
  static int currentProcessor();

 private:
  void runJobs();

  std::atomic<int> resumes_ = 0;
  std::atomic<bool> assigned_ = false;
  std::function<void()> job_;
  std::thread thread_;
};

using Carriers = std::vector<std::unique_ptr<Carrier>>;

}  // namespace poolbook::scheduler::detail
