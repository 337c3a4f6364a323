/// @file
/// Small random programs that use every part of `sync`, and report all that they saw.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <ostream>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "poolbook/scheduler/explore.hpp"
#include "poolbook/sync/condition.hpp"
#include "poolbook/sync/lock_support.hpp"
#include "poolbook/sync/thread.hpp"

namespace poolbook::generated {

/// No operation can block for good, unless on a lock, and the locks are taken in order.
enum class Op : std::uint8_t {
  Load,
  Store,
  Swap,
  SkipIfSet,  ///< Loads, and skips the next operation unless it saw 0.
  Count,      ///< Adds to a plain number, under a lock.
  Hold,       ///< Takes a lock, and keeps it for the next operation.
  Await,
  Signal,
  Park,
  Unpark,
  Interrupt,
  ClearFlag,
  Sleep,
  Now,
  Spawn,  ///< Leaves the rest of the operations to a new thread.
  Yield,
};

inline constexpr std::array kOpNames{
    "Load", "Store",  "Swap",      "SkipIfSet", "Count", "Hold", "Await", "Signal",
    "Park", "Unpark", "Interrupt", "ClearFlag", "Sleep", "Now",  "Spawn", "Yield"};

struct Operation {
  Op op = Op::Load;
  unsigned which = 0;  ///< Of the atomics, the locks, the threads or the lengths of time.
};

/// As it is written in a test.
inline std::ostream& operator<<(std::ostream& out, const Operation& operation) {
  return out << '{' << kOpNames.at(static_cast<std::size_t>(operation.op)) << ", "
             << operation.which << '}';
}

using Program = std::vector<std::vector<Operation>>;

/// Each uses only a few kinds of operation, so that those meet often.
inline Program anyProgram(std::mt19937& random) {
  constexpr std::array kWaits{Op::Await, Op::Park, Op::Sleep};
  std::vector<Op> kinds{Op::Swap, kWaits.at(random() % kWaits.size())};
  for (int kind = 0; kind < 4; ++kind) {
    kinds.push_back(static_cast<Op>(random() % kOpNames.size()));
  }
  Program program(random() % 4 == 0 ? 4 : 3);
  for (std::vector<Operation>& thread : program) {
    thread.resize(1 + (random() % (program.size() == 3 ? 3 : 2)));
    for (Operation& operation : thread) {
      operation = {kinds[random() % kinds.size()], static_cast<unsigned>(random() % 12)};
    }
  }
  return program;
}

/// One run of a program.
class Run {
 public:
  explicit Run(const Program& program)
      : program_(program), seen_(program.size()), leftToChild_(program.size()) {}

  /// What one atomic held when every thread was first blocked, what they hold at the end, and what
  /// each thread saw.
  std::string outcome() {
    scheduler::unexplored([this] { startThreads(); });
    scheduler::settle();
    std::string text = std::to_string(cells_[0].load()) + " ";
    joinAll();
    text += describeCells();
    for (const std::string& seen : seen_) {
      text += "| " + seen;
    }
    return text;
  }

 private:
  struct Monitor {
    sync::ReentrantLock lock{"lock"};
    sync::Condition changed{lock};
    int count = 0;
  };

  void startThreads() {
    for (std::size_t self = 0; self < program_.size(); ++self) {
      threads_.push_back(sync::startThread("thread", [this, self] { performFrom(self, 0); }));
      children_.push_back(
          std::make_shared<sync::Thread>(sync::ThreadOptions{.name = "child"},
                                         [this, self] { performFrom(self, leftToChild_[self]); }));
    }
  }

  void joinAll() {
    for (std::size_t self = 0; self < threads_.size(); ++self) {
      threads_[self]->join();
      children_[self]->join();
    }
  }

  [[nodiscard]] std::string describeCells() const {
    std::string text;
    for (const sync::Atomic<int>& cell : cells_) {
      text += std::to_string(cell.load());
    }
    return text + " ";
  }

  void performFrom(std::size_t self, std::size_t next) {
    while (next < program_[self].size()) {
      try {
        perform(self, next);
      } catch (const sync::InterruptedException&) {
        seen_[self] += "! ";
      }
    }
  }

  // The second lock may be taken under the first, but not the other way about.
  Monitor& monitorFor(unsigned which) {
    return monitors_.at(monitors_[1].lock.isHeldByCurrentThread() ? 1 : which % 2);
  }

  // Moves `next` past the operations that it has dealt with.
  void perform(std::size_t self, std::size_t& next) {
    const auto [op, which] = program_[self][next++];
    sync::Atomic<int>& cell = cells_.at(which % cells_.size());
    Monitor& monitor = monitorFor(which);
    sync::Thread& other = *(which < 9 ? threads_ : children_)[which % threads_.size()];
    const std::chrono::seconds time{1 + (which / 6)};
    const int mark = static_cast<int>(self) + 1;
    const auto see = [&](std::int64_t value) { seen_[self] += std::to_string(value) + " "; };
    switch (op) {
      case Op::Load:
        return see(cell.load());
      case Op::Store:
        return cell.store(mark);
      case Op::Swap:
        return see(cell.getAndSet(mark));
      case Op::SkipIfSet:
        next += cell.load() == 0 ? 0U : 1U;
        return;
      case Op::Count:
      case Op::Hold:
      case Op::Await:
      case Op::Signal: {
        const sync::LockGuard guard(monitor.lock);
        if (op == Op::Hold && next < program_[self].size() &&
            program_[self][next].op != Op::Spawn) {
          perform(self, next);
        } else if (op == Op::Await) {
          monitor.changed.awaitUntil(sync::Deadline::after(time));
        } else if (op == Op::Signal) {
          monitor.changed.signal();
        }
        return see(++monitor.count);
      }
      case Op::Park:
        sync::park(sync::Deadline::after(time));
        return see(0);
      case Op::Unpark:
        return sync::unpark(other);
      case Op::Interrupt:
        return other.interrupt();
      case Op::Sleep:
        sync::Thread::sleep(time);
        return see(0);
      case Op::Now:
        return see(sync::Clock::now().time_since_epoch() / std::chrono::seconds(1));
      case Op::Spawn:
        if (&sync::Thread::current() != children_[self].get()) {
          leftToChild_[self] = std::exchange(next, program_[self].size());
          children_[self]->start();
        }
        return;
      case Op::ClearFlag:
        return see(sync::Thread::interrupted() ? 1 : 0);
      case Op::Yield:
        return sync::Thread::yield();
    }
  }

  const Program& program_;
  std::vector<std::string> seen_;
  std::vector<sync::ThreadPtr> threads_;
  std::vector<std::size_t> leftToChild_;
  std::vector<sync::ThreadPtr> children_;  // Each thread has one, which it may never start.
  std::array<sync::Atomic<int>, 2> cells_{sync::Atomic<int>{"x"}, sync::Atomic<int>{"y"}};
  std::array<Monitor, 2> monitors_;
};

}  // namespace poolbook::generated
