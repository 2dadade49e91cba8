package document

import (
	"errors"
	"io/fs"
	"os"
)

// createLock makes a file that is locked until it is closed, or the process ends in any way: Windows removes no file
// that is open.
func createLock(name string) (*os.File, error) { return os.Create(name) }

// removeStaleLock reports whether no process holds the lock.
func removeStaleLock(name string) bool {
	err := os.Remove(name)
	return err == nil || errors.Is(err, fs.ErrNotExist)
}
