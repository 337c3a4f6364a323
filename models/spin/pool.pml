/* A scenario defines CORE, MAX, CAPACITY and TASKS, and includes this file. It gets the pool named
 * on the command line (-DJDK, -DTOMCAT or -DHARDENED) and the threads that use it. */

#include "tasks.pml"

#if defined(JDK)
#include "jdk.pml"
#elif defined(TOMCAT)
#include "tomcat.pml"
#elif defined(HARDENED)
#include "hardened.pml"
#else
#error "Choose a pool: -DJDK, -DTOMCAT or -DHARDENED."
#endif

/* These come first, so that a worker's process number is its thread number. The `end` label says
 * that a thread may stay unstarted. To be left waiting anywhere else is an invalid end state. */
active [THREADS] proctype Worker() {
  byte nextTask;
end:
  do
  :: runWorker(_pid, nextTask)
  od
}

#ifdef HARDENED
active [THREADS] proctype Timer() {
end:
  do
  :: fireTimer(_pid - THREADS)
  od
}
#endif

inline submit(firstNumber, lastNumber) {
  byte current = firstNumber;
  bool wasTaken;
  do
  :: current <= lastNumber ->
     execute(current, wasTaken);
     if
     :: wasTaken -> printf("> returns: task %d is accepted\n", current)
     :: else -> printf("> throws: task %d is rejected\n", current); rejected[current] = true
     fi;
     wasTaken = false;
     current++
  :: else -> break
  od
}

proctype Submitter(byte lowest; byte highest) {
  submit(lowest, highest)
}

/* Promela's `timeout` is not a timer. It is true when nothing else can move: every thread is
 * blocked, and no keep-alive is left to run out. A task that is still queued then is stranded. */
inline waitUntilAtRest() {
  timeout
}

/* The end of every scenario, after it has shut the pool down. */
inline checkTheEnd() {
  waitUntilAtRest();
  atomic {
    checkEveryTask();
    check(shutdown_terminates, isTerminated && poolSize == 0)
  }
}
