/// @file
/// Writes down a run, step by step.
#pragma once

#include <string>
#include <vector>

#include "poolbook/scheduler/detail/chooser.hpp"
#include "poolbook/scheduler/detail/virtual_runtime.hpp"
#include "poolbook/scheduler/explore.hpp"

namespace poolbook::scheduler::detail {

class Tracer {
 public:
  void step(const Strand& strand, std::string what, Where where);
  void access(const Strand& strand, const sync::detail::Cell& cell,
              const sync::detail::Access& access, Where where);
  void note(const Strand& strand, const std::string& text);

  /// The turn passes to `next`, from `previous` or, if that is null, from a strand that has ended.
  void switched(const Strand* previous, const Strand& next, const Option& option, bool timePassed);

  void copyInto(Violation& violation) const;

 private:
  TraceStep& addStep(const Strand& strand, std::string what);

  std::vector<int> strandIds_;  // One for each column.
  std::vector<std::string> names_;
  std::vector<TraceStep> steps_;
  std::string running_ = "main";
  std::string pendingReason_;
};

}  // namespace poolbook::scheduler::detail
