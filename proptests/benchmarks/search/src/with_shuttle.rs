//! Searches the scenario with one of shuttle's schedulers.

mod pool;
mod queue;
mod scenario;
mod shuttle_types;
mod stopwatch;
mod sync;

use std::time::Duration;

use shuttle::scheduler::{DfsScheduler, PctScheduler, RandomScheduler, Scheduler};

const USAGE: &str = "usage: with_shuttle JOB SECONDS SEED dfs|random|pct-DEPTH";

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [job, seconds, seed, name] = &words[..] else { panic!("{USAGE}") };
    let job = scenario::Job::named(job);
    let runner =
        shuttle::Runner::new(scheduler(name, seed.parse().expect(USAGE)), Default::default());

    let limit = Duration::from_secs_f64(seconds.parse().expect(USAGE));
    let stopwatch = stopwatch::Stopwatch::start(job, limit);
    let each_run = stopwatch.clone();
    runner.run(move || scenario::start(job, &each_run.next_run()));
    stopwatch.finish();
}

fn scheduler(name: &str, seed: u64) -> Box<dyn Scheduler + Send> {
    match name {
        "dfs" => Box::new(DfsScheduler::new(None, false)),
        "random" => Box::new(RandomScheduler::new_from_seed(seed, usize::MAX)),
        _ => {
            let depth = name.strip_prefix("pct-").expect(USAGE).parse().expect(USAGE);
            Box::new(PctScheduler::new_from_seed(seed, depth, usize::MAX))
        }
    }
}

mod tool {
    pub use crate::shuttle_types::*;

    pub fn step<T>(action: impl FnOnce() -> T, _line: impl FnOnce(&T) -> String) -> T {
        action()
    }

    pub fn spawn(_name: impl FnOnce() -> String, body: impl FnOnce() + Send + 'static) {
        shuttle::thread::spawn(body);
    }
}
