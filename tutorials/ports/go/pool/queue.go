package pool

// The queue is a slice, not a channel: a channel cannot be unbounded, be listed, or give up a
// task from its middle.

// Remove takes a task out of the queue, and reports whether it was there.
func (p *Pool) Remove(task *Task) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	queued := remove(&p.queue, task)
	if queued {
		task.end(ErrDropped) // jdk.remove
	}
	return queued
}

func (p *Pool) queueHasRoom() bool {
	return p.config.Queue == Unbounded || len(p.queue) < p.config.Queue
}

func (p *Pool) enqueue(task *Task) {
	p.queue = append(p.queue, task)
}

func (p *Pool) dequeue() *Task {
	head := p.queue[0]
	p.queue[0] = nil // Or the slice's array would keep the task from being collected.
	p.queue = p.queue[1:]
	return head
}

func (p *Pool) drainQueue() []*Task {
	tasks := p.queue
	p.queue = nil
	for _, task := range tasks {
		task.end(ErrDropped)
	}
	return tasks
}

// remove takes item out of list, keeping the order, and reports whether it was there.
func remove[T comparable](list *[]T, item T) bool {
	for i, each := range *list {
		if each == item {
			*list = append((*list)[:i], (*list)[i+1:]...)
			return true
		}
	}
	return false
}
