package pool

// A pool has settled when every worker is inside a task, asleep, or gone. Looking at the workers
// cannot tell you that: one that was just woken still looks asleep, and one that was just started
// cannot be seen at all. Sleeping "long enough" only makes the wrong answer rare.
//
// So the pool counts the workers in motion, by two rules, both under its lock:
//
//  1. Whoever starts or wakes a worker counts it, there and then. If the worker counted itself
//     when it got to run, the count would read 0 in between.
//  2. A worker uncounts itself as it comes to rest, after counting any worker that it started.
//
// Two things move a worker from outside the lock, and whoever causes them must wait for them.
// A task ends: call Task.Wait, then Settle. A keep-alive runs out: call AwaitRetirement.

func (p *Pool) startMoving() {
	p.moving++
}

func (p *Pool) stopMoving() {
	p.moving--
	if p.moving == 0 {
		p.atRest.Broadcast()
	}
}

// State says how far a pool is on the way to its end.
type State string

// The states, in order.
const (
	Running      State = "running"
	ShuttingDown State = "shutting_down"
	Terminated   State = "terminated"
)

// A Snapshot is a pool at one instant.
type Snapshot struct {
	State     State
	Threads   int
	Largest   int
	Completed int64   // Tasks that ended on a worker, whether or not they failed.
	Running   []*Task // In no order.
	Queued    []*Task // Head first.
}

// [settle]

// Settle waits until no worker is in motion, and returns the pool as it then is. It is meant for
// tests: a pool under steady load may never settle.
func (p *Pool) Settle() Snapshot {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.moving > 0 {
		p.atRest.Wait()
	}
	return p.snapshot()
}

// [/settle]

// AwaitRetirement waits until no idle worker may retire. As in Java, one that fell asleep at core
// has no timeout even if the pool then grows, so call SetKeepAlive first: that wakes them all.
func (p *Pool) AwaitRetirement() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.moving > 0 || (len(p.idle) > 0 && p.mayRetire()) {
		p.atRest.Wait()
	}
}

func (p *Pool) snapshot() Snapshot {
	now := Snapshot{State: Running, Threads: p.threads, Largest: p.largest, Completed: p.completed}
	if p.shutDown && p.threads == 0 {
		now.State = Terminated
	} else if p.shutDown {
		now.State = ShuttingDown
	}
	for task := range p.running {
		now.Running = append(now.Running, task)
	}
	now.Queued = append(now.Queued, p.queue...)
	return now
}
