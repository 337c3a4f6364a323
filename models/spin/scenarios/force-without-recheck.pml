/* Two submitters and room for one worker. In Tomcat's pool, the submitter that loses the slot falls
 * back on `force`. If the winner's worker has come and gone by then, the task is queued in a pool
 * with no workers. */

#define CORE 0
#define MAX 1
#define TASKS 2
#define CAPACITY TASKS
#include "../pool.pml"

init {
  makePool();
  atomic { run Submitter(1, 1); run Submitter(2, 2) }

  waitUntilAtRest();
  bool force_without_recheck = len(queue) > 0 && poolSize == 0;
  assert(!force_without_recheck);

  shutdown();
  checkTheEnd()
}
