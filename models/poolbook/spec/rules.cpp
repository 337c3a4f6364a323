#include "poolbook/spec/rules.hpp"

namespace poolbook::spec {

using namespace rules;

namespace {

std::vector<Rule> placementRulesOf(Policy policy) {
  switch (policy) {
    case Policy::Tomcat9:
    case Policy::Tomcat11:
      return {kTomcatAtMax,    kTomcatIdleWorker, kTomcatGrow,
              kTomcatAboveMax, kTomcatForce,      kTomcatQueueFull};
    case Policy::DubboEager27:
    case Policy::DubboEager33:
      return {kDubboIdleWorker, kDubboGrow, kDubboAtMax, kDubboRetryOffer, kDubboQueueFull};
    case Policy::Jdk:
      break;
  }
  return {kQueue, kNoWorker, kHandedOff, kGrow, kSaturated, kCallerRuns, kDiscard, kDiscardOldest};
}

}  // namespace

std::vector<Rule> rulesOf(Policy policy) {
  std::vector<Rule> all = placementRulesOf(policy);
  all.insert(all.begin(), {kShutDown, kBelowCore});
  all.insert(all.end(),
             {kExitOnShutdown, kRetireAboveMax, kNextTask, kWait, kKeepAlive, kReplaceFailed,
              kCoreRaised, kPrestart, kRemove, kHandBack, kTerminate, kIllegalArgument});
  return all;
}

}  // namespace poolbook::spec
