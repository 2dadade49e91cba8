package vfs

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// An Edit is the new content of a file, which may not exist yet.
type Edit struct {
	File Path
	Data []byte
}

// Fresh returns the same path in a new store, which sees the files as they are now.
func (p Path) Fresh() (Path, error) { return p.in(NewStore(p.store.limits)) }

func (p Path) in(store *Store) (Path, error) {
	if a, inArchive := p.tree.(*archive); inArchive {
		file, err := a.file.in(store)
		if err == nil {
			file, err = file.Enter()
		}
		if err != nil {
			return Path{}, err
		}
		p.tree = file.tree
	}
	p.store = store
	return p, nil
}

// Override makes Read return other data from now on. Only one goroutine may use the store afterwards.
func (p Path) Override(data []byte) {
	if p.store.edits == nil {
		p.store.edits = map[string]Edit{}
	}
	p.store.edits[p.String()] = Edit{p, data}
}

// Edits returns the overrides of the path's store, by name.
func (p Path) Edits() (edits []Edit) {
	for _, name := range slices.Sorted(maps.Keys(p.store.edits)) {
		edits = append(edits, p.store.edits[name])
	}
	return edits
}

// OnDisk reports whether the path is that of an ordinary file or folder, which String names.
func (p Path) OnDisk() bool {
	_, onDisk := p.tree.(disk)
	return onDisk
}

// Container returns the outermost archive around a path that is not on disk. For an embedded one it is the folder
// itself.
func (p Path) Container() Path {
	for {
		a, inArchive := p.tree.(*archive)
		if !inArchive {
			return p
		}
		p = (Path{store: p.store, tree: a, name: "."})
		if a.depth == 1 {
			return p
		}
		p = a.file
	}
}

// Repack writes a container as a ZIP archive, with the store's overrides in it.
func (p Path) Repack(w io.Writer) error {
	out := zip.NewWriter(w)
	left := maps.Clone(p.store.edits)
	var err error
	switch tree := p.tree.(type) {
	case *archive:
		err = p.repackArchive(tree, out, left)
	case *embedded:
		err = p.repackEmbedded(tree, out, left)
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		if edit := left[name]; err == nil && edit.File.tree == p.tree {
			err = addFile(out, strings.TrimPrefix(edit.File.name, p.name+"/"), edit.Data)
		}
	}
	return errors.Join(err, out.Close())
}

func addFile(out *zip.Writer, name string, data []byte) error {
	w, err := out.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// repackArchive copies what has not changed as it is, without unpacking it.
func (p Path) repackArchive(a *archive, out *zip.Writer, left map[string]Edit) error {
	names := map[*zip.File]string{}
	for name, file := range a.files {
		names[file] = name
	}
	for _, file := range a.reader.File {
		inner := p.Child(names[file])
		edit, edited := left[inner.String()]
		delete(left, inner.String())
		holdsEdit := func(name string) bool { return strings.HasPrefix(name, inner.String()+string(filepath.Separator)) }
		var err error
		switch {
		case edited:
			err = addFile(out, file.Name, edit.Data)
		case names[file] != "" && slices.ContainsFunc(slices.Collect(maps.Keys(left)), holdsEdit):
			var nested bytes.Buffer
			inner, err = inner.Enter()
			if err == nil {
				err = inner.Repack(&nested)
			}
			if err == nil {
				err = addFile(out, file.Name, nested.Bytes())
			}
		default:
			err = out.Copy(file)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path.Join(a.name, file.Name), err)
		}
	}
	return nil
}

func (p Path) repackEmbedded(e *embedded, out *zip.Writer, left map[string]Edit) error {
	return fs.WalkDir(e.files, p.name, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file := p
		file.name = name
		delete(left, file.String())
		data, err := file.Read()
		if err != nil {
			return err
		}
		return addFile(out, strings.TrimPrefix(name, p.name+"/"), data)
	})
}
