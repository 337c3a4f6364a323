/// @file
/// The storage of LinkedBlockingQueue.
#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include "poolbook/jdk/task.hpp"
#include "poolbook/sync/atomic.hpp"

namespace poolbook::jdk::detail {

/// A linked list with many tasks in each node. A node for each task would be allocated on one
/// thread and freed on another, which costs more than all the rest of queueing it.
///
/// It keeps no count and has no lock. One thread may push while another pops, since the two touch
/// different tasks, provided that the popper knows by other means that a task is there.
class TaskChain {
 public:
  static constexpr std::size_t kTasksInANode = 20;

  TaskChain() : front_{new Node}, back_(front_) {}
  TaskChain(const TaskChain&) = delete;
  TaskChain& operator=(const TaskChain&) = delete;

  // A loop, because a chain of unique_ptrs would recurse once for every node.
  ~TaskChain() {
    while (front_.node != nullptr) {
      delete std::exchange(front_.node, front_.node->next);
    }
  }

  void push(const Task& task) {
    // The next node is linked before this one is full, so that a pop never finds the link missing.
    if (back_.index + 1 == kTasksInANode) {
      back_.node->next = new Node;
    }
    back_.task() = task;
    back_.advance();
  }

  Task pop() {
    Task task = std::exchange(front_.task(), nullptr);
    const Node* node = front_.node;
    front_.advance();
    if (front_.node != node) {
      delete node;
    }
    return task;
  }

  [[nodiscard]] const Task& front() const { return front_.task(); }

  /// Calls `visit` on each of the first `count` tasks, until it returns false.
  template <class Visit>
  void visitFirst(int count, Visit visit) const {
    for (Position at = front_; count > 0 && visit(at.task()); --count) {
      at.advance();
    }
  }

  /// Takes out the task that has `ahead` tasks in front of it, by moving those back.
  Task takeOut(int ahead) {
    Task carried;
    visitFirst(ahead + 1, [&](Task& task) {
      std::swap(task, carried);
      return true;
    });
    pop();
    return carried;
  }

 private:
  struct Node {
    std::array<Task, kTasksInANode> tasks;
    Node* next = nullptr;
  };

  // Each has a cache line to itself, or every push would slow the next pop.
  struct alignas(sync::kCacheLine) Position {
    Node* node;
    std::size_t index = 0;

    [[nodiscard]] Task& task() const { return node->tasks[index]; }
    void advance() {
      if (++index == kTasksInANode) {
        *this = {node->next};
      }
    }
  };

  Position front_;
  Position back_;
};

}  // namespace poolbook::jdk::detail
