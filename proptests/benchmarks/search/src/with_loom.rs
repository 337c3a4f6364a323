//! Searches the scenario with loom.

mod pool;
mod queue;
mod scenario;
mod stopwatch;
mod sync;

use std::time::Duration;

const USAGE: &str = "usage: with_loom JOB SECONDS BOUND";

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [job, seconds, bound] = &words[..] else { panic!("{USAGE}") };
    let job = scenario::Job::named(job);
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(bound.parse().expect(USAGE));

    let limit = Duration::from_secs_f64(seconds.parse().expect(USAGE));
    let stopwatch = stopwatch::Stopwatch::start(job, limit);
    let each_run = stopwatch.clone();
    model.check(move || tool::run(|| scenario::start(job, &each_run.next_run())));
    stopwatch.finish();
}

mod tool {
    use std::cell::{Cell, RefCell};
    use std::sync::atomic::Ordering::SeqCst;

    pub use loom::sync::atomic::AtomicI32;
    pub use loom::sync::{Mutex, MutexGuard};
    pub use loom::thread::{Thread, current, park, yield_now};

    // All loom's threads run on one thread of the system, so they share these.
    thread_local! {
        static SPAWNED: Cell<usize> = const { Cell::new(0) };
        static ALIVE: Cell<usize> = const { Cell::new(0) };
        static IDLE_MAIN: RefCell<Option<Thread>> = const { RefCell::new(None) };
        static WORK_FOR_MAIN: RefCell<Option<Box<dyn FnOnce()>>> = const { RefCell::new(None) };
    }

    pub fn step<T>(action: impl FnOnce() -> T, _line: impl FnOnce(&T) -> String) -> T {
        action()
    }

    /// loom keeps a `SeqCst` load from seeing a stale value only if that was a `SeqCst` store's, and
    /// the value given to `new` is not. It would spend runs on that, and raise false alarms.
    pub fn new_atomic(value: i32) -> AtomicI32 {
        let atomic = AtomicI32::new(value);
        atomic.store(value, SeqCst);
        atomic
    }

    /// loom allows five threads in a run, even if some have ended, and a second worker makes six.
    /// So main, which has nothing else to do, waits to be that worker.
    pub fn run(start: impl FnOnce()) {
        SPAWNED.set(0);
        start();
        IDLE_MAIN.set(Some(current()));
        park();
        if let Some(body) = WORK_FOR_MAIN.take() {
            body();
        }
    }

    pub fn spawn(_name: impl FnOnce() -> String, body: impl FnOnce() + 'static) {
        if SPAWNED.replace(SPAWNED.get() + 1) + 1 >= loom::MAX_THREADS {
            WORK_FOR_MAIN.set(Some(Box::new(body)));
            return IDLE_MAIN.take().expect("loom has no thread left").unpark();
        }
        ALIVE.set(ALIVE.get() + 1);
        loom::thread::spawn(|| {
            body();
            ALIVE.set(ALIVE.get() - 1);
            if ALIVE.get() == 0 {
                IDLE_MAIN.take().inspect(Thread::unpark);
            }
        });
    }
}
