/// @file
/// Lock rules that Clang checks with `-Wthread-safety`. Other compilers see nothing.
#pragma once

/// @def POOLBOOK_ANNOTATION
/// The attribute `x` under Clang, and nothing elsewhere.
#if defined(__clang__)
#define POOLBOOK_ANNOTATION(x) __attribute__((x))
#else
#define POOLBOOK_ANNOTATION(x)
#endif

/// This class is a lock.
#define POOLBOOK_CAPABILITY POOLBOOK_ANNOTATION(capability("mutex"))
/// This class holds a lock for as long as it lives.
#define POOLBOOK_SCOPED_CAPABILITY POOLBOOK_ANNOTATION(scoped_lockable)
/// This field may be touched only while holding the lock.
#define POOLBOOK_GUARDED_BY(lock) POOLBOOK_ANNOTATION(guarded_by(lock))
/// The caller of this function must hold the locks.
#define POOLBOOK_REQUIRES(...) POOLBOOK_ANNOTATION(requires_capability(__VA_ARGS__))
/// This function takes the locks.
#define POOLBOOK_ACQUIRE(...) POOLBOOK_ANNOTATION(acquire_capability(__VA_ARGS__))
/// This function gives the locks back.
#define POOLBOOK_RELEASE(...) POOLBOOK_ANNOTATION(release_capability(__VA_ARGS__))
/// This function implements a lock, so the rules above cannot be checked inside it.
#define POOLBOOK_IMPLEMENTS_LOCK POOLBOOK_ANNOTATION(no_thread_safety_analysis)
