package document

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"plinth/format"
	"plinth/format/atomicfile"
	"plinth/scene"
	"plinth/ui/internal/library"
)

// ErrNoEdits is what Save returns when there is nothing to write.
var ErrNoEdits = errors.New("there are no edits to save")

// An Obstacle is a reason why a save needs the artist's word.
type Obstacle uint8

// The obstacles.
const (
	ModelMissing  Obstacle = iota // the model file is gone, so nothing would read its sidecar
	ChangedOnDisk                 // since the edits began
	InArchive                     // so the edits go to a copy, which needs a name
	ReadOnly
	WriteFailed
)

// A SaveError tells what keeps a document from being saved. The files are as they were.
type SaveError struct {
	Obstacle Obstacle
	// File is the one that the obstacle is about, and Target the one that the edits were meant for.
	File, Target string
	// Archive says that the target is a whole archive, which works from any folder.
	Archive bool
	Err     error // of WriteFailed
}

func (e *SaveError) Error() string {
	switch e.Obstacle {
	case ModelMissing:
		return e.File + " is no longer there"
	case ChangedOnDisk:
		return e.File + " has changed on disk"
	case InArchive:
		return e.File + " is an archive"
	case ReadOnly:
		return e.File + " is read-only"
	default:
		return e.Err.Error()
	}
}

func (e *SaveError) Unwrap() error { return e.Err }

// SaveOptions hold the artist's answers to obstacles.
type SaveOptions struct {
	IgnoreMissingModel bool
	// Merge puts the edits into files that have changed.
	Merge bool
	// MakeWritable lifts a file's read-only flag.
	MakeWritable bool
	// Archive is the name for the copy of an archive.
	Archive string
}

// Saved tells what a save did.
type Saved struct {
	Files []string // none if they said the same already
	// Shared names the inherited blocks that were changed, so that other assets have changed too.
	Shared []string
}

// setupToSave returns the setup with the files of the joined clips.
func (d *Document) setupToSave() (setup scene.Setup, animations []string) {
	setup = d.Setup.Clone()
	for _, file := range d.Joined {
		if path, err := d.relativePath(file); err == nil {
			animations = append(animations, path)
		}
	}
	addAnimations(&setup, animations)
	return setup, animations
}

// Savable reports whether a save would write anything: edits, or the names of the files whose clips were joined.
func (d *Document) Savable() bool {
	return d.Unsaved() || slices.ContainsFunc(d.Joined, func(file string) bool {
		_, err := d.relativePath(file)
		return err == nil
	})
}

func addAnimations(setup *scene.Setup, paths []string) {
	for _, path := range paths {
		if !slices.Contains(setup.Animations, path) {
			setup.Animations = append(setup.Animations, path)
		}
	}
}

// Save writes a document's edits: into its package's Info file, or its sidecar, or a copy of its archive. The
// document's key changes if that is where the asset is now, or if its file has been renamed.
func (s *Store) Save(d *Document, options SaveOptions) (Saved, error) {
	setup, animations := d.setupToSave()
	if setup.Equal(d.disk.setup) {
		return Saved{}, ErrNoEdits
	}
	s.followRename(d)
	change, err := d.asset.ChangeSetup(d.disk.setup, &setup)
	if err != nil {
		return Saved{}, err
	}
	options.Archive = cmp.Or(options.Archive, d.disk.archive)
	if err := d.findObstacle(change, options); err != nil {
		return Saved{}, err
	}
	files, err := write(change, options)
	if err != nil {
		return Saved{}, err
	}
	for _, sibling := range s.documents { // another asset of the same file need not ask about this change
		if change.Archive == "" && sibling.disk.declaration == change.Found && sibling.Key.Path == d.Key.Path && d.asset.Package != "" {
			sibling.disk.declaration = change.Written
		}
	}
	d.rewrite(func(earlier *scene.Setup) scene.Setup { // joining was no step, so undoing must not take the clips away
		withClips := earlier.Clone()
		addAnimations(&withClips, animations)
		return withClips
	})
	s.saves++
	d.Setup = &change.Setup
	d.disk = baseline{setup: d.Setup, declaration: change.Written, latest: change.Written, savedAt: s.saves}
	d.History.EndGesture()
	d.SetJoined(d.Joined)
	if change.Archive != "" {
		s.moveToArchive(d, change.Archive, options.Archive)
	}
	s.Autosave()
	s.Flush()
	return Saved{files, change.Shared}, nil
}

