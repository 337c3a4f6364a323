/* A control, which every pool passes: one thread fills the pool and then shuts it down.
 * The pool grows, queues and rejects while workers time out. */

#define CORE 1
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
