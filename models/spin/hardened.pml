/* hardened::ThreadPoolExecutor. Each inline has the name of its C++ function.
 *
 * `atomic` is the pool's one lock. A process that blocks inside `atomic` lets the others run, and
 * is alone again when it goes on, which is just what waiting on a condition does to a lock. */

/* A thread starts only for a task or by one prestart, so these numbers cannot run out. */
#define THREADS (TASKS + 1)

byte state = RUNNING;
byte corePoolSize = CORE;
byte maximumPoolSize = MAX;
byte queueCapacity = CAPACITY;
bool coreThreadsTimeOut;
byte completedTasks;

byte poolSize;
bool inPool[THREADS];
byte promised[THREADS];
byte idle[THREADS]; /* The first idleCount entries. The one idle longest is first. */
byte idleCount;

bool threadLives[THREADS]; /* A dismissed worker's thread lives on until it next gets the lock. */
bool interrupted[THREADS];

/* The conditions. A signal clears a flag, so one that comes before the wait is lost, as in C++. */
bool asleep[THREADS];
bool awaitingTermination;

bool hasDeadline[THREADS];
bool deadlinePassed[THREADS];

bool startsMayFail; /* Set by a scenario. */

#define isTerminated (state != RUNNING && poolSize == 0)

/* ---- The promises, beyond those in tasks.pml. ---- */

bool rejects_only_when_full = true;
bool no_task_waits_needlessly = true;
bool no_thread_starts_needlessly = true;
bool queued_task_has_a_worker = true;
bool stays_within_limits = true;
bool keeps_core_workers = true;
bool surplus_workers_retire = true;
bool interrupts_only_when_stopping = true;
bool no_counter_drifts = true;

/* Only the checks read these two. */
bool busy[THREADS];
bool startFailed; /* The one excuse for not growing. It lasts until the pool is due to try again. */

#define cannotGrow (poolSize >= maximumPoolSize || startFailed)

/* Runs whenever the lock is released, so it sees every state that another thread could see. */
inline checkInvariants() {
  d_step {
    byte thread, members, unoccupied;
    for (thread : 0 .. THREADS - 1) {
      members = members + inPool[thread];
      unoccupied = unoccupied + (inPool[thread] && !busy[thread] && promised[thread] == NO_TASK)
    }
    check(no_counter_drifts, poolSize == members && idleCount == unoccupied);
    check(no_task_waits_needlessly, len(queue) == 0 || (idleCount == 0 && cannotGrow));
    check(queued_task_has_a_worker, len(queue) == 0 || poolSize > 0);
    check(stays_within_limits, len(queue) <= queueCapacity);
    check(stays_within_limits, poolSize <= maximumPoolSize || idleCount == 0);
    startFailed = startFailed && len(queue) > 0;

    /* Here and below: a value left behind would make equal states look different. */
    thread = 0;
    members = 0;
    unoccupied = 0
  }
}

/* For when every task has ended and every timer has run out. */
inline checkPoolAtRest() {
  check(surplus_workers_retire, poolSize <= (coreThreadsTimeOut -> 0 : corePoolSize));
  byte number, runs;
  for (number : 1 .. TASKS) {
    runs = runs + timesRun[number]
  }
  check(no_counter_drifts, completedTasks == runs)
}

/* ---- Joining and leaving the pool. ---- */

inline makePool() {
  skip /* Nothing is prestarted. */
}

inline pushIdle(worker) {
  idle[idleCount] = worker;
  idleCount++
}

inline eraseIdle(worker) {
  d_step {
    byte from, kept;
    for (from : 0 .. idleCount - 1) {
      idle[kept] = idle[from];
      kept = kept + (idle[from] != worker)
    }
    idleCount = kept;
    idle[idleCount] = 0;
    from = 0;
    kept = 0
  }
}

inline startThreadFor(worker, ok) {
  if
  :: startsMayFail -> printf("> fails to start a thread\n"); startFailed = true; ok = false
  :: true ->
     do
     :: threadLives[worker] -> worker++
     :: else -> break
     od;
     printf("> starts worker %d\n", worker);
     threadLives[worker] = true;
     ok = true
  fi
}

inline tryStartWorker(firstTask, ok) {
  byte fresh;
  if
  :: poolSize >= maximumPoolSize -> ok = false
  :: else -> startThreadFor(fresh, ok)
  fi;
  if
  :: ok ->
     check(no_thread_starts_needlessly, idleCount == 0 || firstTask == NO_TASK);
     check(stays_within_limits, poolSize < maximumPoolSize);
     inPool[fresh] = true;
     promised[fresh] = firstTask;
     poolSize++;
     if
     :: firstTask == NO_TASK -> pushIdle(fresh)
     :: else
     fi
  :: else
  fi;
  fresh = 0
}

inline startWorkersForQueue() {
  byte front;
  bool grew = true;
  do
  :: grew && len(queue) > 0 ->
     queue ? <front>; /* Looks, and leaves it there. */
     tryStartWorker(front, grew);
     if
     :: grew -> queue ? _
     :: else
     fi
  :: else -> break
  od;
  front = NO_TASK;
  grew = false
}

inline dismiss(worker) {
  printf("> dismisses worker %d\n", worker);
  inPool[worker] = false;
  asleep[worker] = false;
  eraseIdle(worker);
  poolSize--;
  awaitingTermination = false
}

inline dismissIdleWorkersAbove(limit) {
  byte longestIdle;
  do
  :: poolSize > limit && idleCount > 0 -> longestIdle = idle[0]; dismiss(longestIdle)
  :: else -> break
  od;
  longestIdle = 0
}

/* ---- The submitter's side. ---- */

