//! The part of `tool` that both programs on shuttle share. Its atomics are sequentially consistent.

pub use shuttle::sync::atomic::AtomicI32;
pub use shuttle::sync::{Mutex, MutexGuard};
pub use shuttle::thread::{Thread, current, park, yield_now};

pub fn new_atomic(value: i32) -> AtomicI32 {
    AtomicI32::new(value)
}
