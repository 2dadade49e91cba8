// Package parallel spreads work over all cores.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// For calls work with each index below count, and waits. A panic in any call is raised again in the caller.
func For(count int, work func(index int)) {
	var workers sync.WaitGroup
	var next atomic.Int64
	var failure atomic.Pointer[string]
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			defer func() {
				if reason := recover(); reason != nil {
					failure.Store(new(fmt.Sprintf("%v\n\n%s", reason, debug.Stack())))
				}
			}()
			for i := next.Add(1) - 1; i < int64(count); i = next.Add(1) - 1 {
				work(int(i))
			}
		})
	}
	workers.Wait()
	if reason := failure.Load(); reason != nil {
		panic(*reason)
	}
}

// Ranges is For over a range of indices for each core.
func Ranges(count int, work func(first, end int)) {
	cores := runtime.GOMAXPROCS(0)
	For(cores, func(core int) { work(count*core/cores, count*(core+1)/cores) })
}
