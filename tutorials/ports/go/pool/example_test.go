package pool_test

import (
	"context"
	"fmt"
	"log"

	"poolbook/ports/go/pool"
)

// The JDK's pool fills its queue before it grows past core. The hardened pool grows first.
func Example() {
	for _, policy := range []pool.Policy{pool.JDK, pool.Hardened} {
		p, err := pool.New(pool.Config{Policy: policy, Core: 1, Max: 4, Queue: 10})
		if err != nil {
			log.Fatal(err)
		}
		gate := make(chan struct{})
		for i := 0; i < 3; i++ {
			if _, err := p.Submit(func(context.Context) error { <-gate; return nil }); err != nil {
				log.Fatal(err)
			}
		}
		now := p.Settle()
		fmt.Println(len(now.Running), "running,", len(now.Queued), "queued")

		close(gate)
		p.Shutdown()
		<-p.Terminated()
	}
	// Output:
	// 1 running, 2 queued
	// 3 running, 0 queued
}
