/* The algorithm of jdk::ThreadPoolExecutor, which Tomcat's pool inherits.
 *
 * Each inline has the name of its C++ function. An inline cannot return a value, so it writes its
 * answer to its last parameter. Another thread may run between any two statements, except inside
 * `atomic`, which stands for one atomic operation or one critical section.
 *
 * The file that includes this one supplies the virtual functions: execute, offer, afterExecute and
 * needsReplacement. */

/* One word holds the state and the count, so that one compare-and-set tests both. */
#define ctlOf(state, count) ((state) * 16 + (count))
#define runState(word) ((word) / 16)
#define workerCount(word) ((word) % 16)
byte ctl = ctlOf(RUNNING, 0);

/* SPIN needs a bound on threads. A call of `execute` starts at most one, which takes the number of
 * its task; 0 is for a prestarted one. Starting a replacement is the last thing that a worker does,
 * so the replacement takes over its number. No start ever has to wait for a free number. */
#define THREADS (TASKS + 1)

#define STARTING 0
#define IDLE 1
#define BUSY 2

bool started[THREADS];
bool inSet[THREADS];
bool interrupted[THREADS];
byte workerLock[THREADS];
byte firstTaskOf[THREADS];
byte setSize; /* It lags behind the count in `ctl`, both on the way up and on the way down. */

#define poolSize setSize
#define isTerminated (runState(ctl) == TERMINATED)

/* ---- The queue. It is taken to be correct, so each operation is one step. ---- */

inline linkedQueueOffer(task, queued) {
  atomic {
    queued = len(queue) < CAPACITY;
    if
    :: queued -> queue ! task; printf("> queues task %d\n", task)
    :: else
    fi
  }
}

/* ---- The end of a pool. ---- */

inline interruptIfIdle(target) {
  interrupted[target] = interrupted[target] || (inSet[target] && workerLock[target] == IDLE)
}

/* The C++ takes the oldest worker and Java takes any, so the search tries each. */
inline interruptOneIdleWorker() {
  atomic {
    byte chosen;
    select (chosen : 0 .. THREADS - 1);
    do
    :: setSize > 0 && !inSet[chosen] -> chosen = (chosen + 1) % THREADS
    :: else -> break
    od;
    interruptIfIdle(chosen);
    chosen = 0
  }
}

inline tryTerminate() {
  byte last;
  do
  :: last = ctl;
     if
     :: runState(last) == RUNNING || runState(last) >= TIDYING -> break
     :: else
     fi;
     if
     :: runState(last) == SHUTDOWN && len(queue) > 0 -> break
     :: else
     fi;
     if
     :: workerCount(last) > 0 -> interruptOneIdleWorker(); break
     :: else
     fi;
     if
     :: atomic { ctl == last -> ctl = ctlOf(TIDYING, 0) }
        ctl = ctlOf(TERMINATED, 0);
        break
     :: else
     fi
  od;
  last = 0 /* Here and below: a value left behind would make equal states look different. */
}

inline advanceRunState(state) {
  ctl = (runState(ctl) < state -> ctlOf(state, workerCount(ctl)) : ctl)
}

inline shutdown() {
  atomic {
    printf("> shuts the pool down\n");
    advanceRunState(SHUTDOWN);
    byte worker;
    for (worker : 0 .. THREADS - 1) {
      interruptIfIdle(worker)
    }
  }
  tryTerminate()
}

inline shutdownNow() {
  atomic {
    printf("> stops the pool\n");
    advanceRunState(STOP);
    byte worker;
    for (worker : 0 .. THREADS - 1) {
      interrupted[worker] = interrupted[worker] || (inSet[worker] && workerLock[worker] != STARTING)
    }
  }
  drainQueue(); /* Workers take tasks without mainLock, so they can get in between. */
  tryTerminate()
}

/* ---- The submitter's side. ---- */

#define mayAddWorker(word, firstTask) \
  (runState(word) == RUNNING || \
   (runState(word) == SHUTDOWN && firstTask == NO_TASK && len(queue) > 0))

inline reserveSlot(firstTask, bound, reserved) {
  byte before;
  do
  :: before = ctl;
     if
     :: mayAddWorker(before, firstTask) && workerCount(before) < bound
     :: else -> printf("> gets no slot: count %d\n", workerCount(before)); reserved = false; break
     fi;
     if
     :: atomic { ctl == before -> ctl++; printf("> reserves a slot\n"); reserved = true }
        break
     :: else
     fi
  od;
  before = 0
}

inline admit(thread, firstTask, admitted) {
  atomic {
    admitted = runState(ctl) == RUNNING || (runState(ctl) == SHUTDOWN && firstTask == NO_TASK);
    if
    :: admitted ->
       inSet[thread] = true;
       firstTaskOf[thread] = firstTask;
       setSize++;
       printf("> adds worker %d to the set\n", thread)
    :: else
    fi
  }
}

