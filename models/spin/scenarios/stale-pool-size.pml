/* One submitter, whose first task is long. In Tomcat's pool the second task starts a second worker,
 * and `offer` counts on that worker for the third. The worker retires before the insert, so the
 * third task waits for the first although the pool could grow. */

#define CORE 1
#define MAX 3
#define TASKS 3
#define CAPACITY TASKS
#define LONG_TASK 1
#include "../pool.pml"

init {
  makePool();
  run Submitter(1, 3);

  waitUntilAtRest();
  bool stale_pool_size = len(queue) > 0 && poolSize < MAX;
  assert(!stale_pool_size);

  longTaskMayEnd = true;
  shutdown();
  checkTheEnd()
}
