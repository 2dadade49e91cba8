package library

import (
	"context"
	"runtime"
	"runtime/metrics"
)

// largeHeap is the size from which what an earlier load has left is worth a collection.
const largeHeap = 128 << 20

// A Turn lets one model be read at a time. However fast loads are asked for, memory then holds those on view and one
// more. Any goroutine may use it.
type Turn chan struct{}

// NewTurn returns one that is free.
func NewTurn() Turn { return make(Turn, 1) }

// Take waits for the turn, and reports whether it came before the context ended.
func (t Turn) Take(ctx context.Context) bool {
	if ctx.Err() != nil {
		return false
	}
	select {
	case t <- struct{}{}:
	case <-ctx.Done():
		return false
	}
	// Left to itself, the collector lets garbage grow as large as all that is live.
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	if heap[0].Value.Uint64() > largeHeap {
		runtime.GC()
	}
	return true
}

// Release follows a Take, once the model is on view or has been let go.
func (t Turn) Release() { <-t }
