//! Times a tool's search, judges each of its runs, and prints the JSON that search_bench does.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::scenario::{Fate, Job, Ledger, Outcome};

#[derive(Clone)]
pub struct Stopwatch(Arc<Mutex<Search>>);

struct Search {
    job: Job,
    start: Instant,
    limit: Duration,
    runs: u64,
    outcomes: HashSet<Outcome>,
    latest: Option<Ledger>,
}

impl Stopwatch {
    pub fn start(job: Job, limit: Duration) -> Self {
        let (start, outcomes) = (Instant::now(), HashSet::new());
        Self(Arc::new(Mutex::new(Search { job, start, limit, runs: 0, outcomes, latest: None })))
    }

    /// Judges the run that is over, and gives the ledger for the next.
    pub fn next_run(&self) -> Ledger {
        let mut search = self.0.lock().unwrap();
        search.judge_latest();
        if search.start.elapsed() > search.limit {
            search.exit("out of time");
        }
        search.latest.insert(Ledger::default()).clone()
    }

    /// The tool has no run left.
    pub fn finish(&self) {
        let mut search = self.0.lock().unwrap();
        search.judge_latest();
        search.exit("finished");
    }
}

impl Search {
    fn judge_latest(&mut self) {
        let Some(outcome) = self.latest.take().map(|ledger| ledger.outcome()) else { return };
        self.runs += 1;
        self.outcomes.insert(outcome);
        if !outcome.fates.iter().all(|fate| self.allows(fate, outcome.terminated)) {
            self.exit("found");
        }
    }

    fn allows(&self, fate: &Fate, terminated: bool) -> bool {
        if fate.rejection.is_some() {
            return fate.runs == 0;
        }
        let may_be_stranded = self.job != Job::Rollback && !terminated;
        fate.runs == 1 || (fate.runs == 0 && may_be_stranded)
    }

    /// Not a panic, so that the tool's time has no unwinding and no report in it.
    fn exit(&self, verdict: &str) -> ! {
        let (seconds, runs) = (self.start.elapsed().as_secs_f64(), self.runs);
        let outcomes: Vec<String> = self.outcomes.iter().map(Outcome::to_string).collect();
        println!(
            r#"{{"verdict":"{verdict}","seconds":{seconds},"runs":{runs},"outcomes":{outcomes:?}}}"#
        );
        std::process::exit(0);
    }
}
