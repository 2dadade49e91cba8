package vfs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"plinth/format/internal/fault"
)

type disk struct{}

func (disk) list(dir string) ([]Entry, error) {
	found, err := os.ReadDir(dir)
	entries := make([]Entry, 0, len(found))
	for _, f := range found {
		entry := Entry{Name: f.Name(), Folder: f.IsDir(), Link: f.Type()&fs.ModeSymlink != 0}
		if entry.Link {
			target, err := os.Stat(filepath.Join(dir, f.Name()))
			entry.Folder = err == nil && target.IsDir()
		}
		entries = append(entries, entry)
	}
	return entries, err
}

func (disk) stat(name string) (Entry, error) {
	info, err := os.Stat(name)
	if err != nil {
		return Entry{}, err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return Entry{}, fault.System(errors.New("it is not an ordinary file")) // reading a pipe or a device might never end
	}
	return Entry{Name: info.Name(), Folder: info.IsDir(), Size: info.Size()}, nil
}

func (disk) read(name string) ([]byte, error) { return os.ReadFile(name) }

func (d disk) section(name string) (*io.SectionReader, error) {
	entry, err := d.stat(name)
	return io.NewSectionReader(reopened(name), 0, entry.Size), err
}

func (disk) describe(name string) string { return filepath.FromSlash(name) }

func (disk) archiveDepth() int { return 0 }

// reopened is a file that is open only during each read, so that an artist can replace it meanwhile.
type reopened string

func (name reopened) ReadAt(buffer []byte, offset int64) (int, error) {
	file, err := os.Open(string(name))
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return file.ReadAt(buffer, offset)
}

type embedded struct{ files fs.FS }

func (e *embedded) list(dir string) ([]Entry, error) {
	found, err := fs.ReadDir(e.files, dir)
	entries := make([]Entry, len(found))
	for i, f := range found {
		entries[i] = Entry{Name: f.Name(), Folder: f.IsDir()}
	}
	return entries, err
}

func (e *embedded) stat(name string) (Entry, error) {
	info, err := fs.Stat(e.files, name)
	if err != nil {
		return Entry{}, err
	}
	return Entry{Name: info.Name(), Folder: info.IsDir(), Size: info.Size()}, nil
}

func (e *embedded) read(name string) ([]byte, error) { return fs.ReadFile(e.files, name) }

func (e *embedded) section(name string) (*io.SectionReader, error) { return sectionOf(e.read(name)) }

func (*embedded) describe(name string) string { return name }

func (*embedded) archiveDepth() int { return 0 }

func sectionOf(data []byte, err error) (*io.SectionReader, error) {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}
