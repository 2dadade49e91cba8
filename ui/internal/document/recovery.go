package document

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"plinth/format/atomicfile"
	"plinth/ui/internal/library"
)

// autosaveInterval is the least time between two writes of the recovery copies, and so the most that they lag.
const autosaveInterval = 500 * time.Millisecond

// A recovery keeps a copy of each unsaved document in a folder, as HASH.OWNER.json. The hash is that of the document's
// key. The owner is one run of the program, which holds OWNER.lock while it lives, so that another window leaves its
// copies alone.
type recovery struct {
	folder, owner string
	failed        func(error)

	mutex    sync.Mutex
	wanted   map[library.Key]recoveryCopy // replaced, never changed
	cooldown *time.Timer                  // nil unless a write was made less than autosaveInterval ago

	writing  sync.Mutex
	written  map[library.Key]recoveryCopy
	lock     *os.File // nil until there is a copy
	reported bool
}

func newRecovery(folder string, failed func(error)) *recovery {
	return &recovery{folder: folder, owner: rand.Text(), failed: failed, written: map[library.Key]recoveryCopy{}}
}

func hashOf(key library.Key) string {
	sum := sha256.Sum256([]byte(key.Path + "\x00" + key.Asset))
	return fmt.Sprintf("%x", sum[:16])
}

func (r *recovery) copyName(key library.Key) string {
	return filepath.Join(r.folder, hashOf(key)+"."+r.owner+".json")
}

func (r *recovery) lockName(owner string) string { return filepath.Join(r.folder, owner+".lock") }

// update writes a lone edit before it returns, so that the copy is there whatever showing that edit leads to.
func (r *recovery) update(copies map[library.Key]recoveryCopy) {
	r.mutex.Lock()
	writeNow := r.cooldown == nil && !maps.EqualFunc(copies, r.wanted, recoveryCopy.equal)
	r.wanted = copies
	if writeNow {
		r.cooldown = time.AfterFunc(autosaveInterval, r.endCooldown)
	}
	r.mutex.Unlock()
	if writeNow {
		r.flush()
	}
}

// endCooldown writes what has come meanwhile. It goes on for as long as a drag does, which so never waits for the disk.
func (r *recovery) endCooldown() {
	flushed, wrote := r.flush()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.cooldown != nil && (wrote || !maps.EqualFunc(flushed, r.wanted, recoveryCopy.equal)) {
		r.cooldown.Reset(autosaveInterval)
	} else {
		r.cooldown = nil
	}
}

// flush makes the folder hold the wanted copies. It returns them, and whether it had anything to change.
func (r *recovery) flush() (wanted map[library.Key]recoveryCopy, changed bool) {
	r.writing.Lock()
	defer r.writing.Unlock()
	r.mutex.Lock()
	wanted = r.wanted
	r.mutex.Unlock()

	var failure error
	for key, next := range wanted {
		if next.equal(r.written[key]) {
			continue
		}
		if err := r.write(key, next); err != nil {
			failure = err
			continue
		}
		r.written[key] = next
		changed = true
	}
	for key := range r.written {
		if _, unsaved := wanted[key]; !unsaved && failure == nil { // the same edits may be wanted under a new key
			_ = os.Remove(r.copyName(key)) // one that stays is only offered once more
			delete(r.written, key)
			changed = true
		}
	}
	if failure != nil && !r.reported {
		r.reported = true
		r.failed(fmt.Errorf("no recovery copy of your edits is kept: %w", failure))
	}
	return wanted, changed
}

func (r *recovery) write(key library.Key, content recoveryCopy) error {
	if err := r.acquireLock(); err != nil {
		return err
	}
	text, err := content.encode()
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(r.copyName(key), text)
}

func (r *recovery) acquireLock() (err error) {
	err = os.MkdirAll(r.folder, 0o700)
	if err == nil && r.lock == nil {
		r.lock, err = createLock(r.lockName(r.owner))
	}
	return err
}

// findOrphan returns the newest copy for a key whose owner has ended, or "".
func (r *recovery) findOrphan(key library.Key) (name string) {
	entries, _ := os.ReadDir(r.folder) // there is no folder before the first copy
	var newest time.Time
	prefix := hashOf(key) + "."
	for _, entry := range entries {
		owner, ofKey := strings.CutPrefix(entry.Name(), prefix)
		owner, isCopy := strings.CutSuffix(owner, ".json")
		if !ofKey || !isCopy || owner == r.owner || !removeStaleLock(r.lockName(owner)) {
			continue
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(newest) {
			name, newest = filepath.Join(r.folder, entry.Name()), info.ModTime()
		}
	}
	return name
}

// restore gives a document the edits that an earlier run has left, and takes their copy over.
func (r *recovery) restore(d *Document) (restored bool, err error) {
	orphan := r.findOrphan(d.Key)
	if orphan == "" {
		return false, nil
	}
	text, err := os.ReadFile(orphan)
	var content recoveryCopy
	if err == nil {
		content, err = decodeRecoveryCopy(text)
	}
	if err == nil {
		err = r.adopt(orphan, d.Key, content)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist): // another window was quicker
		return false, nil
	case errors.Is(err, errDamaged) && os.Rename(orphan, orphan+".damaged") == nil:
		return false, fmt.Errorf("%s.damaged: the unsaved edits in it cannot be restored: %w", orphan, err)
	case err != nil:
		return false, fmt.Errorf("%s: the unsaved edits in it cannot be restored: %w", orphan, err)
	}
	d.restore(content)
	return true, nil
}

func (r *recovery) adopt(orphan string, key library.Key, content recoveryCopy) error {
	r.writing.Lock()
	defer r.writing.Unlock()
	if err := r.acquireLock(); err != nil {
		return err
	}
	if err := os.Rename(orphan, r.copyName(key)); err != nil {
		return err
	}
	r.written[key] = content
	r.mutex.Lock()
	defer r.mutex.Unlock()
	wanted := map[library.Key]recoveryCopy{key: content}
	maps.Copy(wanted, r.wanted)
	r.wanted = wanted
	return nil
}

func (r *recovery) close() {
	r.mutex.Lock()
	if r.cooldown != nil {
		r.cooldown.Stop()
		r.cooldown = nil
	}
	r.mutex.Unlock()
	r.flush()
	r.writing.Lock()
	defer r.writing.Unlock()
	if r.lock != nil {
		_ = r.lock.Close() // it holds no data
		_ = os.Remove(r.lock.Name())
		r.lock = nil
	}
}
