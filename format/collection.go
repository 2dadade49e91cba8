package format

import (
	"context"
	"slices"
	"strings"

	"plinth/format/internal/doomsday/pack"
	"plinth/format/internal/vfs"
)

// collectionRoot returns the top of the repository that a package lies in, or else the folder above its own.
func collectionRoot(opened vfs.Path) (vfs.Path, bool) {
	const maxLevels = 4
	for outer, nested := enclosingPackage(opened); nested; outer, nested = enclosingPackage(outer) {
		opened = outer
	}
	var above []vfs.Path
	for folder, inside := opened.Parent(); inside && len(above) < maxLevels; folder, inside = folder.Parent() {
		if _, isRepository := folder.FindFolder(".git"); isRepository {
			return folder, true
		}
		above = append(above, folder)
	}
	if len(above) == 0 {
		return vfs.Path{}, false
	}
	return above[min(1, len(above)-1)], true
}

// collection reads the packages in the plain folders around what was opened, the shallowest first.
func (c *Catalog) collection(ctx context.Context) []*pack.Package {
	const maxFolders, maxDepth = 500, 4
	opened := c.path
	if opened.Base() != c.Name { // it was opened by its Info file
		opened = opened.Dir()
	}
	root, found := collectionRoot(opened.Named())
	if !found {
		return nil
	}
	s := scanner{context: ctx, limits: c.options.limits(), taken: map[string]bool{}}
	level, listed := []vfs.Path{root}, 0
	for range maxDepth {
		var next []vfs.Path
		for _, folder := range level[:min(len(level), maxFolders-listed)] {
			entries, _ := folder.List()
			listed++
			for _, entry := range slices.DeleteFunc(slices.Clone(entries), func(e vfs.Entry) bool { return strings.HasPrefix(e.Name, ".") }) {
				if child := folder.Child(entry.Name); child.Ext() == pack.Extension {
					s.visit(child, entry, position{depth: 1})
				} else if entry.Folder && !entry.Link {
					next = append(next, child)
				}
			}
		}
		level = next
	}
	return s.packages
}
