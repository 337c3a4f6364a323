//! `jdk::ThreadPoolExecutor` with core 1 and max 2, function by function. Its comments are there.
//!
//! What the scenario cannot reach is left out: `shutdownNow`, the setters and tasks that throw. So are
//! timeouts, for neither tool has a clock. Only a pool with the planted bug ever waits with one.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::queue::{Queue, Task};
use crate::scenario::Ledger;
use crate::sync::{Atomic, Lock, Thread};
use crate::tool;

const COUNT_BITS: i32 = 29;
const COUNT_MASK: i32 = (1 << COUNT_BITS) - 1;
const RUNNING: i32 = -1 << COUNT_BITS;
const SHUTDOWN: i32 = 0;
const STOP: i32 = 1 << COUNT_BITS;
const TIDYING: i32 = 2 << COUNT_BITS;
const TERMINATED: i32 = 3 << COUNT_BITS;

fn worker_count(ctl: i32) -> i32 {
    ctl & COUNT_MASK
}

fn is_running(ctl: i32) -> bool {
    ctl < SHUTDOWN
}

fn show_ctl(ctl: i32) -> String {
    let states = ["RUNNING", "SHUTDOWN", "STOP", "TIDYING", "TERMINATED"];
    format!("{}, count {}", states[((ctl >> COUNT_BITS) + 1) as usize], worker_count(ctl))
}

// The states of a worker's lock.
const STARTING: i32 = 0;
const IDLE: i32 = 1;
const BUSY: i32 = 2;

struct Worker {
    first_task: Option<Task>,
    thread: Arc<Thread>,
    admitted: Atomic,
    lock: Atomic,
    completed_tasks: Atomic,
}

impl Worker {
    fn interrupt_if_idle(&self) {
        if !self.thread.is_interrupted() && self.lock.compare_and_set(IDLE, BUSY) {
            self.thread.interrupt();
            self.lock.store(IDLE);
        }
    }
}

/// What the main lock guards.
#[derive(Default)]
struct Workers {
    set: Vec<Arc<Worker>>,
    completed_by_retired: i32,
}

/// What `AbortPolicy` puts in its exception's message.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rejection {
    pub state: &'static str,
    pub pool_size: usize,
    pub active: usize,
    pub queued: i32,
    pub completed: i32,
}

pub struct Pool {
    ledger: Ledger,
    rechecks: bool,
    threads_made: AtomicUsize,
    queue: Queue,
    ctl: Atomic,
    core: Atomic,
    max: Atomic,
    keep_alive: Atomic,
    allow_core_time_out: Atomic,
    thread_factory: Atomic,
    handler: Atomic,
    set_size: Atomic,
    main_lock: Lock<Workers>,
}

// The submitter's side.
impl Pool {
    /// Without `rechecks`, it has the planted bug.
    pub fn new(ledger: Ledger, rechecks: bool) -> Arc<Self> {
        Arc::new(Self {
            ledger,
            rechecks,
            threads_made: AtomicUsize::new(0),
            queue: Queue::new(),
            ctl: Atomic::new("ctl", RUNNING, show_ctl),
            core: Atomic::setting("corePoolSize", 1, |size| size.to_string()),
            max: Atomic::setting("maximumPoolSize", 2, |size| size.to_string()),
            keep_alive: Atomic::setting("keepAliveTime", 60_000, |time| format!("{time} ms")),
            allow_core_time_out: Atomic::setting("allowCoreThreadTimeOut", 0, |_| "false".into()),
            thread_factory: Atomic::setting("threadFactory", 1, |_| "set".into()),
            handler: Atomic::setting("handler", 1, |_| "set".into()),
            set_size: Atomic::number("pool size", 0),
            main_lock: Lock::new("mainLock", Workers::default()),
        })
    }

    pub fn execute(self: &Arc<Self>, task: Task) -> Result<(), Rejection> {
        let mut ctl = self.ctl.load();
        if worker_count(ctl) < self.core.load() {
            if self.add_worker(Some(task), &self.core) {
                return Ok(());
            }
            ctl = self.ctl.load();
        }
        if is_running(ctl) && self.queue.offer(task) {
            let recheck = self.ctl.load();
            if !is_running(recheck) && self.rechecks && self.remove(task) {
                return Err(self.reject());
            } else if worker_count(recheck) == 0 {
                self.add_worker(None, &self.max);
            }
            return Ok(());
        }
        if self.add_worker(Some(task), &self.max) { Ok(()) } else { Err(self.reject()) }
    }

    fn add_worker(self: &Arc<Self>, first_task: Option<Task>, limit: &Atomic) -> bool {
        if !self.reserve_slot(first_task, limit) {
            return false;
        }
        let worker = self.new_worker(first_task);
        if !self.admit(&worker) {
            self.add_worker_failed(&worker);
            return false;
        }
        let (pool, started) = (self.clone(), worker.clone());
        worker.thread.start(move || {
            if started.admitted.load() != 0 {
                pool.run_worker(&started);
            }
        });
        true
    }

    fn reserve_slot(&self, first_task: Option<Task>, limit: &Atomic) -> bool {
        loop {
            let ctl = self.ctl.load();
            let may_add =
                is_running(ctl) || (ctl < STOP && first_task.is_none() && !self.queue.is_empty());
            if !may_add || worker_count(ctl) >= limit.load() {
                return false;
            }
            if self.ctl.compare_and_set(ctl, ctl + 1) {
                return true;
            }
        }
    }

