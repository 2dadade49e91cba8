package vfs

import (
	"maps"
	"slices"
)

// StartTrace makes the path's store note all that is read, listed or looked for in vain, until EndTrace.
func (p Path) StartTrace() {
	p.store.mutex.Lock()
	defer p.store.mutex.Unlock()
	p.store.traced = map[string]bool{}
}

// EndTrace returns the names on disk that were noted. An archive stands for all that is in it.
func (p Path) EndTrace() []string {
	p.store.mutex.Lock()
	defer p.store.mutex.Unlock()
	names := slices.Collect(maps.Keys(p.store.traced))
	p.store.traced = nil
	return names
}

func (p Path) trace() {
	if a, inArchive := p.tree.(*archive); inArchive {
		a.file.trace()
		return
	}
	p.store.mutex.Lock()
	defer p.store.mutex.Unlock()
	if p.store.traced != nil && p.OnDisk() {
		p.store.traced[p.String()] = true
	}
}
