// Package ui is the program: its command line and its window.
package ui

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"plinth/ui/internal/cli"
	"plinth/ui/internal/window"
)

// The window system and OpenGL want every call on the thread that the program began on.
func init() { runtime.LockOSThread() }

// Main runs the command line, and returns the exit code. It must be called from the main goroutine.
func Main(arguments []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends the program at once
	return cli.Run(ctx, arguments, cli.Environment{Stdout: os.Stdout, Stderr: os.Stderr, OpenWindow: window.Run})
}
