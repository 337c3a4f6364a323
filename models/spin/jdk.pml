/* The JDK's pool with a LinkedBlockingQueue: the algorithm, with nothing overridden. */

#include "jdk_algorithm.pml"

inline makePool() {
  skip
}

inline execute(task, taken) {
  jdkExecute(task, taken)
}

inline offer(task, queued) {
  linkedQueueOffer(task, queued)
}

inline afterExecute() {
  skip
}

inline needsReplacement(count, needed) {
  jdkNeedsReplacement(count, needed)
}
