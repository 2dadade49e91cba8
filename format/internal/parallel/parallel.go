// Package parallel runs work on all cores. A panic in it is raised again in the caller, where it can be recovered.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// together runs that many copies of a function, and waits for them.
func together(copies int, work func()) {
	if copies <= 1 {
		work()
		return
	}
	var running sync.WaitGroup
	var first sync.Once
	var cause any
	for range copies {
		running.Go(func() {
			defer func() {
				if raised := recover(); raised != nil {
					first.Do(func() { cause = raised })
				}
			}()
			work()
		})
	}
	running.Wait()
	if cause != nil {
		panic(cause)
	}
}

// Each does the work for every index below count.
func Each(count int, work func(i int)) {
	var next atomic.Int64
	together(min(count, runtime.GOMAXPROCS(0)), func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	})
}

// Ranges is Each for items that take nanoseconds.
func Ranges(count int, work func(from, to int)) {
	const size = 1 << 16
	if count <= size {
		work(0, count)
		return
	}
	Each((count+size-1)/size, func(i int) { work(i*size, min(count, (i+1)*size)) })
}

// Stream passes blocks through three steps, and uses each T again for a later block. Fill takes them in turn, until it
// reports that there are no more. Work has several at once. Take gets them one at a time, in the order of filling.
func Stream[T any](fill func(*T) (bool, error), work func(*T), take func(*T) error) (err error) {
	const maxWorkers = 8 // more would only wait for take
	var filling sync.Mutex
	var stopped atomic.Bool
	latest := make(chan struct{}) // closed once the block that was filled last has been taken
	close(latest)
	together(min(runtime.GOMAXPROCS(0), maxWorkers), func() {
		defer stopped.Store(true)
		var block T
		pass := func() (more bool) {
			var before chan struct{}
			var failure error
			taken := make(chan struct{})
			defer close(taken)
			func() {
				filling.Lock()
				defer filling.Unlock()
				before, latest = latest, taken
				if !stopped.Load() {
					more, failure = fill(&block)
				}
			}()
			more = more && failure == nil
			if more {
				work(&block)
			}
			<-before
			if more && err == nil {
				failure = take(&block)
			}
			if err == nil {
				err = failure
			}
			return more && err == nil
		}
		for pass() {
		}
	})
	return err
}
