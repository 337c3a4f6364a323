/* A control, which every pool passes: one submitter against either kind of shutdown. It needs the
 * recheck in `execute`. */

#define CORE 1
#define MAX 2
#define TASKS 2
#define CAPACITY 1
#include "../pool.pml"

init {
  makePool();
  run Submitter(1, 2);
  if
  :: shutdown()
  :: shutdownNow()
  fi;
  checkTheEnd()
}
