package main

import (
	"context"

	"poolbook/ports/go/pool"
)

// A job is a task of the protocol: it blocks until a request ends it.
type job struct {
	task        *pool.Task // Nil if it was rejected.
	mustFail    chan bool  // Unbuffered, so that a send proves the job was really running.
	ranInCaller bool
}

// [run]

func (j *job) run(ctx context.Context) error {
	if pool.RunByCaller(ctx) {
		j.ranInCaller = true
		return nil
	}
	select {
	case mustFail := <-j.mustFail:
		if mustFail {
			panic("told to fail")
		}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// [/run]
