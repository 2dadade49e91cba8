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

// A File is a name, and the function that writes its content.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// Bytes returns a file whose content is at hand.
func Bytes(name string, data []byte) File {
	return File{name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}}
}

// Write makes or replaces a file with what the function writes. A replaced file keeps its permissions, and a link
// to it stays a link.
func Write(name string, write func(io.Writer) error) error { return WriteAll(File{name, write}) }

// WriteBytes is Write for data that is at hand.
func WriteBytes(name string, data []byte) error { return WriteAll(Bytes(name, data)) }

// WriteAll is Write for files that belong together. None takes its place until all are on the disk; then they do so
// in order.
func WriteAll(files ...File) error {
	targets, temporaries := make([]string, len(files)), make([]string, len(files))
	for i, file := range files {
		if target, err := filepath.EvalSymlinks(file.Name); err == nil {
			targets[i] = target
		} else {
			targets[i] = file.Name
		}
		temporaries[i] = filepath.Join(filepath.Dir(targets[i]), fmt.Sprintf(".plinth-%016x.tmp", rand.Uint64()))
		defer func() { _ = os.Remove(temporaries[i]) }() // gone already if all went well
		if err := stage(temporaries[i], targets[i], file.Write); err != nil {
			return failure(file.Name, err)
		}
	}
	for i, file := range files {
		if err := os.Rename(temporaries[i], targets[i]); err != nil {
			return failure(file.Name, err)
		}
	}
	return nil
}

func failure(name string, err error) error {
	// A system error would name the temporary file.
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkError.Err
	}
	return fmt.Errorf("%s cannot be written: %w", name, err)
}

func stage(temporary, target string, write func(io.Writer) error) error {
	old, statErr := os.Stat(target)
	if statErr == nil && !old.Mode().IsRegular() {
		return errors.New("it is not an ordinary file")
	}
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<16)
	err = write(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	if err == nil && statErr == nil {
		err = errors.Join(file.Chmod(old.Mode().Perm()), file.Sync()) // what it replaces is worth the wait
	}
	return errors.Join(err, file.Close())
}
