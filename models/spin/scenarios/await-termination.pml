/* For the hardened pool only: a thread that waits for termination is always woken. This is not part
 * of the general scenario because one more thread would multiply its states. */

#define CORE 0
#define MAX 2
#define TASKS 3
#define CAPACITY 1
#include "../pool.pml"

proctype Waiter() {
  awaitTermination()
}

init {
  atomic { run Waiter(); run Submitter(1, TASKS) }
  if
  :: shutdown()
  :: shutdownNow()
  fi;
  checkTheEnd()
}
