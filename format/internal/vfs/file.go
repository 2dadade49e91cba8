package vfs

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"plinth/format/internal/alloc"
	"plinth/format/internal/fault"
	"plinth/format/internal/limit"
	"plinth/format/internal/parallel"
)

// A File can be read in pieces, from several goroutines. One on disk is not held in memory.
type File struct {
	*io.SectionReader
	onDisk *os.File
	data   []byte // of any other
}

// InMemory returns a file with that content.
func InMemory(data []byte) *File {
	return &File{SectionReader: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), data: data}
}

// Open returns a file that is within the limits. Its errors leave the naming of the file to the caller.
func (p Path) Open() (*File, error) { return p.open(false) }

func (p Path) open(isImage bool) (*File, error) {
	if edit, edited := p.store.edits[p.String()]; edited {
		return InMemory(edit.Data), nil
	}
	p.recordRead(isImage)
	entry, err := p.Stat()
	if err != nil {
		return nil, err
	}
	if entry.Folder {
		return nil, fault.System(errors.New("it is a folder"))
	}
	if err := cmp.Or(p.checkSeal(), limit.Check(entry.Size, p.store.limits.FileBytes, "bytes in one file")); err != nil {
		return nil, err
	}
	if a, inArchive := p.tree.(*archive); inArchive && isImage {
		a.allowForImage(p.name, entry.Size)
	} else if inArchive {
		if err := a.checkGrowth(entry.Size); err != nil {
			return nil, err
		}
	}
	if p.OnDisk() {
		file, err := os.Open(p.name)
		return &File{SectionReader: io.NewSectionReader(file, 0, entry.Size), onDisk: file}, withoutPath(err)
	}
	data, err := p.tree.read(p.name)
	return InMemory(data), withoutPath(err)
}

// Close lets the file go.
func (f *File) Close() {
	if f.onDisk != nil {
		_ = f.onDisk.Close() // it was only read
	}
}

// Fill reads exactly that many bytes from an offset.
func (f *File) Fill(buffer []byte, offset int64) error {
	count, err := f.ReadAt(buffer, offset)
	if count == len(buffer) {
		return nil
	}
	if errors.Is(err, io.EOF) {
		return fault.System(errors.New("it was cut off while it was read"))
	}
	return withoutPath(err)
}

// All returns the whole file. Advance hears how much is done, from 0 to 1, and may stop the reading.
func (f *File) All(advance func(done float64) error) ([]byte, error) {
	const pieceSize = 4 << 20
	if f.onDisk == nil {
		return f.data, nil
	}
	data := alloc.Make[byte](int(f.Size()))
	pieces := (len(data) + pieceSize - 1) / pieceSize
	var failure error
	var first sync.Once
	var failed atomic.Bool
	parallel.Each(pieces, func(i int) {
		if failed.Load() {
			return
		}
		err := advance(float64(i) / float64(pieces))
		if err == nil {
			err = f.Fill(data[i*pieceSize:min(len(data), (i+1)*pieceSize)], int64(i)*pieceSize)
		}
		if err != nil {
			first.Do(func() { failure = err })
			failed.Store(true)
		}
	})
	return data, failure
}

// Read returns all of a file. Its errors leave the naming of the file to the caller.
func (p Path) Read() ([]byte, error) { return readAll(p.open(false)) }

// ReadImage is Read for the one kind of file that may well pack to a thousandth of its size.
func (p Path) ReadImage() ([]byte, error) { return readAll(p.open(true)) }

func readAll(file *File, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.All(func(float64) error { return nil })
}