/* Nobody asks whether a queued task was counting on this slot: rollback-strands-task. */
inline addWorkerFailed() {
  atomic { ctl--; printf("> gives its slot back\n") }
  tryTerminate()
}

inline addWorker(thread, firstTask, bound, added) {
  reserveSlot(firstTask, bound, added);
  if
  :: added ->
     admit(thread, firstTask, added);
     if
     :: added -> started[thread] = true
     :: else -> addWorkerFailed()
     fi
  :: else
  fi
}

inline remove(task, removed) {
  atomic {
    removed = queue ?? [eval(task)];
    if
    :: removed -> queue ?? eval(task)
    :: else
    fi
  }
  tryTerminate()
}

/* jdk::ThreadPoolExecutor::execute. Where that calls `reject`, this leaves `taken` false. */
inline jdkExecute(task, taken) {
  /* 1. Below core: start a thread. */
  taken = false;
  byte seen = ctl;
  if
  :: workerCount(seen) < CORE ->
     addWorker(task, task, CORE, taken);
     seen = (taken -> 0 : ctl)
  :: else
  fi;

  /* 2. Queue the task, if the queue will have it. */
  bool inQueue, withdrawn;
  if
  :: !taken && runState(seen) == RUNNING -> offer(task, inQueue)
  :: else
  fi;

  if
  :: taken
  :: inQueue ->
     atomic { seen = ctl; printf("> rechecks: count %d\n", workerCount(seen)) }
     if
     :: runState(seen) != RUNNING -> remove(task, withdrawn)
     :: else
     fi;
     if
     :: !withdrawn && workerCount(seen) == 0 -> addWorker(task, NO_TASK, MAX, taken)
     :: else
     fi;
     taken = !withdrawn

  /* 3. Below max: start a thread. 4. Otherwise reject. */
  :: else -> addWorker(task, task, MAX, taken)
  fi;
  seen = 0;
  inQueue = false;
  withdrawn = false
}

/* ---- The worker's side. ---- */

inline getTask(me, task) {
  bool timedOut;
  byte word;
  do
  :: word = ctl;
     if
     :: runState(word) >= STOP || (runState(word) == SHUTDOWN && len(queue) == 0) -> ctl--; break
     :: else
     fi;

     /* Max never changes in these models, so only a timeout makes a worker surplus. */
     if
     :: workerCount(word) > CORE && timedOut && (workerCount(word) > 1 || len(queue) == 0) ->
        if
        :: atomic { ctl == word -> ctl--; printf("> retires\n") }
           break
        :: else
        fi
     :: else ->
        /* `poll` or `take`. There is no clock: a timed wait may run out whenever it is idle. */
        if
        :: queue ? task -> break
        :: atomic { interrupted[me] -> interrupted[me] = false; timedOut = false }
        :: atomic {
             workerCount(word) > CORE && len(queue) == 0 -> timedOut = true;
             printf("> times out\n")
           }
        fi
     fi
  od;
  word = 0;
  timedOut = false
}

/* Tasks here ignore the flag, but it decides whether the next wait in getTask is cut short. */
inline prepareInterruptFlag(me) {
  if
  :: runState(ctl) >= STOP -> interrupted[me] = true
  :: else ->
     if
     :: atomic { interrupted[me] -> interrupted[me] = false }
        if
        :: runState(ctl) >= STOP -> interrupted[me] = true
        :: else
        fi
     :: else
     fi
  fi
}

inline runTask(me, task) {
  workerLock[me] = BUSY;
  prepareInterruptFlag(me);
  runBodyOf(task);
  afterExecute();
  atomic { workerLock[me] = IDLE; task = NO_TASK }
}

/* jdk::ThreadPoolExecutor::needsReplacement. */
inline jdkNeedsReplacement(count, needed) {
  needed = count < CORE || (count == 0 && len(queue) > 0)
}

inline processWorkerExit(me) {
  atomic {
    inSet[me] = false;
    setSize--;
    printf("> leaves the set\n");
    interrupted[me] = false; /* A replacement starts afresh. */
    workerLock[me] = STARTING
  }
  tryTerminate();

  bool replace;
  byte after = ctl;
  if
  :: runState(after) < STOP -> needsReplacement(workerCount(after), replace)
  :: else
  fi;
  after = 0;
  if
  :: replace -> addWorker(me, NO_TASK, MAX, replace)
  :: else -> printf("> ends with no replacement\n")
  fi;
  replace = false
}

inline runWorker(me, next) {
  atomic {
    started[me] -> started[me] = false;
    next = firstTaskOf[me];
    firstTaskOf[me] = NO_TASK;
    workerLock[me] = IDLE
  }
  do
  :: next != NO_TASK -> runTask(me, next)
  :: else ->
     getTask(me, next);
     if
     :: next == NO_TASK -> break
     :: else
     fi
  od;
  processWorkerExit(me)
}
