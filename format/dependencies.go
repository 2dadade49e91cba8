package format

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"plinth/format/internal/doomsday/ded"
	"plinth/format/internal/doomsday/pack"
)

// InstalledGames returns the definitions of the games of a Doomsday that is installed in one of its usual places.
func InstalledGames() (found []string) {
	folders := []string{
		"/usr/share/doomsday", "/usr/local/share/doomsday", "/Applications/Doomsday.app/Contents/Resources",
	}
	if programs := os.Getenv("ProgramFiles"); programs != "" {
		versions, _ := filepath.Glob(filepath.Join(programs, "Doomsday*", "data"))
		folders = append(folders, versions...)
	}
	for _, folder := range folders {
		for _, game := range []string{"libdoom.pk3", "libheretic.pk3", "libhexen.pk3"} {
			if _, err := os.Stat(filepath.Join(folder, game)); err == nil {
				found = append(found, filepath.Join(folder, game))
			}
		}
	}
	return found
}

// dependencies gathers what an asset of a package can draw on. Later catalogues come first, as the ones opened last.
func (a *Asset) dependencies(ctx context.Context, others []*Catalog) pack.Dependencies {
	own := a.catalog
	found := pack.Dependencies{Open: slices.Clone(own.packages), Siblings: func() []*pack.Package { return own.siblings(ctx) }}
	found.Collection = func() []*pack.Package { return own.collection(ctx) }
	var sources []ded.Source
	for _, other := range slices.Backward(others) {
		if other != own {
			found.Open = append(found.Open, other.packages...)
			for _, source := range other.definitions {
				source.Given = len(other.Assets) == 0
				sources = append(sources, source)
			}
		}
	}
	found.Definitions = func(yield func(ded.Source) bool) {
		for _, source := range slices.Concat(sources, own.definitions) {
			if !yield(source) {
				return
			}
		}
		for _, name := range own.options.InstalledGames {
			if game, err := Open(ctx, name, own.options); err == nil && len(game.definitions) > 0 && !yield(game.definitions[0]) {
				return
			}
		}
	}
	return found
}

// siblings reads the packages in the same folder as what was opened. If that is a package too, it reads it and its own
// siblings, and so on.
func (c *Catalog) siblings(ctx context.Context) []*pack.Package {
	opened := c.path
	if opened.Base() != c.Name { // it was opened by its Info file
		opened = opened.Dir().Named()
	}
	s := scanner{context: ctx, limits: c.options.limits(), taken: map[string]bool{}}
	for {
		folder, nested := enclosingPackage(opened)
		if _, inside := opened.Parent(); !inside {
			return s.packages
		}
		entries, _ := folder.List()
		for _, entry := range entries {
			if entry.Name != opened.Base() && strings.EqualFold(filepath.Ext(entry.Name), pack.Extension) {
				s.visit(folder.Child(entry.Name), entry, position{prefix: prefixOf(opened), depth: 1})
			}
		}
		opened = folder
		if !nested {
			return s.packages
		}
		if _, found := pack.Metadata(folder); found {
			s.addPackage(folder, position{prefix: prefixOf(folder)}, true)
		}
	}
}
