/* For the hardened pool only: two submitters, live changes, and either or both kinds of shutdown,
 * all at once. Any thread may fail to start. */

#define CORE 1
#define MAX 2
#define TASKS 3
#define CAPACITY 2 /* The largest. The search tries each, down to 0. */
#define CHANGES 2
#include "../pool.pml"

/* The C++ refuses a core above max and changes nothing, so those calls are left out. */
proctype Administrator() {
  byte changes, value;
  bool prestarted;
  do
  :: atomic {
       changes < CHANGES ->
       if
       :: select (value : 1 .. 3);
          value = (value < corePoolSize -> corePoolSize : value);
          setMaximumPoolSize(value)
       :: select (value : 0 .. maximumPoolSize); setCorePoolSize(value)
       :: allowCoreThreadTimeOut(!coreThreadsTimeOut)
       :: select (value : 1 .. TASKS); remove(value)
       :: !prestarted -> prestarted = true; prestartCoreThread()
       fi;
       value = 0;
       changes++;
       prestarted = prestarted && changes < CHANGES
     }
  :: else -> break
  od
}

init {
  atomic {
    startsMayFail = true;
    do
    :: break
    :: queueCapacity > 0 -> queueCapacity--
    od;
    run Submitter(1, 2);
    run Submitter(3, TASKS);
    run Administrator()
  }

  /* Shut down at any moment, or only once the running pool has come to rest. */
  if
  :: shutdown()
  :: shutdownNow()
  :: true -> atomic { waitUntilAtRest(); checkEveryTask(); checkPoolAtRest(); shutdown() }
  fi;

  /* Then make the other call at any moment, or leave the pool to end without it. */
  if
  :: atomic { state == SHUTDOWN -> shutdownNow() }
  :: atomic { state == STOP -> shutdown() }
  :: true
  fi;
  checkTheEnd();
  atomic { checkPoolAtRest() }
}
