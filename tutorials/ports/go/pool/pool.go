// Package pool runs tasks on a bounded set of goroutines, by the rules of Java's
// ThreadPoolExecutor or of poolbook's hardened pool.
//
// Java's pool avoids a common lock, and pays with a recheck after every step. Here one lock covers
// both looking and acting, so there is no recheck. Names such as jdk.queue in the comments are the
// rules of docs/rules.md.
package pool

import (
	"context"
	"errors"
	"sync"
)

// Submit refuses a task with one of these.
var (
	ErrShutDown  = errors.New("pool: shut down")
	ErrSaturated = errors.New("pool: every worker is busy and the queue is full")
)

// A Pool is safe for concurrent use. Make one with New, and end it with Shutdown or ShutdownNow.
type Pool struct {
	ctx        context.Context // Go has no interrupts, so tasks watch this instead.
	interrupt  context.CancelFunc
	terminated chan struct{}

	// mu guards the rest. A method with a lower-case name needs it held, unless it says otherwise.
	mu        sync.Mutex
	config    Config
	shutDown  bool
	queue     []*Task
	idle      []*worker // Those with no task. While there is one, the queue is empty.
	running   map[*Task]bool
	threads   int // The number of workers, under Java's name.
	largest   int
	completed int64
	moving    int        // See settle.go.
	atRest    *sync.Cond // Signalled whenever moving falls to 0.
}

// New makes a pool with no workers yet.
func New(config Config) (*Pool, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	p := &Pool{config: config, running: map[*Task]bool{}, terminated: make(chan struct{})}
	p.ctx, p.interrupt = context.WithCancel(context.Background())
	p.atRest = sync.NewCond(&p.mu)
	return p, nil
}

// Submit has the pool call run. If the pool will not, Config.Reject says what happens.
func (p *Pool) Submit(run Func) (*Task, error) {
	task := &Task{Func: run, done: make(chan struct{})}
	p.mu.Lock()
	err := p.place(task)
	reject := p.config.Reject
	p.mu.Unlock()

	switch {
	case err == nil:
	case reject == CallerRuns && err == ErrSaturated:
		task.runInCaller()
	case reject == Abort, reject == DiscardOldest && err == ErrSaturated:
		return nil, err
	default:
		task.end(ErrDropped) // jdk.discard
	}
	return task, nil
}

// place finds the task a worker or a queue slot, or says why there is none.
func (p *Pool) place(task *Task) error {
	if p.shutDown {
		return ErrShutDown // jdk.shut-down
	}
	if p.config.Policy == Hardened {
		return p.growFirst(task)
	}
	return p.queueFirst(task)
}

func (p *Pool) queueFirst(task *Task) error {
	switch {
	case p.threads < p.config.Core: // jdk.below-core
		p.startWorker(task)
	case len(p.idle) > 0: // jdk.hand-off, or jdk.queue with a worker that takes it at once
		p.promise(task)
	case p.queueHasRoom(): // jdk.queue
		p.enqueue(task)
		if p.threads == 0 { // jdk.no-worker
			p.startSpareWorker()
		}
	case p.threads < p.config.Max: // jdk.grow
		p.startWorker(task)
	case p.config.Reject == DiscardOldest && len(p.queue) > 0: // jdk.discard-oldest
		p.dequeue().end(ErrDropped)
		p.enqueue(task)
	default: // jdk.saturated
		return ErrSaturated
	}
	return nil
}

// [grow-first]

func (p *Pool) growFirst(task *Task) error {
	switch {
	case len(p.idle) > 0: // hardened.idle-worker
		p.promise(task)
	case p.threads < p.config.Max: // hardened.grow
		p.startWorker(task)
	case p.queueHasRoom(): // hardened.queue
		p.enqueue(task)
	default: // hardened.saturated
		return ErrSaturated
	}
	return nil
}

// promise gives the task to the worker that went idle last, so that the others can retire. It
// stops being idle now, not when it wakes, or else the next task would count on it too.
func (p *Pool) promise(task *Task) {
	w := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	w.promised = task
	p.wake(w)
}

// [/grow-first]

// Shutdown refuses new tasks, and lets the accepted ones finish. It does not wait for them.
func (p *Pool) Shutdown() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.beginShutdown()
}

// ShutdownNow also cancels the context of every task, and hands back those that were queued.
func (p *Pool) ShutdownNow() []*Task {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.beginShutdown()
	p.interrupt()
	return p.drainQueue() // jdk.hand-back
}

// Terminated is closed once the pool is shut down and its last worker has left.
func (p *Pool) Terminated() <-chan struct{} {
	return p.terminated
}

func (p *Pool) beginShutdown() {
	if !p.shutDown {
		p.shutDown = true
		p.wakeIdleWorkers()
		p.terminateIfDone()
	}
}

// The queue needs no test: the last worker never leaves a task behind.
func (p *Pool) terminateIfDone() {
	if p.shutDown && p.threads == 0 { // jdk.terminate
		close(p.terminated)
	}
}
