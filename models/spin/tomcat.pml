/* Tomcat 11's pool and its TaskQueue: what they override in the JDK's algorithm. */

#include "jdk_algorithm.pml"

#if CORE > 1
#error "There is a thread number for only one prestarted worker."
#endif

byte submittedCount;

/* afterConstruction: prestart the core threads. */
inline makePool() {
  bool prestarted;
  addWorker(0, NO_TASK, CORE, prestarted)
}

/* Two reads, as in the C++: first the state, then the size of the set. */
inline getPoolSizeNoLock(size) {
  if
  :: runState(ctl) >= TIDYING -> size = 0
  :: else -> atomic { size = setSize; printf("> reads pool size %d\n", size) }
  fi
}

/* Nothing holds the size still between a read and the insert: stale-pool-size. */
inline offer(task, queued) {
  byte sizeSeen, submittedSeen;
  getPoolSizeNoLock(sizeSeen);
  if
  :: sizeSeen == MAX -> linkedQueueOffer(task, queued) /* The pool cannot grow. */
  :: else ->
     submittedSeen = submittedCount;
     getPoolSizeNoLock(sizeSeen);
     if
     :: submittedSeen <= sizeSeen ->
        printf("> counts on a free worker for task %d\n", task);
        linkedQueueOffer(task, queued)
     :: else ->
        getPoolSizeNoLock(sizeSeen);
        if
        :: sizeSeen < MAX -> /* Pretend to be full, so that the pool starts a thread. */
           printf("> is refused by the queue\n");
           queued = false
        :: else -> linkedQueueOffer(task, queued)
        fi
     fi
  fi;
  sizeSeen = 0;
  submittedSeen = 0
}

/* Nothing looks at the count after this insert: force-without-recheck. */
inline force(task, queued) {
  if
  :: runState(ctl) == RUNNING ->
     printf("> calls force\n");
     linkedQueueOffer(task, queued);
     if
     :: !queued -> submittedCount--
     :: else
     fi
  :: else /* The C++ throws here, which leaves submittedCount one too high. */
  fi
}

inline execute(task, taken) {
  submittedCount++;
  jdkExecute(task, taken);
  if
  :: !taken -> force(task, taken)
  :: else
  fi
}

inline afterExecute() {
  submittedCount--
}

inline needsReplacement(count, needed) {
  jdkNeedsReplacement(count, needed);
  needed = needed || len(queue) > 0
}
