package format

import (
	"io"
	"path/filepath"
	"strings"

	"plinth/format/internal/doomsday/pack"
	"plinth/format/internal/fault"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// Edited returns the same asset, loading with the attachments, surfaces, relinks and bone maps of a setup that is not saved. The
// model's own Setup still says what the files do.
func (a *Asset) Edited(setup *scene.Setup) *Asset {
	copied := *a
	copied.edited = setup
	return &copied
}

// File returns the asset's model file, or the folder of the package that declares it, and whether that is on disk.
func (a *Asset) File() (name string, onDisk bool) { return a.file.String(), a.file.OnDisk() }

// SetupFolder returns the folder on disk that the paths of the asset's setup begin at. There is none in an archive.
func (a *Asset) SetupFolder() (string, bool) {
	folder := a.file
	if a.declared == nil {
		folder = a.file.Dir()
	}
	return folder.String(), folder.OnDisk()
}

// A SetupChange is an asset's Info files, or its sidecar, with edits in them. Nothing has been written yet.
type SetupChange struct {
	// Found and Written are like a model's Declaration: as the files are now, and as they will be.
	Found, Written string
	// Setup is what they will say.
	Setup scene.Setup
	// Shared names the blocks that were changed where the asset inherits them from, so that its siblings change too.
	Shared []string

	// Files holds the new contents by name, when they lie on disk.
	Files map[string][]byte
	// Archive, when they do not, is the name of what holds them. WriteArchive writes a copy of it.
	Archive string

	container vfs.Path
}

// ChangeSetup applies the edits that led from one setup to another to the files as they are now. It changes only what
// was edited, and keeps every comment and space. States and sequences are told apart by their serials, or else by name.
func (a *Asset) ChangeSetup(before, after *scene.Setup) (change *SetupChange, err error) {
	defer recoverAsError(a.file.String(), &err)
	if a.thing != nil {
		return nil, fault.Unsupported("%s: the states of a classic pack are its Model blocks, which Plinth does not write; edit that file, or export the model", a.file)
	}
	var editor *pack.Editor
	if a.declared != nil {
		editor, err = a.declared.Edit()
	} else {
		editor, err = pack.EditSidecar(a.file)
	}
	if err != nil {
		return nil, err
	}
	change = &SetupChange{Found: editor.Text(), Files: map[string][]byte{}}
	change.Setup, err = editor.Write(before, after)
	if err != nil {
		return nil, err
	}
	change.Written, change.Shared = editor.Text(), editor.Shared
	for _, edit := range editor.Folder.Edits() {
		if edit.File.OnDisk() {
			change.Files[edit.File.String()] = edit.Data
			continue
		}
		change.container = edit.File.Dir().Container()
		change.Archive = change.container.String()
		if !vfs.IsArchiveName(change.Archive) {
			change.Archive = strings.TrimSuffix(change.Archive, filepath.Ext(change.Archive)) + ".zip"
		}
	}
	return change, nil
}

// WriteArchive writes the ZIP archive that holds the asset, with the edits in it.
func (c *SetupChange) WriteArchive(w io.Writer) error { return c.container.Repack(w) }
