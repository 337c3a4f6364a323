package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"poolbook/ports/go/pool"
)

// These have replies of their own. Any other error gets the outcome "error".
var (
	errUnsupported     = errors.New("unsupported")
	errIllegalArgument = errors.New("illegal_argument")
)

const longestBurst = 4

var policies = map[string]pool.Policy{"jdk": pool.JDK, "hardened": pool.Hardened}

var rejections = map[string]pool.Rejection{
	"abort":          pool.Abort,
	"caller_runs":    pool.CallerRuns,
	"discard":        pool.Discard,
	"discard_oldest": pool.DiscardOldest,
}

// A request keeps its fields undecoded, since a struct would take a missing number for 0.
type request map[string]json.RawMessage

func field[T any](r request, name string) (value T, err error) {
	var found *T
	if json.Unmarshal(r[name], &found) != nil || found == nil {
		return value, fmt.Errorf("'%s' is missing or of the wrong type", name)
	}
	return *found, nil
}

// tasks reads the task numbers of a burst.
func (r request) tasks() (numbers []int64, err error) {
	list, err := field[[]*int64](r, "tasks") // Pointers, or a null would be read as 0.
	if err != nil || len(list) < 1 || len(list) > longestBurst || contains(list, nil) {
		return nil, fmt.Errorf("'tasks' must be a list of 1 to %d integers", longestBurst)
	}
	for _, number := range list {
		numbers = append(numbers, *number)
	}
	return numbers, nil
}

// config reads the fields of a create.
func (r request) config() (config pool.Config, err error) {
	name, err := field[string](r, "pool")
	if err != nil {
		return config, err
	}
	policy, known := policies[name]
	if !known {
		return config, errUnsupported
	}
	numbers := map[string]int64{}
	for _, name := range []string{"core", "max", "queue", "keep_alive_ms"} {
		if numbers[name], err = field[int64](r, name); err != nil {
			return config, err
		}
	}
	reject, err := r.rejection()
	return pool.Config{
		Policy:    policy,
		Core:      javaInt(numbers["core"]),
		Max:       javaInt(numbers["max"]),
		Queue:     javaInt(numbers["queue"]),
		KeepAlive: keepAlive(numbers["keep_alive_ms"]),
		Reject:    reject,
	}, err
}

func (r request) rejection() (pool.Rejection, error) {
	if r["reject"] == nil {
		return pool.Abort, nil
	}
	name, err := field[string](r, "reject")
	if err != nil {
		return pool.Abort, err
	}
	reject, known := rejections[name]
	if !known {
		return pool.Abort, errIllegalArgument
	}
	return reject, nil
}

// javaInt turns a size that Java could not hold into one that the pool refuses.
func javaInt(size int64) int {
	if size < math.MinInt32 || size > math.MaxInt32 {
		return math.MinInt32
	}
	return int(size)
}

// In the protocol, time passes only in idle, but our clock is real. So a keep-alive above 0
// becomes one that never runs out. That also avoids an overflow: a Duration counts nanoseconds.
func keepAlive(milliseconds int64) time.Duration {
	if milliseconds > 0 {
		return math.MaxInt64
	}
	return time.Duration(milliseconds) // 0, or a negative one for the pool to refuse.
}
