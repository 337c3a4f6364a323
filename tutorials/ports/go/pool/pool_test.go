package pool_test

// `poolbook conform` checks the rules. These tests check what the protocol cannot see.

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"poolbook/ports/go/pool"
)

func newPool(t *testing.T, config pool.Config) *pool.Pool {
	t.Helper()
	p, err := pool.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		p.ShutdownNow()
		<-p.Terminated()
	})
	return p
}

func submit(t *testing.T, p *pool.Pool, run pool.Func) *pool.Task {
	t.Helper()
	task, err := p.Submit(run)
	if err != nil {
		t.Fatal(err)
	}
	return task
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func untilCancelled(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestWaitGivesThePanicOrTheError(t *testing.T) {
	p := newPool(t, pool.Config{Max: 1, Queue: pool.Unbounded})
	panics := submit(t, p, func(context.Context) error { panic("oops") })
	fails := submit(t, p, func(context.Context) error { return io.EOF })
	wantError(t, panics.Wait(), pool.ErrPanicked)
	wantError(t, fails.Wait(), io.EOF)
}

func TestSubmitSaysWhyItRefuses(t *testing.T) {
	p := newPool(t, pool.Config{Max: 1})
	submit(t, p, untilCancelled)
	_, err := p.Submit(untilCancelled)
	wantError(t, err, pool.ErrSaturated)
	p.Shutdown()
	_, err = p.Submit(untilCancelled)
	wantError(t, err, pool.ErrShutDown)
}

func TestNobodyWaitsForeverForADroppedTask(t *testing.T) {
	p := newPool(t, pool.Config{Max: 1, Queue: 1, Reject: pool.DiscardOldest})
	running := submit(t, p, untilCancelled)
	pushedOut := submit(t, p, untilCancelled)
	removed := submit(t, p, untilCancelled)
	p.Remove(removed)
	handedBack := submit(t, p, untilCancelled)
	p.ShutdownNow()
	late := submit(t, p, untilCancelled)

	wantError(t, running.Wait(), context.Canceled)
	for _, task := range []*pool.Task{pushedOut, removed, handedBack, late} {
		wantError(t, task.Wait(), pool.ErrDropped)
	}
}

// The keep-alive is so short that workers retire while tasks arrive: the race that strands a
// task in Tomcat's pool.
func TestEveryTaskRunsOnceWithManySubmitters(t *testing.T) {
	const submitters, each = 4, 500
	for _, policy := range []pool.Policy{pool.JDK, pool.Hardened} {
		p := newPool(t, pool.Config{
			Policy: policy, Max: 3, Queue: pool.Unbounded, KeepAlive: 5 * time.Microsecond,
		})
		var runs atomic.Int64
		count := func(context.Context) error { runs.Add(1); return nil }
		var group sync.WaitGroup
		for i := 0; i < submitters; i++ {
			group.Add(1)
			go func() {
				defer group.Done()
				submitAndWait(t, p, count, each)
			}()
		}
		group.Wait()
		if runs.Load() != submitters*each {
			t.Errorf("policy %d: %d runs, want %d", policy, runs.Load(), submitters*each)
		}
	}
}

func submitAndWait(t *testing.T, p *pool.Pool, run pool.Func, times int) {
	for i := 0; i < times; i++ {
		task, err := p.Submit(run)
		if err == nil {
			err = task.Wait()
		}
		wantError(t, err, nil)
	}
}