inline execute(task, taken) {
  atomic {
    taken = false;
    if
    :: state != RUNNING

    /* 1. The worker that went idle last gets it. */
    :: state == RUNNING && idleCount > 0 ->
       idleCount--;
       printf("> promises task %d to worker %d\n", task, idle[idleCount]);
       promised[idle[idleCount]] = task;
       asleep[idle[idleCount]] = false;
       idle[idleCount] = 0;
       taken = true

    /* 2. Grow. Tasks that were queued because a thread failed to start go first. */
    :: else ->
       startFailed = false;
       startWorkersForQueue();
       if
       :: len(queue) == 0 -> tryStartWorker(task, taken)
       :: else
       fi;

       /* 3. Queue it, unless nobody would ever take it. 4. Otherwise reject. */
       if
       :: !taken && poolSize > 0 && len(queue) < queueCapacity ->
          printf("> queues task %d\n", task);
          queue ! task;
          taken = true
       :: else
       fi
    fi;
    check(rejects_only_when_full, taken || state != RUNNING ||
          (idleCount == 0 && cannotGrow && (len(queue) == queueCapacity || poolSize == 0)));
    checkInvariants()
  }
}

inline remove(task) {
  atomic {
    if
    :: queue ?? [eval(task)] -> queue ?? eval(task); timesTakenBack[task]++
    :: else
    fi;
    checkInvariants()
  }
}

inline prestartCoreThread() {
  atomic {
    bool added;
    if
    :: state != RUNNING || poolSize >= corePoolSize
    :: else ->
       if
       :: len(queue) == 0 -> tryStartWorker(NO_TASK, added)
       :: else -> startFailed = false; startWorkersForQueue()
       fi
    fi;
    added = false;
    checkInvariants()
  }
}

/* ---- The worker's side. ---- */

inline findWork(me) {
  if
  :: (state != RUNNING && len(queue) == 0) || poolSize > maximumPoolSize -> dismiss(me)
  :: else ->
     if
     :: len(queue) == 0 -> pushIdle(me)
     :: else -> queue ? promised[me]
     fi
  fi
}

#define mayRetire (coreThreadsTimeOut || poolSize > corePoolSize)

inline waitWhileIdle(me) {
  do
  :: inPool[me] && promised[me] == NO_TASK ->
     /* There is no clock, so the deadline may have passed at any look. Once the timer has fired,
      * it must have. */
     if
     :: mayRetire ->
        dismiss(me);
        check(keeps_core_workers, poolSize >= corePoolSize || coreThreadsTimeOut)
     :: !(mayRetire && deadlinePassed[me]) ->
        hasDeadline[me] = mayRetire;
        asleep[me] = true;
        checkInvariants();
        !asleep[me]; /* The only place where a worker lets go of the lock half way. */
        hasDeadline[me] = false
     fi
  :: else -> break
  od;
  deadlinePassed[me] = false
}

/* Ends one worker's timed wait. Other threads may get the lock before that worker does. */
inline fireTimer(worker) {
  atomic {
    asleep[worker] && hasDeadline[worker] ->
    printf("> ends the keep-alive of worker %d\n", worker);
    deadlinePassed[worker] = true;
    asleep[worker] = false
  }
}

inline getTask(me, task) {
  atomic {
    if
    :: task != NO_TASK -> task = NO_TASK; busy[me] = false; completedTasks++; findWork(me)
    :: else
    fi;
    waitWhileIdle(me);
    interrupted[me] = state == STOP;
    task = promised[me];
    promised[me] = NO_TASK;
    busy[me] = task != NO_TASK;
    if
    :: task == NO_TASK -> interrupted[me] = false; threadLives[me] = false /* The thread ends. */
    :: else
    fi;
    checkInvariants()
  }
}

inline runWorker(me, next) {
  atomic { threadLives[me] -> getTask(me, next) }
  do
  :: atomic {
       next != NO_TASK -> runBodyOf(next);
       check(interrupts_only_when_stopping, interrupted[me] == (state == STOP))
     }
     getTask(me, next)
  :: else -> break
  od
}

/* ---- Settings and shutdown. ---- */

inline wakeIdleWorkers() {
  byte place;
  for (place : 0 .. idleCount - 1) {
    asleep[idle[place]] = false
  }
  place = 0
}

inline setCorePoolSize(size) {
  atomic {
    printf("> sets core to %d\n", size);
    corePoolSize = size;
    wakeIdleWorkers();
    checkInvariants()
  }
}

inline allowCoreThreadTimeOut(allow) {
  atomic {
    coreThreadsTimeOut = allow;
    wakeIdleWorkers();
    checkInvariants()
  }
}

inline setMaximumPoolSize(size) {
  atomic {
    printf("> sets max to %d\n", size);
    maximumPoolSize = size;
    startFailed = false;
    dismissIdleWorkersAbove(size);
    startWorkersForQueue();
    checkInvariants()
  }
}

inline shutdown() {
  atomic {
    printf("> shuts the pool down\n");
    state = (state == RUNNING -> SHUTDOWN : state);
    dismissIdleWorkersAbove(0);
    awaitingTermination = false; /* There may have been no worker to leave. */
    checkInvariants()
  }
}

inline shutdownNow() {
  atomic {
    state = STOP;
    shutdown();
    byte member;
    for (member : 0 .. THREADS - 1) {
      interrupted[member] = interrupted[member] || inPool[member]
    }
    member = 0;
    drainQueue();
    checkInvariants()
  }
}

/* It has no timeout, so a lost signal shows as a process that never ends. */
inline awaitTermination() {
  atomic {
    do
    :: isTerminated -> break
    :: else -> awaitingTermination = true; !awaitingTermination
    od
  }
}
