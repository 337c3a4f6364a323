package main

import (
	"errors"
	"fmt"
	"sort"
	"time"

	"poolbook/ports/go/pool"
)

// Core may be 2^31-1, and that many goroutines would not fit in memory.
const mostToStart = 4000

// A driver does to one pool what the requests say. Only the main goroutine uses it.
type driver struct {
	pool    *pool.Pool
	jobs    map[int64]*job
	numbers map[*pool.Task]int64
}

func newDriver(p *pool.Pool) *driver {
	return &driver{pool: p, jobs: map[int64]*job{}, numbers: map[*pool.Task]int64{}}
}

// describe lets the pool settle, and adds the fields that every reply has.
func (d *driver) describe(answer reply) reply {
	now := d.pool.Settle()
	running := d.numbersOf(now.Running)
	sort.Slice(running, func(i, j int) bool { return running[i] < running[j] })
	answer["state"] = now.State
	answer["threads"] = now.Threads
	answer["running"] = running
	answer["queued"] = d.numbersOf(now.Queued)
	answer["completed"] = now.Completed
	answer["largest"] = now.Largest
	return answer
}

// [submit]

func (d *driver) submit(number int64) (reply, error) {
	if err := d.checkUnused(number); err != nil {
		return nil, err
	}
	before := d.pool.Settle()
	j := d.send(number)
	after := d.pool.Settle()
	switch {
	case j.task == nil:
		return outcome("rejected"), nil
	case j.ranInCaller:
		return outcome("caller_runs"), nil
	case contains(after.Queued, j.task):
		return outcome("queued"), nil
	case !contains(after.Running, j.task):
		return outcome("discarded"), nil
	case after.Threads > before.Threads:
		return outcome("new_thread"), nil
	default:
		return outcome("idle_thread"), nil
	}
}

// [/submit]

func (d *driver) burst(r request) (reply, error) {
	numbers, err := r.tasks()
	if err != nil {
		return nil, err
	}
	if err := d.checkUnused(numbers...); err != nil {
		return nil, err
	}
	rejected := []int64{}
	for _, number := range numbers {
		if d.send(number).task == nil {
			rejected = append(rejected, number)
		}
	}
	return reply{"outcome": "ok", "rejected": rejected}, nil
}

func (d *driver) checkUnused(numbers ...int64) error {
	for i, number := range numbers {
		if d.jobs[number] != nil || contains(numbers[:i], number) {
			return fmt.Errorf("task %d is already used", number)
		}
	}
	return nil
}

// send submits a job, and does not wait for the pool to settle.
func (d *driver) send(number int64) *job {
	j := &job{mustFail: make(chan bool)}
	d.jobs[number] = j
	if task, err := d.pool.Submit(j.run); err == nil {
		j.task = task
		d.numbers[task] = number
	}
	return j
}

func (d *driver) finish(number int64) (reply, error) { return d.end(number, false) }
func (d *driver) fail(number int64) (reply, error)   { return d.end(number, true) }

func (d *driver) end(number int64, mustFail bool) (reply, error) {
	j := d.jobs[number]
	if j == nil || !contains(d.pool.Settle().Running, j.task) {
		return nil, fmt.Errorf("task %d is not running", number)
	}
	j.mustFail <- mustFail
	_ = j.task.Wait() // Until the pool learns that the task has ended, it looks settled.
	return outcome("ok"), nil
}

func (d *driver) remove(number int64) (reply, error) {
	j := d.jobs[number]
	if j == nil {
		return nil, fmt.Errorf("task %d was never submitted", number)
	}
	if !d.pool.Remove(j.task) {
		return outcome("not_queued"), nil
	}
	return outcome("ok"), nil
}

func (d *driver) setCore(size int64) (reply, error) {
	return verdict(d.pool.SetCore(javaInt(size))), nil
}

func (d *driver) setMax(size int64) (reply, error) {
	return verdict(d.pool.SetMax(javaInt(size))), nil
}

func (d *driver) setCoreTimeout(allow bool) (reply, error) {
	return verdict(d.pool.SetCoreTimeout(allow)), nil
}

func verdict(refusal error) reply {
	if refusal != nil {
		return outcome("illegal_argument")
	}
	return outcome("ok")
}

// Any short keep-alive would do: we wait for the workers to leave, not for the time to pass.
func (d *driver) idle() (reply, error) {
	usual := d.pool.Config().KeepAlive
	if err := d.pool.SetKeepAlive(time.Microsecond); err != nil {
		return nil, err
	}
	d.pool.AwaitRetirement()
	return outcome("ok"), d.pool.SetKeepAlive(usual)
}

func (d *driver) prestart() (reply, error) {
	if d.pool.Config().Core > mostToStart {
		return nil, errors.New("core is too large to prestart")
	}
	d.pool.Prestart()
	return outcome("ok"), nil
}

func (d *driver) shutdown() (reply, error) {
	d.pool.Shutdown()
	return outcome("ok"), nil
}

func (d *driver) shutdownNow() (reply, error) {
	interrupted := d.pool.Settle().Running
	returned := d.pool.ShutdownNow()
	for _, task := range interrupted {
		_ = task.Wait() // As in end.
	}
	return reply{"outcome": "ok", "returned": d.numbersOf(returned)}, nil
}

func (d *driver) numbersOf(tasks []*pool.Task) []int64 {
	numbers := []int64{} // A nil slice would be sent as null.
	for _, task := range tasks {
		numbers = append(numbers, d.numbers[task])
	}
	return numbers
}

func contains[T comparable](list []T, item T) bool {
	for _, each := range list {
		if each == item {
			return true
		}
	}
	return false
}
