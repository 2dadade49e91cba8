package document

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"plinth/format"
	"plinth/format/atomicfile"
	"plinth/ui/internal/library"
)

const sidecarExtension = ".dei"

// identityOf returns what os.SameFile knows an asset's file by, or nil.
func identityOf(asset *format.Asset) fs.FileInfo {
	name, onDisk := asset.File()
	if !onDisk {
		return nil
	}
	info, err := os.Stat(name)
	if err != nil || !os.SameFile(info, info) { // Windows reads a file's ID only when first asked, by its name then
		return nil
	}
	return info
}

// missingFile returns the asset's file on disk, and whether it is gone.
func (d *Document) missingFile() (name string, missing bool) {
	name, onDisk := d.asset.File()
	_, err := os.Stat(name)
	return name, onDisk && errors.Is(err, fs.ErrNotExist)
}

// findRenamed returns the name that a missing file has now, in the same folder, or "". A backup has another extension.
func findRenamed(name string, identity fs.FileInfo) string {
	entries, _ := os.ReadDir(filepath.Dir(name)) // in a folder that is gone there is nothing to find
	for _, entry := range entries {
		if !strings.EqualFold(filepath.Ext(entry.Name()), filepath.Ext(name)) {
			continue
		}
		candidate := filepath.Join(filepath.Dir(name), entry.Name())
		// The number of a deleted file is soon given to another, so the time must agree too.
		if info, err := os.Stat(candidate); err == nil && os.SameFile(info, identity) && (info.IsDir() || info.ModTime().Equal(identity.ModTime())) {
			return candidate
		}
	}
	return ""
}

// followRename points a document at its model or package under the name that it has now.
func (s *Store) followRename(d *Document) {
	oldName, missing := d.missingFile()
	if !missing || d.identity == nil {
		return
	}
	newName := findRenamed(oldName, d.identity)
	if newName == "" {
		return
	}
	catalog, err := format.Open(context.Background(), newName, format.Options{})
	if err != nil {
		return
	}
	key, id := d.Key, d.asset.ID
	if library.SamePath(key.Path, oldName) {
		key.Path = library.Absolute(newName)
	}
	if !d.inPackage {
		id = ""
		key.Asset = replaceLast(key.Asset, filepath.Base(oldName), filepath.Base(newName))
	}
	asset, err := catalog.Find(id)
	if err != nil {
		return
	}
	d.asset = asset
	s.setKey(d, key)
	if !d.inPackage {
		d.Name = filepath.Base(newName)
		d.copySidecar(oldName, newName)
	}
}

func replaceLast(text, old, replacement string) string {
	at := strings.LastIndex(text, old)
	if at < 0 {
		return text
	}
	return text[:at] + replacement + text[at+len(old):]
}

// copySidecar gives a renamed model the sidecar that it left behind, so that what was saved before stays with it.
func (d *Document) copySidecar(oldModel, newModel string) {
	text, err := os.ReadFile(oldModel + sidecarExtension)
	if _, exists := os.Lstat(newModel + sidecarExtension); err != nil || exists == nil {
		return
	}
	oldPath, newPath := `"`+filepath.Base(oldModel)+`"`, `"`+filepath.Base(newModel)+`"`
	renamed := bytes.Replace(text, []byte(oldPath), []byte(newPath), 1)
	if atomicfile.WriteBytes(newModel+sidecarExtension, renamed) != nil {
		return // the save will meet the same fault, and tell of it
	}
	if !bytes.Equal(renamed, text) {
		d.disk.declaration = strings.Replace(d.disk.declaration, oldPath, newPath, 1)
	}
}
