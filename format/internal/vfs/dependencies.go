package vfs

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// dependencies are the files that a store has read or looked for on disk, so that it can tell when they have changed.
type dependencies struct {
	files map[string]dependency
	// folders holds those that were read from or searched in vain, with a number that is higher for a later use.
	folders map[string]int
	missed  map[string]bool // names, folded
	uses    int
}

type dependency struct {
	Stamp // from when it was first read
	// onlyAsImage says that nothing but textures came of it.
	onlyAsImage bool
}

// A Stamp tells whether a file on disk has changed since it was taken.
type Stamp struct {
	name string
	info fs.FileInfo // nil for one that was not there
}

// Stamp is for a path on disk.
func (p Path) Stamp() Stamp { return stampOf(p.String()) }

func stampOf(name string) Stamp {
	info, _ := os.Stat(name) // the reading tells what is wrong
	return Stamp{name, info}
}

// Changed looks at the file again.
func (s Stamp) Changed() bool {
	now, before := stampOf(s.name).info, s.info
	return (now == nil) != (before == nil) ||
		now != nil && (!now.ModTime().Equal(before.ModTime()) || now.Size() != before.Size() || !os.SameFile(now, before))
}

func (s *dependencies) use(folder string) {
	if s.folders == nil {
		s.files, s.folders, s.missed = map[string]dependency{}, map[string]int{}, map[string]bool{}
	}
	s.uses++
	s.folders[folder] = s.uses
}

func (p Path) recordRead(asImage bool) {
	p.trace()
	if _, onDisk := p.tree.(disk); !onDisk {
		return
	}
	name, stamp := p.String(), p.Stamp()
	target, err := filepath.EvalSymlinks(name)
	p.store.mutex.Lock()
	defer p.store.mutex.Unlock()
	seen := &p.store.seen
	seen.use(filepath.Dir(name))
	if err == nil {
		seen.use(filepath.Dir(target))
	}
	if earlier, known := seen.files[name]; known {
		stamp, asImage = earlier.Stamp, asImage && earlier.onlyAsImage
	}
	seen.files[name] = dependency{stamp, asImage}
}

func (p Path) recordMiss(name string) {
	p.Child(name).trace()
	if _, onDisk := p.tree.(disk); onDisk {
		p.store.mutex.Lock()
		defer p.store.mutex.Unlock()
		p.store.seen.use(p.String())
		p.store.seen.missed[fold(name)] = true
	}
}

// Folders returns those on disk in which a change can make the store stale, the latest used first.
func (p Path) Folders() []string {
	p.store.mutex.Lock()
	defer p.store.mutex.Unlock()
	uses := p.store.seen.folders
	return slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Compare(uses[b], uses[a]) })
}

// foundByListing are the extensions of files that are taken because they are there, and not because one names them.
var foundByListing = []string{".md5anim", ".skin", ".ds", ".ded"}

// Stale reports whether a file that the path's store has read has changed, or one that it looked for has appeared.
func (p Path) Stale() bool { return len(p.store.changedFiles()) > 0 || p.store.fileAppeared() }

// AcceptChangedImages reports whether nothing but saved images makes the path's store stale. If so, they no longer do.
func (p Path) AcceptChangedImages() bool {
	changed := p.store.changedFiles()
	for i, file := range changed {
		changed[i].Stamp = stampOf(file.name)
		if !file.onlyAsImage || changed[i].info == nil {
			return false
		}
	}
	if p.store.fileAppeared() {
		return false
	}
	p.store.mutex.Lock()
	defer p.store.mutex.Unlock()
	for _, file := range changed {
		p.store.seen.files[file.name] = file
	}
	return true
}

func (s *Store) changedFiles() []dependency {
	s.mutex.Lock()
	files := slices.Collect(maps.Values(s.seen.files))
	s.mutex.Unlock()
	return slices.DeleteFunc(files, func(file dependency) bool { return !file.Changed() })
}

func (s *Store) fileAppeared() bool {
	s.mutex.Lock()
	folders := maps.Clone(s.seen.folders)
	missed := maps.Clone(s.seen.missed)
	listings := maps.Clone(s.listings)
	s.mutex.Unlock()
	for folder := range folders {
		before := listings[folder]
		if before == nil {
			continue
		}
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			name := fold(entry.Name())
			if before.folded[name] == nil && !strings.HasPrefix(name, ".") && (missed[name] || slices.Contains(foundByListing, path.Ext(name))) {
				return true
			}
		}
	}
	return false
}
