package pool

import (
	"errors"
	"time"
)

// A Policy chooses between queueing a task and starting a worker.
type Policy int

const (
	// JDK grows to Core, then fills the queue, and only then grows to Max.
	JDK Policy = iota
	// Hardened uses an idle worker, else grows to Max, and only then queues.
	Hardened
)

// A Rejection says what Submit does with a task that the pool refuses.
type Rejection int

const (
	// Abort returns an error. The others are for JDK only, and after shutdown they all discard.
	Abort Rejection = iota
	// CallerRuns runs the task inside Submit.
	CallerRuns
	// Discard drops the task.
	Discard
	// DiscardOldest drops the head of the queue to make room. With a Queue of 0 it aborts.
	DiscardOldest
)

// Unbounded is the capacity of a queue that never fills.
const Unbounded = -1

// Config holds a pool's settings. Only Max is required.
type Config struct {
	Policy      Policy
	Core        int           // Idle workers do not retire below this.
	Max         int           // No worker starts above this.
	Queue       int           // How many tasks may wait: 0 or more, or Unbounded.
	KeepAlive   time.Duration // How long a worker stays idle before it retires.
	CoreTimeout bool          // Lets workers retire below Core too.
	Reject      Rejection
}

func (c Config) check() error {
	switch {
	case c.Core < 0 || c.Max < 1 || c.Core > c.Max:
		return errors.New("pool: Max must be at least 1, and Core from 0 to Max")
	case c.Queue < Unbounded:
		return errors.New("pool: Queue must be 0 or more, or Unbounded")
	case c.KeepAlive < 0:
		return errors.New("pool: KeepAlive must not be negative")
	case c.KeepAlive == 0 && c.CoreTimeout:
		return errors.New("pool: CoreTimeout needs a KeepAlive above 0")
	case c.Reject < Abort || c.Reject > DiscardOldest:
		return errors.New("pool: Reject is not one of the four rejections")
	case c.Policy == Hardened && c.Reject != Abort:
		return errors.New("pool: Hardened rejects only with Abort")
	}
	return nil
}

// Config returns the current settings.
func (p *Pool) Config() Config {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.config
}

// SetCore changes Core. Raising it starts workers for queued tasks.
func (p *Pool) SetCore(size int) error {
	return p.change(func(c *Config) { c.Core = size })
}

// SetMax changes Max. Raising it starts workers for queued tasks, but only with Hardened.
func (p *Pool) SetMax(size int) error {
	return p.change(func(c *Config) { c.Max = size })
}

// SetKeepAlive changes KeepAlive, also for workers that are idle already.
func (p *Pool) SetKeepAlive(keepAlive time.Duration) error {
	return p.change(func(c *Config) { c.KeepAlive = keepAlive })
}

// SetCoreTimeout changes CoreTimeout.
func (p *Pool) SetCoreTimeout(allow bool) error {
	return p.change(func(c *Config) { c.CoreTimeout = allow })
}

// change takes the lock. It edits a copy, so that a refused value changes nothing.
func (p *Pool) change(edit func(*Config)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	changed := p.config
	edit(&changed)
	if err := changed.check(); err != nil {
		return err // jdk.illegal-argument
	}
	increase := changed.Core - p.config.Core
	p.config = changed
	p.wakeIdleWorkers()

	for ; increase > 0 && len(p.queue) > 0 && p.threads < changed.Core; increase-- {
		p.startSpareWorker() // jdk.core-raised
	}
	for changed.Policy == Hardened && len(p.queue) > 0 && p.threads < changed.Max {
		p.startSpareWorker() // hardened.max-raised
	}
	return nil
}

// Prestart starts workers up to Core, without waiting for tasks to call for them.
func (p *Pool) Prestart() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for missing := p.config.Core - p.threads; missing > 0; missing-- {
		p.startSpareWorker() // jdk.prestart
	}
}
