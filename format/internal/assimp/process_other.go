//go:build !noassimp && !unix

package assimp

import "os"

func ownExecutable() (string, error) { return os.Executable() }

func privateOutput() (*os.File, error) { return os.Stdout, nil }

// confine does nothing here: only the time is capped.
func confine(uint64) {}