    fn new_worker(&self, first_task: Option<Task>) -> Arc<Worker> {
        self.thread_factory.load();
        let show_lock = |state| ["starting", "idle", "busy"][state as usize].into();
        Arc::new(Worker {
            first_task,
            thread: Thread::new(self.threads_made.fetch_add(1, Relaxed) + 1),
            admitted: Atomic::flag("admitted"),
            lock: Atomic::new("worker lock", STARTING, show_lock),
            completed_tasks: Atomic::number("completedTasks", 0),
        })
    }

    fn admit(&self, worker: &Arc<Worker>) -> bool {
        let mut workers = self.main_lock.lock();
        let ctl = self.ctl.load();
        if !is_running(ctl) && (ctl >= STOP || worker.first_task.is_some()) {
            return false;
        }
        assert!(worker.thread.is_new());
        workers.set.push(worker.clone());
        worker.admitted.store(1);
        self.set_size.store(workers.set.len() as i32);
        true
    }

    fn add_worker_failed(&self, worker: &Arc<Worker>) {
        let mut workers = self.main_lock.lock();
        if worker.admitted.load() != 0 {
            self.erase_from_set(&mut workers, worker);
        }
        self.ctl.add_and_get(-1);
        self.try_terminate(Some(&workers));
    }

    fn remove(&self, task: Task) -> bool {
        let removed = self.queue.remove(task);
        self.try_terminate(None);
        removed
    }

    fn reject(&self) -> Rejection {
        self.handler.load();
        let workers = self.main_lock.lock();
        let state = if self.ctl.load() >= TERMINATED {
            "Terminated"
        } else if is_running(self.ctl.load()) {
            "Running"
        } else {
            "Shutting down"
        };
        let active = workers.set.iter().filter(|worker| worker.lock.load() != IDLE).count();
        let queued = self.queue.size();
        let by_the_living: i32 = workers.set.iter().map(|each| each.completed_tasks.load()).sum();
        let completed = workers.completed_by_retired + by_the_living;
        Rejection { state, pool_size: workers.set.len(), active, queued, completed }
    }
}

// The worker's side.
impl Pool {
    fn run_worker(self: &Arc<Self>, worker: &Arc<Worker>) {
        worker.lock.store(IDLE);
        if let Some(task) = worker.first_task {
            self.run_task(worker, task);
        }
        while let Some(task) = self.get_task(&worker.thread) {
            self.run_task(worker, task);
        }
        self.process_worker_exit(worker);
    }

    fn run_task(&self, worker: &Worker, task: Task) {
        while !worker.lock.compare_and_set(IDLE, BUSY) {
            tool::yield_now();
        }
        let stopping = || self.ctl.load() >= STOP;
        if stopping() || (worker.thread.check_interrupt().is_err() && stopping()) {
            worker.thread.interrupt();
        }
        self.ledger.ran(task);
        worker.completed_tasks.add_and_get(1);
        worker.lock.store(IDLE);
    }

    fn get_task(&self, me: &Arc<Thread>) -> Option<Task> {
        loop {
            let ctl = self.ctl.load();
            if !is_running(ctl) && (ctl >= STOP || self.queue.is_empty()) {
                self.ctl.add_and_get(-1);
                return None;
            }
            let count = worker_count(ctl);
            let may_time_out = self.allow_core_time_out.load() != 0 || count > self.core.load();
            assert!(count <= self.max.load(), "max is never lowered");
            if may_time_out {
                self.keep_alive.load();
            }
            if let Ok(task) = self.queue.take(me) {
                return Some(task);
            }
        }
    }

    fn process_worker_exit(self: &Arc<Self>, worker: &Arc<Worker>) {
        let mut workers = self.main_lock.lock();
        workers.completed_by_retired += worker.completed_tasks.load();
        self.erase_from_set(&mut workers, worker);
        drop(workers);
        self.try_terminate(None);

        let ctl = self.ctl.load();
        if ctl < STOP && self.needs_replacement(worker_count(ctl)) {
            self.add_worker(None, &self.max);
        }
    }

    fn needs_replacement(&self, count: i32) -> bool {
        let floor = if self.allow_core_time_out.load() != 0 { 0 } else { self.core.load() };
        count < floor
    }

    fn erase_from_set(&self, workers: &mut Workers, worker: &Arc<Worker>) {
        workers.set.retain(|each| !Arc::ptr_eq(each, worker));
        self.set_size.store(workers.set.len() as i32);
    }
}

// The end of the pool.
impl Pool {
    /// Call it once: clearing the state's bits makes SHUTDOWN only of RUNNING.
    pub fn shutdown(&self) {
        let workers = self.main_lock.lock();
        self.ctl.keep_bits(COUNT_MASK);
        workers.set.iter().for_each(|worker| worker.interrupt_if_idle());
        drop(workers);
        self.try_terminate(None);
    }

    /// `held` is given if the caller has the main lock already.
    fn try_terminate(&self, held: Option<&Workers>) {
        loop {
            let ctl = self.ctl.load();
            if is_running(ctl) || ctl >= TIDYING || (ctl < STOP && !self.queue.is_empty()) {
                return;
            }
            let guard = held.is_none().then(|| self.main_lock.lock());
            if worker_count(ctl) != 0 {
                if let Some(first) = held.or(guard.as_deref()).unwrap().set.first() {
                    first.interrupt_if_idle();
                }
                return;
            }
            if self.ctl.compare_and_set(ctl, TIDYING) {
                self.ledger.terminated();
                self.ctl.store(TERMINATED);
                return;
            }
        }
    }
}
