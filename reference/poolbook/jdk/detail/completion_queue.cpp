#include "poolbook/jdk/detail/completion_queue.hpp"

#include <utility>

namespace poolbook::jdk::detail {

class CompletionQueue::ReportingFuture final : public FutureTask {
 public:
  ReportingFuture(Task future, std::size_t number, std::shared_ptr<Reports> reports)
      : FutureTask(std::move(future)), number_(number), reports_(std::move(reports)) {}

 private:
  void done() override {
    Reports& reports = *reports_;
    const sync::LockGuard guard(reports.lock);
    reports.numbers.push_back(number_);
    reports.arrived.signal();
  }

  std::size_t number_;
  std::shared_ptr<Reports> reports_;
};

Task CompletionQueue::wrap(const std::shared_ptr<FutureTask>& future, std::size_t number) const {
  return std::make_shared<ReportingFuture>(future, number, reports_);
}

bool CompletionQueue::isEmpty() const {
  Reports& reports = *reports_;
  const sync::LockGuard guard(reports.lock);
  return reports.numbers.empty();
}

std::size_t CompletionQueue::takeBefore(sync::Deadline deadline) {
  Reports& reports = *reports_;
  const sync::LockGuard guard(reports.lock);
  while (reports.numbers.empty()) {
    reports.arrived.awaitUntil(deadline);
    if (reports.numbers.empty() && deadline.hasPassed()) {
      throw TimeoutException();
    }
  }
  const std::size_t number = reports.numbers.front();
  reports.numbers.pop_front();
  return number;
}

}  // namespace poolbook::jdk::detail
