/* A control: two core workers, one queued task and a shutdown. In the JDK's pool both workers can
 * go to take that task, with no timeout. Only the interrupt in `tryTerminate` frees the loser. */

#define CORE 2
#define MAX 2
#define TASKS 3
#define CAPACITY 1
#include "../pool.pml"

init {
  makePool();
  submit(1, TASKS);
  shutdown();
  checkTheEnd()
}
