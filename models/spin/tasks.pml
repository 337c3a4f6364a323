/* What every pool shares: the queue, the tasks, and a record of what became of each task. */

#define NO_TASK 0 /* Tasks are numbered from 1 to TASKS. */

#define RUNNING 0
#define SHUTDOWN 1
#define STOP 2
#define TIDYING 3
#define TERMINATED 4

/* It has room for every task. Each pool tests its own capacity. */
chan queue = [TASKS] of { byte };

/* The record. Only the checks read it. */
bool rejected[TASKS + 1];
byte timesRun[TASKS + 1];
byte timesTakenBack[TASKS + 1];

/* A scenario may define LONG_TASK. That task does not end until the scenario sets this. */
bool longTaskMayEnd;

/* SPIN reports a failed assertion by its text, so each promise is a variable with a telling name.
 * It stays true until the search fails, and so adds no states. */
inline check(promise, condition) {
  promise = (condition);
  assert(promise)
}

bool accepted_task_runs_once = true;
bool rejected_task_never_runs = true;
bool shutdown_terminates = true;

inline runBodyOf(task) {
  atomic {
    timesRun[task]++;
    printf("> runs task %d\n", task)
  }
#ifdef LONG_TASK
  task != LONG_TASK || longTaskMayEnd /* A condition on its own waits until it is true. */
#endif
}

inline drainQueue() {
  byte drained;
  do
  :: queue ? drained -> timesTakenBack[drained]++
  :: empty(queue) -> break
  od;
  drained = NO_TASK
}

/* The record only grows, so a task that ran twice or ran though rejected still shows at the end.
 * By then every task has been submitted, so one that was not rejected was accepted. */
inline checkEveryTask() {
  byte each;
  for (each : 1 .. TASKS) {
    if
    :: !rejected[each] -> check(accepted_task_runs_once, timesRun[each] + timesTakenBack[each] == 1)
    :: else -> check(rejected_task_never_runs, timesRun[each] + timesTakenBack[each] == 0)
    fi
  }
}
