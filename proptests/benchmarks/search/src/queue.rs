//! `jdk::LinkedBlockingQueue` with no capacity, so that no putter ever waits.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::sync::{Atomic, Guard, Interrupted, Lock, Thread};

const CAPACITY: i32 = i32::MAX;

/// A task is its index in the scenario.
pub type Task = usize;

/// The threads that wait on `notEmpty`, oldest first. A signal takes its thread out.
type Takers = VecDeque<Arc<Thread>>;

pub struct Queue {
    tasks: Mutex<VecDeque<Task>>,
    count: Atomic,
    put_lock: Lock<()>,
    take_lock: Lock<Takers>,
}

impl Queue {
    pub fn new() -> Self {
        Self {
            tasks: Mutex::default(),
            count: Atomic::number("queue size", 0),
            put_lock: Lock::new("putLock", ()),
            take_lock: Lock::new("takeLock", Takers::new()),
        }
    }

    pub fn size(&self) -> i32 {
        self.count.load()
    }

    pub fn is_empty(&self) -> bool {
        self.size() == 0
    }

    pub fn offer(&self, task: Task) -> bool {
        if self.size() == CAPACITY {
            return false;
        }
        let guard = self.put_lock.lock();
        if self.size() == CAPACITY {
            return false;
        }
        self.tasks.lock().unwrap().push_back(task);
        let new_count = self.count.add_and_get(1);
        drop(guard);
        if new_count == 1 {
            signal(&mut self.take_lock.lock());
        }
        true
    }

    pub fn take(&self, me: &Arc<Thread>) -> Result<Task, Interrupted> {
        me.check_interrupt()?;
        let mut takers = self.take_lock.lock();
        while self.is_empty() {
            takers = self.await_not_empty(takers, me)?;
        }
        let task = self.tasks.lock().unwrap().pop_front().unwrap();
        if self.count.add_and_get(-1) > 0 {
            signal(&mut takers);
        }
        Ok(task)
    }

    pub fn remove(&self, task: Task) -> bool {
        let _put_guard = self.put_lock.lock();
        let _take_guard = self.take_lock.lock();
        let count = self.size() as usize;
        let place = self.tasks.lock().unwrap().iter().take(count).position(|&each| each == task);
        if let Some(place) = place {
            self.tasks.lock().unwrap().remove(place);
            self.count.add_and_get(-1);
        }
        place.is_some()
    }

    /// `sync::Condition::await`.
    fn await_not_empty<'a>(
        &'a self,
        mut takers: Guard<'a, Takers>,
        me: &Arc<Thread>,
    ) -> Result<Guard<'a, Takers>, Interrupted> {
        takers.push_back(me.clone());
        while let Some(place) = takers.iter().position(|taker| Arc::ptr_eq(taker, me)) {
            if me.is_interrupted() {
                takers.remove(place);
                me.check_interrupt()?;
            } else {
                drop(takers);
                me.park();
                takers = self.take_lock.lock();
            }
        }
        Ok(takers)
    }
}

fn signal(takers: &mut Takers) {
    if let Some(taker) = takers.pop_front() {
        taker.unpark();
    }
}
