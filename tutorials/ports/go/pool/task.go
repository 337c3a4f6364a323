package pool

import (
	"context"
	"errors"
	"fmt"
)

// Task.Wait gives these for a task that did not return.
var (
	ErrDropped  = errors.New("pool: task was discarded, removed or handed back")
	ErrPanicked = errors.New("pool: task panicked")
)

// A Func is the work of a task. It should return soon after ctx is cancelled, and must not call
// runtime.Goexit. A panic plays the part of Java's uncaught exception; an error is just a result.
type Func func(ctx context.Context) error

// A Task is one submission of a Func. Go cannot compare functions, so this is what Remove takes.
type Task struct {
	Func Func
	done chan struct{}
	err  error

	panicked bool // Not to be read from err: a task may return another's ErrPanicked.
}

// Wait blocks until the task has ended or been dropped, and returns its error.
func (t *Task) Wait() error {
	<-t.done
	return t.err
}

func (t *Task) end(err error) {
	t.err = err
	close(t.done)
}

// An uncaught exception ends one Java thread, but a panic would end the whole program.
func (t *Task) call(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			t.panicked = true
			err = fmt.Errorf("%w: %v", ErrPanicked, cause)
		}
	}()
	return t.Func(ctx)
}

type callerKey struct{}

// The task is not the pool's, so ShutdownNow does not cancel it.
func (t *Task) runInCaller() {
	t.end(t.call(context.WithValue(context.Background(), callerKey{}, true))) // jdk.caller-runs
}

// RunByCaller tells a task, from its context, whether CallerRuns has it running inside Submit.
func RunByCaller(ctx context.Context) bool {
	return ctx.Value(callerKey{}) != nil
}
