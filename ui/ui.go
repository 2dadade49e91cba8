// Package ui is the program: its command line and its window.
package ui

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"plinth/ui/internal/cli"
	"plinth/ui/internal/desktop"
	"plinth/ui/internal/window"
)

// The window system and OpenGL want every call on the thread that the program began on.
func init() { runtime.LockOSThread() }

// Main runs the command line, and returns the exit code. It must be called from the main goroutine.
func Main(arguments []string) int {
	tuneMalloc()
	delayFirstCollection()
	desktop.JoinTerminal()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends the program at once
	return cli.Run(ctx, arguments, cli.Environment{Stdout: os.Stdout, Stderr: os.Stderr, OpenWindow: openWindow})
}

// openWindow also tells of a failure where someone who has double-clicked will see it.
func openWindow(ctx context.Context, launch cli.Launch) error {
	err := window.Run(ctx, launch)
	if err != nil {
		desktop.Alert("Plinth cannot start: " + err.Error())
	}
	return err
}