func (s *Store) moveToArchive(d *Document, original, copied string) {
	key := library.Key{Path: library.Absolute(copied), Asset: d.Key.Asset}
	if _, inside, found := strings.Cut(key.Asset, filepath.Base(original)+"/"); found { // it was listed from a folder
		key.Asset = inside
	}
	d.disk.archive = copied
	s.setKey(d, key)
}

// setKey moves a document behind any other that has the key, whose unsaved edits must stay in reach.
func (s *Store) setKey(d *Document, key library.Key) {
	d.Key = key
	s.documents = slices.DeleteFunc(s.documents, func(other *Document) bool { return other == d })
	s.documents = append(s.documents, d)
}

// targets returns the files that a change writes.
func targets(change *format.SetupChange, options SaveOptions) []string {
	if change.Archive != "" {
		return []string{cmp.Or(options.Archive, change.Archive)}
	}
	return slices.Sorted(maps.Keys(change.Files))
}

func (d *Document) findObstacle(change *format.SetupChange, options SaveOptions) error {
	files := targets(change, options)
	obstacle := func(kind Obstacle, file string) error {
		return &SaveError{Obstacle: kind, File: file, Target: append(files, file)[0], Archive: change.Archive != ""}
	}
	switch file, missing := d.missingFile(); {
	case missing && !options.IgnoreMissingModel:
		return obstacle(ModelMissing, file)
	case change.Found != d.disk.declaration && !options.Merge:
		return obstacle(ChangedOnDisk, d.Name)
	case change.Archive != "" && options.Archive == "":
		return obstacle(InArchive, change.Archive)
	}
	if locked := slices.IndexFunc(files, isReadOnly); locked >= 0 && !options.MakeWritable {
		return obstacle(ReadOnly, files[locked])
	}
	return nil
}

const ownerWrite = 0o200

func isReadOnly(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().Perm()&ownerWrite == 0
}

func makeWritable(file string) error {
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	return os.Chmod(file, info.Mode().Perm()|ownerWrite)
}

func write(change *format.SetupChange, options SaveOptions) ([]string, error) {
	names := targets(change, options)
	failed := func(err error) ([]string, error) {
		return nil, &SaveError{Obstacle: WriteFailed, File: names[0], Target: names[0], Archive: change.Archive != "", Err: err}
	}
	var files []atomicfile.File
	for _, name := range names {
		if isReadOnly(name) {
			if err := makeWritable(name); err != nil {
				return failed(err)
			}
		}
		if change.Archive != "" {
			files = append(files, atomicfile.File{Name: name, Write: change.WriteArchive})
		} else {
			files = append(files, atomicfile.Bytes(name, change.Files[name]))
		}
	}
	if err := atomicfile.WriteAll(files...); err != nil {
		return failed(err)
	}
	return names, nil
}

// SaveCopy writes the Info file or the sidecar, with the edits in it, under another name. Further files that the edits
// change get that name before their own. The asset's files stay as they are, so the document is still unsaved.
func (d *Document) SaveCopy(name string) (written []string, err error) {
	setup, _ := d.setupToSave()
	change, err := d.asset.ChangeSetup(d.disk.setup, &setup)
	if err != nil {
		return nil, err
	}
	if len(change.Files) == 0 {
		return nil, fmt.Errorf("%s: its files have these edits already", d.Name)
	}
	var files []atomicfile.File
	for i, original := range targets(change, SaveOptions{}) {
		target := name
		if i > 0 {
			target = strings.TrimSuffix(name, filepath.Ext(name)) + "-" + filepath.Base(original)
		}
		if isReadOnly(target) {
			return nil, &SaveError{Obstacle: WriteFailed, File: target, Target: original, Err: errors.New(target + " is read-only")}
		}
		written = append(written, target)
		files = append(files, atomicfile.Bytes(target, change.Files[original]))
	}
	if err := atomicfile.WriteAll(files...); err != nil {
		return nil, &SaveError{Obstacle: WriteFailed, File: name, Target: name, Err: err}
	}
	d.copied = d.Setup
	return written, nil
}
