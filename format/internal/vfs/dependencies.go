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
	files map[string]fs.FileInfo // as they were when first read; nil for one that was not there
	// folders holds those that were read from or searched in vain, with a number that is higher for a later use.
	folders map[string]int
	missed  map[string]bool // names, folded
	uses    int
}

func (s *dependencies) use(folder string) {
	if s.folders == nil {
		s.files, s.folders, s.missed = map[string]fs.FileInfo{}, map[string]int{}, map[string]bool{}
	}
	s.uses++
	s.folders[folder] = s.uses
}

func (p Path) recordRead() {
	p.trace()
	if _, onDisk := p.tree.(disk); !onDisk {
		return
	}
	name := p.String()
	info, _ := os.Stat(name) // the reading tells what is wrong
	target, err := filepath.EvalSymlinks(name)
	p.store.mutex.Lock()
	defer p.store.mutex.Unlock()
	seen := &p.store.seen
	seen.use(filepath.Dir(name))
	if err == nil {
		seen.use(filepath.Dir(target))
	}
	if _, known := seen.files[name]; !known {
		seen.files[name] = info
	}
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
func (p Path) Stale() bool {
	s := p.store
	s.mutex.Lock()
	files := maps.Clone(s.seen.files)
	folders := maps.Clone(s.seen.folders)
	missed := maps.Clone(s.seen.missed)
	listings := maps.Clone(s.listings)
	s.mutex.Unlock()
	for name, before := range files {
		now, _ := os.Stat(name)
		if (now == nil) != (before == nil) ||
			now != nil && (!now.ModTime().Equal(before.ModTime()) || now.Size() != before.Size() || !os.SameFile(now, before)) {
			return true
		}
	}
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
