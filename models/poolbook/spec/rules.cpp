#include "poolbook/spec/rules.hpp"

namespace poolbook::spec {

using namespace rules;

namespace {

/// The rules that only this policy has.
std::vector<Rule> ownRulesOf(Policy policy) {
  switch (policy) {
    case Policy::Tomcat9:
    case Policy::Tomcat11:
      return {kTomcatAtMax,    kTomcatIdleWorker, kTomcatGrow,
              kTomcatAboveMax, kTomcatForce,      kTomcatQueueFull};
    case Policy::DubboEager27:
    case Policy::DubboEager33:
      return {kDubboIdleWorker, kDubboGrow, kDubboAtMax, kDubboRetryOffer, kDubboQueueFull};
    case Policy::Hardened:
      return {kHardenedIdleWorker, kHardenedGrow,    kHardenedQueue,
              kHardenedSaturated,  kHardenedSurvive, kHardenedMaxRaised};
    case Policy::Jdk:
      break;
  }
  return {kQueue, kNoWorker, kHandedOff, kGrow, kSaturated, kCallerRuns, kDiscard, kDiscardOldest};
}

}  // namespace

std::vector<Rule> rulesOf(Policy policy) {
  std::vector<Rule> all = ownRulesOf(policy);
  if (policy != Policy::Hardened) {
    all.insert(all.end(), {kBelowCore, kReplaceFailed, kCoreRaised});
  }
  all.insert(all.end(), {kShutDown, kExitOnShutdown, kRetireAboveMax, kNextTask, kWait, kKeepAlive,
                         kPrestart, kRemove, kKeepQueue, kHandBack, kTerminate, kIllegalArgument});
  return all;
}

}  // namespace poolbook::spec
