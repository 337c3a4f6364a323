//! Shows that this pool takes the same steps as ours.
//!
//! It reads the schedules that `search_bench JOB steps N` prints. In each, the threads take their
//! turns in the same order. Every step must then be the same, with the same value, and so must the
//! outcome. Otherwise it panics.

mod pool;
mod queue;
mod scenario;
mod shuttle_types;
mod sync;

use std::collections::VecDeque;
use std::sync::Mutex;

use shuttle::scheduler::RandomScheduler;

/// The steps that are still to come, each as `thread: what it does`.
static SCRIPT: Mutex<VecDeque<String>> = Mutex::new(VecDeque::new());

fn main() {
    let job = scenario::Job::named(&std::env::args().nth(1).expect("usage: same_steps JOB"));
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let (mut schedules, mut steps) = (0, 0);
    for schedule in text.split_terminator("\n\n") {
        let (script, outcome) = schedule.split_once("\noutcome: ").unwrap();
        *SCRIPT.lock().unwrap() = script.lines().map(String::from).collect();
        let ledger = scenario::Ledger::default();
        let shared = ledger.clone();
        // The script decides the order of the steps, so any fair scheduler will do.
        shuttle::Runner::new(RandomScheduler::new_from_seed(0, 1), Default::default())
            .run(move || scenario::start(job, &shared));
        assert_eq!(SCRIPT.lock().unwrap().front(), None, "ours took more steps");
        assert_eq!(ledger.outcome().to_string(), outcome);
        schedules += 1;
        steps += script.lines().count();
    }
    println!(r#"{{"schedules":{schedules},"steps":{steps}}}"#);
}

mod tool {
    use crate::SCRIPT;
    pub use crate::shuttle_types::*;

    pub fn step<T>(action: impl FnOnce() -> T, line: impl FnOnce(&T) -> String) -> T {
        let me = format!("{}: ", current().name().unwrap());
        while !SCRIPT.lock().unwrap().front().expect("ours took fewer steps").starts_with(&me) {
            yield_now();
        }
        let result = action();
        let ours = SCRIPT.lock().unwrap().pop_front().unwrap();
        assert_eq!(me + &line(&result), ours, "the step on the right is ours");
        result
    }

    pub fn spawn(name: impl FnOnce() -> String, body: impl FnOnce() + Send + 'static) {
        shuttle::thread::Builder::new().name(name()).spawn(body).unwrap();
    }
}
