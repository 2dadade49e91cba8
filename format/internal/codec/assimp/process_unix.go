//go:build !noassimp && unix

package assimp

import (
	"os"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

func ownExecutable() (string, error) {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil // still this very program after an upgrade has replaced the file
	}
	return os.Executable()
}

// privateOutput takes standard output for the protocol, and sends what Assimp prints to standard error.
func privateOutput() (*os.File, error) {
	private, err := unix.Dup(unix.Stdout)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(private), "parent"), unix.Dup2(unix.Stderr, unix.Stdout)
}

// confine caps memory, and keeps a crash from leaving a core file. Where a cap cannot be set, a lower one holds.
func confine(memoryBytes uint64) {
	_ = unix.Setrlimit(unix.RLIMIT_DATA, &unix.Rlimit{Cur: memoryBytes, Max: memoryBytes})
	_ = unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{})
}

func processorTime() time.Duration {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // without it, the parent's clock still holds
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
