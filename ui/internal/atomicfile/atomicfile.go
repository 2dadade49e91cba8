// Package atomicfile writes files so that a reader, or a crash, never meets half of one.
package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Write makes or replaces a file with what the function writes. A replaced file keeps its permissions, and a link
// to it stays a link.
func Write(name string, write func(io.Writer) error) error {
	if err := replace(name, write); err != nil {
		// A system error would name the temporary file.
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
			err = linkError.Err
		}
		return fmt.Errorf("%s cannot be written: %w", name, err)
	}
	return nil
}

// WriteBytes is Write for data that is at hand.
func WriteBytes(name string, data []byte) error {
	return Write(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func replace(name string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	old, statErr := os.Stat(name)
	if statErr == nil && !old.Mode().IsRegular() {
		return errors.New("it is not an ordinary file")
	}
	temporary := filepath.Join(filepath.Dir(name), fmt.Sprintf(".plinth-%016x.tmp", rand.Uint64()))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temporary) }() // gone already if all went well
	buffered := bufio.NewWriterSize(file, 1<<16)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil && statErr == nil {
		err = errors.Join(file.Chmod(old.Mode().Perm()), file.Sync()) // what it replaces is worth the wait
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, name)
}
