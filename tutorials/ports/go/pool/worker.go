package pool

import "time"

// A worker is one goroutine. The pool's lock guards its fields.
type worker struct {
	promised *Task
	asleep   bool
	alarm    chan struct{} // Has room for one signal, so that waking a worker never blocks.
}

// startWorker adds a worker, which is idle if it has no first task.
func (p *Pool) startWorker(first *Task) {
	w := &worker{promised: first, alarm: make(chan struct{}, 1)}
	if first == nil {
		p.idle = append(p.idle, w)
	}
	p.threads++
	if p.threads > p.largest {
		p.largest = p.threads
	}
	p.startMoving()
	go p.work(w)
}

// startSpareWorker adds a worker that no new task called for. It is given the head of the queue
// here and now, so that no later task can overtake that one by finding the worker idle.
func (p *Pool) startSpareWorker() {
	if len(p.queue) > 0 {
		p.startWorker(p.dequeue())
	} else if !p.shutDown {
		p.startWorker(nil)
	}
}

// work is a worker's whole life. It takes the lock, and lets go only to run a task or to sleep.
func (p *Pool) work(w *worker) {
	p.mu.Lock()
	killed := false
	for !killed {
		task := p.nextTask(w)
		if task == nil {
			break
		}
		panicked := p.run(task)
		killed = panicked && p.config.Policy == JDK // hardened.survive-failure
	}
	p.threads--
	if killed && p.threads < p.config.Max { // jdk.replace-failed
		p.startSpareWorker()
	}
	p.terminateIfDone()
	p.stopMoving()
	p.mu.Unlock()
}

// [next-task]

// nextTask waits for a task. It returns nil when the worker is to leave.
func (p *Pool) nextTask(w *worker) *Task {
	defer remove(&p.idle, w)
	idleSince := time.Now()
	for {
		timeLeft := p.config.KeepAlive - time.Since(idleSince)
		switch {
		case w.promised != nil: // First, so that a promise made at the last moment is kept.
			task := w.promised
			w.promised = nil
			return task
		case p.shutDown && len(p.queue) == 0: // jdk.exit-on-shutdown
			return nil
		case p.threads > p.config.Max: // jdk.retire-above-max
			return nil
		case len(p.queue) > 0: // jdk.next-task
			return p.dequeue()
		case p.mayRetire() && timeLeft <= 0: // jdk.keep-alive
			return nil
		default: // jdk.wait
			p.sleep(w, timeLeft)
		}
	}
}

// [/next-task]

func (p *Pool) mayRetire() bool {
	return p.config.CoreTimeout || p.threads > p.config.Core
}

func (p *Pool) run(task *Task) (panicked bool) {
	p.running[task] = true
	p.stopMoving()
	p.mu.Unlock()

	err := task.call(p.ctx)

	p.mu.Lock()
	p.startMoving()
	delete(p.running, task)
	p.completed++
	task.end(err) // Under the lock, so that whoever sees it finds this worker in motion.
	return task.panicked
}

// sleep returns when the worker is woken or, if it may retire, when the time is up.
func (p *Pool) sleep(w *worker, timeLeft time.Duration) {
	var timeout <-chan time.Time // A nil channel is never ready.
	if p.mayRetire() {
		timer := time.NewTimer(timeLeft)
		defer timer.Stop()
		timeout = timer.C
	}
	remove(&p.idle, w) // It is there already unless it has just ended a task.
	p.idle = append(p.idle, w)
	w.asleep = true
	p.stopMoving()
	p.mu.Unlock()

	select {
	case <-w.alarm:
		p.mu.Lock()
	case <-timeout:
		p.mu.Lock()
		p.wake(w) // Another may have just done so. Either way there is now exactly one signal.
		<-w.alarm
	}
}

// [wake]

func (p *Pool) wake(w *worker) {
	if w.asleep {
		w.asleep = false
		p.startMoving()
		w.alarm <- struct{}{}
	}
}

// [/wake]

// wakeIdleWorkers has each look again at the state and the settings.
func (p *Pool) wakeIdleWorkers() {
	for _, w := range p.idle {
		p.wake(w)
	}
}
