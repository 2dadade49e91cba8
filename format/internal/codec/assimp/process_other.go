//go:build !noassimp && !unix

package assimp

import (
	"os"
	"time"
)

func ownExecutable() (string, error) { return os.Executable() }

func privateOutput() (*os.File, error) { return os.Stdout, nil }

// confine does nothing here: only the time is capped.
func confine(uint64) {}

func processorTime() time.Duration { return 0 }
