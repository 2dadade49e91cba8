// Package task runs work on background goroutines, and hands its results to the one goroutine that owns the state:
//
//	tasks := task.NewGroup(task.Config{})
//	defer tasks.Close()
//	tasks.Go(func() {
//		result := compute(tasks.Context())
//		tasks.Post(func() { state.result = result })
//	})
//	tasks.Poll() // once a frame
package task

import (
	"context"
	"sync"
)

// Config holds a group's callbacks. Any goroutine may call them, and each may be nil.
type Config struct {
	// Wake tells that Poll has something to do.
	Wake func()
	// BeforeCrash is called when a task has panicked, before that ends the program.
	BeforeCrash func()
}

// A Group is some background goroutines, and the queue of the callbacks that they have posted.
type Group struct {
	config  Config
	context context.Context
	cancel  context.CancelFunc
	posted  chan func()
	running sync.WaitGroup
}

// NewGroup returns a group with no tasks.
func NewGroup(config Config) *Group {
	g := &Group{config: config, posted: make(chan func(), 16)}
	g.context, g.cancel = context.WithCancel(context.Background())
	return g
}

// Context is cancelled by Close.
func (g *Group) Context() context.Context { return g.context }

// Go starts a task.
func (g *Group) Go(work func()) {
	g.running.Go(func() {
		returned := false
		defer func() {
			if !returned && g.config.BeforeCrash != nil {
				g.config.BeforeCrash()
			}
		}()
		work()
		returned = true
	})
}

// Post queues a callback for the owning goroutine.
func (g *Group) Post(callback func()) {
	select {
	case g.posted <- callback:
		if g.config.Wake != nil {
			g.config.Wake()
		}
	case <-g.context.Done():
	}
}

// Poll runs the queued callbacks, and reports whether there were any. Those that are posted meanwhile wait for the next.
func (g *Group) Poll() bool {
	happened := len(g.posted) > 0
	for left := len(g.posted); left > 0 && len(g.posted) > 0; left-- {
		callback := <-g.posted
		callback()
	}
	return happened
}

// RunUntil runs callbacks as they come, until a condition holds.
func (g *Group) RunUntil(ctx context.Context, done func() bool) error {
	for !done() {
		select {
		case callback := <-g.posted:
			callback()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Close cancels the tasks, and waits for them to end.
func (g *Group) Close() {
	g.cancel()
	g.running.Wait()
}
