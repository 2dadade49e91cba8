package document

import (
	"errors"
	"slices"

	"plinth/scene"
	"plinth/ui/internal/library"
)

// A Store holds the documents that are on view, and those with unsaved edits.
type Store struct {
	documents []*Document
	saves     int
	recovery  *recovery // nil for none
}

// NewStore returns an empty one. Unless the folder is "", it keeps recovery copies there, and tells of the first that
// cannot be written, from any goroutine.
func NewStore(recoveryFolder string, failed func(error)) *Store {
	if recoveryFolder == "" {
		return &Store{}
	}
	return &Store{recovery: newRecovery(recoveryFolder, failed)}
}

// Find returns the first document that is wanted, or nil.
func (s *Store) Find(wanted func(*Document) bool) *Document {
	if i := slices.IndexFunc(s.documents, wanted); i >= 0 {
		return s.documents[i]
	}
	return nil
}

func (s *Store) byKey(key library.Key) *Document {
	return s.Find(func(d *Document) bool { return d.Key == key })
}

// Unsaved reports whether an asset has edits that its files lack.
func (s *Store) Unsaved(entry *library.Entry, asset string) bool {
	return s.Find(func(d *Document) bool { return d.Key.Asset == asset && d.Unsaved() && d.Key == entry.Key(asset) }) != nil
}

// CheckSidecar refuses a model whose sidecar has a fault, where an earlier version of that is in use. The edits would
// else be carried over to an empty file, and then back.
func (s *Store) CheckSidecar(result library.Result) error {
	d := s.byKey(result.Key())
	if d == nil || d.disk.declaration == "" || !result.Updates && !d.Unsaved() {
		return nil
	}
	return sidecarError(result.Source)
}

func sidecarError(model *scene.Model) error {
	for _, problem := range model.Diagnostics {
		if problem.Code == "sidecar-unreadable" {
			return errors.New(problem.Message)
		}
	}
	return nil
}

// Open returns the document of a model that has just been read, merged with what its files say now. It reports whether
// edits were restored from a recovery copy, and returns an error for a copy that cannot be read.
func (s *Store) Open(result library.Result) (d *Document, restored bool, err error) {
	d = s.byKey(result.Key())
	if d == nil {
		d = &Document{Key: result.Key(), Setup: &scene.Setup{}, disk: baseline{setup: &scene.Setup{}}}
		s.documents = append(s.documents, d)
	}
	if s.recovery != nil && !d.Unsaved() && sidecarError(result.Source) == nil {
		restored, err = s.recovery.restore(d)
	}
	if result.Saves >= d.disk.savedAt {
		d.Name, d.asset, d.inPackage = result.Source.Name, result.Asset, result.Source.Game != nil
		d.identity = identityOf(result.Asset)
		d.rebase(result.Source)
	}
	d.SetJoined(result.Joined)
	return d, restored && d.Unsaved(), err
}

// Prune drops the documents that are not in use and hold nothing to keep.
func (s *Store) Prune(inUse func(*Document) bool) {
	s.documents = slices.DeleteFunc(s.documents, func(d *Document) bool { return !inUse(d) && !d.Unsaved() && len(d.relinks) == 0 })
}

// Snapshot returns what a loader needs to know of the edits. Joined clips are kept by a document with unsaved edits,
// and by the one that is being reloaded, which may be nil.
func (s *Store) Snapshot(reloading *Document) library.Snapshot {
	snapshot := library.Snapshot{Edits: map[library.Key]library.Edits{}, Saves: s.saves}
	for _, d := range slices.Backward(s.documents) { // of two with one key, the first counts
		edits := library.Edits{Relinks: d.relinks}
		if !d.Setup.LoadsAlike(d.disk.setup) {
			edits.Setup = d.Setup
		}
		if d == reloading || d.Unsaved() {
			edits.Joined = d.Joined
		}
		snapshot.Edits[d.Key] = edits
	}
	return snapshot
}

// Autosave brings the recovery copies up to date: at once, or during a burst of edits within autosaveInterval.
func (s *Store) Autosave() {
	if s.recovery == nil {
		return
	}
	copies := map[library.Key]recoveryCopy{}
	for _, d := range s.documents {
		if d.Unsaved() {
			copies[d.Key] = d.recoveryCopy()
		}
	}
	s.recovery.update(copies)
}

// Flush writes what Autosave has put off. Any goroutine may call it.
func (s *Store) Flush() {
	if s.recovery != nil {
		s.recovery.flush()
	}
}

// Close leaves the recovery copies of unsaved edits for the next run.
func (s *Store) Close() {
	if s.recovery != nil {
		s.Autosave()
		s.recovery.close()
	}
}
