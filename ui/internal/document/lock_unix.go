//go:build unix

package document

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// createLock makes a file that is locked until it is closed, or the process ends in any way.
func createLock(name string) (*os.File, error) {
	file, err := os.Create(name)
	if err == nil {
		_ = unix.Flock(int(file.Fd()), unix.LOCK_EX) // where a file system has no locks, a copy is still worth having
	}
	return file, err
}

// removeStaleLock reports whether no process holds the lock.
func removeStaleLock(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer func() { _ = file.Close() }() // it was only read
	if errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB), unix.EWOULDBLOCK) {
		return false
	}
	_ = os.Remove(name) // one that stays is found stale again
	return true
}
