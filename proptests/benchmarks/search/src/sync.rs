//! What `poolbook::sync` gives the pool, made from the tool's own types.
//!
//! Each `step` is one line of our traces. Whatever is kept in a type of `std` is no step: the tool
//! does not see it, and pays nothing for it.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::{Arc, OnceLock};

use crate::tool::{self, step};

/// A sequentially consistent integer. `show` writes its value as our traces do.
pub struct Atomic {
    name: &'static str,
    show: fn(i32) -> String,
    cell: tool::AtomicI32,
}

impl Atomic {
    pub fn new(name: &'static str, value: i32, show: fn(i32) -> String) -> Self {
        Self { name, show, cell: tool::new_atomic(value) }
    }

    pub fn number(name: &'static str, value: i32) -> Self {
        Self::new(name, value, |value| value.to_string())
    }

    pub fn flag(name: &'static str) -> Self {
        Self::new(name, 0, |value| (value != 0).to_string())
    }

    /// A setting that never changes here, and so needs no help from `tool::new_atomic`.
    pub fn setting(name: &'static str, value: i32, show: fn(i32) -> String) -> Self {
        Self { name, show, cell: tool::AtomicI32::new(value) }
    }

    pub fn load(&self) -> i32 {
        step(|| self.cell.load(SeqCst), |&value| self.line("read", value))
    }

    pub fn store(&self, value: i32) {
        step(|| self.cell.store(value, SeqCst), |()| self.line("write", value));
    }

    pub fn swap(&self, value: i32) -> i32 {
        step(|| self.cell.swap(value, SeqCst), |_| self.line("update", value))
    }

    pub fn add_and_get(&self, delta: i32) -> i32 {
        step(|| self.cell.fetch_add(delta, SeqCst) + delta, |&sum| self.line("update", sum))
    }

    pub fn keep_bits(&self, mask: i32) {
        step(|| self.cell.fetch_and(mask, SeqCst), |old| self.line("update", old & mask));
    }

    pub fn compare_and_set(&self, expected: i32, desired: i32) -> bool {
        let line = |result: &Result<i32, i32>| match *result {
            Ok(_) => self.line("update", desired),
            Err(seen) => self.line("CAS fails:", seen),
        };
        step(|| self.cell.compare_exchange(expected, desired, SeqCst, SeqCst), line).is_ok()
    }

    fn line(&self, verb: &str, value: i32) -> String {
        format!("{verb} {} = {}", self.name, (self.show)(value))
    }
}

/// Not reentrant. Where ours is entered again, which is no step, the pool passes its guard on.
pub struct Lock<T> {
    name: &'static str,
    mutex: tool::Mutex<T>,
}

pub struct Guard<'a, T> {
    name: &'static str,
    held: Option<tool::MutexGuard<'a, T>>,
}

impl<T> Lock<T> {
    pub fn new(name: &'static str, data: T) -> Self {
        Self { name, mutex: tool::Mutex::new(data) }
    }

    pub fn lock(&self) -> Guard<'_, T> {
        let held = step(|| self.mutex.lock().unwrap(), |_| format!("lock {}", self.name));
        Guard { name: self.name, held: Some(held) }
    }
}

impl<T> Drop for Guard<'_, T> {
    fn drop(&mut self) {
        step(|| self.held = None, |()| format!("unlock {}", self.name));
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.held.as_ref().unwrap()
    }
}

impl<T> DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.held.as_mut().unwrap()
    }
}

pub struct Interrupted;

/// A worker's thread, with Java's interrupt flag and permit.
///
/// The tool's `unpark` is called only on a thread that is parked. Otherwise loom would lose the
/// permit at the thread's next lock, or wake a thread that is waiting for one.
pub struct Thread {
    number: usize,
    state: Atomic,
    interrupted: Atomic,
    parked: AtomicBool,
    permit: AtomicBool,
    native: OnceLock<tool::Thread>,
}

impl Thread {
    pub fn new(number: usize) -> Arc<Self> {
        Arc::new(Self {
            number,
            state: Atomic::setting("thread state", 0, |_| "new".into()),
            interrupted: Atomic::flag("interrupt flag"),
            parked: AtomicBool::new(false),
            permit: AtomicBool::new(false),
            native: OnceLock::new(),
        })
    }

    /// The pool asks only before it starts the thread.
    pub fn is_new(&self) -> bool {
        self.state.load() == 0
    }

    pub fn start(&self, body: impl FnOnce() + Send + 'static) {
        step(|| tool::spawn(|| self.name(), body), |()| format!("start {}", self.name()));
    }

    pub fn interrupt(&self) {
        self.interrupted.store(1);
        self.unpark();
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load() != 0
    }

    /// Clears the flag, and fails if it was set.
    pub fn check_interrupt(&self) -> Result<(), Interrupted> {
        if self.is_interrupted() && self.interrupted.swap(0) != 0 {
            return Err(Interrupted);
        }
        Ok(())
    }

    /// Only the thread itself calls this.
    pub fn park(&self) {
        if self.permit.swap(false, Relaxed) {
            return;
        }
        self.native.get_or_init(tool::current);
        self.parked.store(true, Relaxed);
        while self.parked.load(Relaxed) {
            tool::park();
        }
    }

    pub fn unpark(&self) {
        let wake = || {
            if self.parked.swap(false, Relaxed) {
                self.native.get().unwrap().unpark();
            } else {
                self.permit.store(true, Relaxed);
            }
        };
        step(wake, |()| format!("wake {}", self.name()));
    }

    fn name(&self) -> String {
        format!("worker-{}", self.number)
    }
}
