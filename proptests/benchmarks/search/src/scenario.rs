//! The scenario of search_bench.cpp: two tasks arrive at an empty pool while it is shut down.

use std::fmt;
use std::sync::{Arc, Mutex};

use crate::pool::{Pool, Rejection};
use crate::queue::Task;
use crate::tool;

#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    Rollback,
    NoRecheck,
    Clean,
}

impl Job {
    pub fn named(name: &str) -> Self {
        match name {
            "rollback" => Self::Rollback,
            "no-recheck" => Self::NoRecheck,
            "clean" => Self::Clean,
            _ => panic!("the job must be rollback, no-recheck or clean"),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fate {
    pub rejection: Option<Rejection>,
    pub runs: u8,
    place: u8,
}

/// Everything that the callers could see of one run.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Outcome {
    pub fates: [Fate; 2],
    pub terminated: bool,
}

/// Where a run writes its outcome. It is read once the run is over, so no thread has to be joined.
#[derive(Clone, Default)]
pub struct Ledger(Arc<Mutex<Outcome>>);

impl Ledger {
    pub fn ran(&self, task: Task) {
        let fates = &mut self.0.lock().unwrap().fates;
        fates[task].runs += 1;
        fates[task].place = fates.iter().map(|fate| fate.runs).sum();
    }

    pub fn terminated(&self) {
        self.0.lock().unwrap().terminated = true;
    }

    pub fn outcome(&self) -> Outcome {
        *self.0.lock().unwrap()
    }
}

/// Starts the three callers, and does not wait for them.
pub fn start(job: Job, ledger: &Ledger) {
    let pool = Pool::new(ledger.clone(), job != Job::NoRecheck);
    for (task, name) in ["submitter-A", "submitter-B"].into_iter().enumerate() {
        let (pool, ledger) = (pool.clone(), ledger.clone());
        let submit = move || {
            let rejection = pool.execute(task).err();
            ledger.0.lock().unwrap().fates[task].rejection = rejection;
        };
        tool::spawn(|| name.into(), submit);
    }
    tool::spawn(|| "closer".into(), move || pool.shutdown());
}

impl fmt::Display for Fate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.rejection {
            Some(Rejection { state, pool_size, active, queued, completed }) => write!(
                out,
                "task rejected by ThreadPoolExecutor[{state}, pool size = {pool_size}, \
                 active threads = {active}, queued tasks = {queued}, completed tasks = {completed}]"
            ),
            None if self.runs == 0 => write!(out, "stranded"),
            None => write!(out, "ran in place {}", self.place),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let end = if self.terminated { "terminated" } else { "not terminated" };
        write!(out, "{}; {}; {end}", self.fates[0], self.fates[1])
    }
}
