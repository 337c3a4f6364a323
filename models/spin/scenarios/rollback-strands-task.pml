/* Two submitters and a shutdown. In the JDK's pool, one submitter reserves the core slot, and the
 * other queues its task because it sees that slot in the count. After the shutdown the first gives
 * the slot back, and nobody is left to run the queued task. */

#define CORE 1
#define MAX 2
#define TASKS 2
#define CAPACITY TASKS
#include "../pool.pml"

init {
  makePool();
  atomic { run Submitter(1, 1); run Submitter(2, 2) }
  shutdown();

  waitUntilAtRest();
  bool rollback_strands_task = len(queue) > 0 && poolSize == 0;
  assert(!rollback_strands_task);
  checkTheEnd()
}
