package library

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"plinth/format"
)

// minFolderSize is how many assets a folder needs for a heading of its own. Many collections have a folder for each
// model, and those are listed under the folder above.
const minFolderSize = 4

// An Item is an asset as the browser lists it.
type Item struct {
	Entry *Entry
	Asset *format.Asset
	// Name is short. Origin says where it is from: its package's title, or the folder that holds it.
	Name, Origin string
	// Path begins with the name of the entry.
	Path string

	folder string // that it is listed under
	text   string // that a search looks through
}

// An Index lists the assets of some entries, to search and group them.
type Index struct {
	Items   []*Item
	entries []*Entry
}

// Name returns the name that an open file goes by.
func (e *Entry) Name() string {
	if e.Path == "" {
		return "Demo"
	}
	return e.Catalog.Name
}

// Index returns that of the open files. It is the same one until they change.
func (l *Library) Index() *Index {
	if l.index == nil || !slices.Equal(l.index.entries, l.Entries) {
		l.index = NewIndex(l.Entries)
	}
	return l.index
}

// NewIndex keeps the order of the entries and of their assets.
func NewIndex(entries []*Entry) *Index {
	index := &Index{entries: slices.Clone(entries)}
	for _, entry := range entries {
		first := len(index.Items)
		root := entry.Catalog.Name
		if entry.Path != "" {
			root = filepath.Clean(entry.Path)
		}
		if base := filepath.Base(root); base == "." || base == ".." { // the catalogue knows these by their full names
			root = Absolute(root)
		}
		for _, asset := range entry.Catalog.Assets {
			index.Items = append(index.Items, newItem(entry, root, asset))
		}
		mergeSmallFolders(index.Items[first:])
	}
	return index
}

func newItem(entry *Entry, root string, asset *format.Asset) *Item {
	file, _ := asset.File()
	inside, err := filepath.Rel(root, file)
	if err != nil || !filepath.IsLocal(inside) { // a package was opened by its Info file, or a model by its sidecar
		inside = "."
	}
	item := &Item{Entry: entry, Asset: asset, Path: path.Join(entry.Name(), filepath.ToSlash(inside))}
	item.Name, _ = ShortName(asset)
	switch {
	case asset.Package != "":
		item.Name = path.Base(item.Name) // an ID that is taken has its package's path before it
		item.Origin, item.folder = asset.Package, item.Path
	case inside == ".":
		item.folder = item.Path
	default:
		item.Name, item.folder = path.Base(item.Name), path.Dir(item.Path)
		item.Origin = path.Base(item.folder)
	}
	if len(entry.Catalog.Assets) == 1 {
		item.folder = "Other files"
	}
	item.text = foldText(item.Path + "\n" + asset.ID + "\n" + asset.Title + "\n" + asset.Package)
	return item
}

// ShortName returns an asset's ID without what all of its kind begin with, and that kind: "thing", "weapon" or none.
func ShortName(asset *format.Asset) (name, kind string) {
	for _, known := range []string{"thing", "weapon"} {
		if short, found := strings.CutPrefix(asset.ID, "model."+known+"."); found && asset.Package != "" {
			return short, known
		}
	}
	return cmp.Or(asset.Title, asset.ID), ""
}

// mergeSmallFolders goes from the deepest folders up, so that many small ones together can fill their parent.
func mergeSmallFolders(items []*Item) {
	byFolder := map[string][]*Item{}
	deepest := 0
	for _, item := range items {
		byFolder[item.folder] = append(byFolder[item.folder], item)
		deepest = max(deepest, strings.Count(item.folder, "/"))
	}
	for depth := deepest; depth > 0; depth-- {
		for _, folder := range slices.Collect(maps.Keys(byFolder)) {
			own := byFolder[folder]
			if len(own) >= minFolderSize || strings.Count(folder, "/") != depth {
				continue
			}
			parent := path.Dir(folder)
			for _, item := range own {
				item.folder = parent
			}
			byFolder[parent] = append(byFolder[parent], own...)
		}
	}
}

// foldText hides letter case, and the two ways to write an accent.
func foldText(text string) string { return strings.ToLower(norm.NFC.String(text)) }

// A Query is the words of a search.
type Query []string

// ParseQuery splits a search at its spaces.
func ParseQuery(search string) Query { return strings.Fields(foldText(search)) }

// Matches reports whether a text has every word, in any letter case.
func (q Query) Matches(text string) bool { return len(q) == 0 || q.matchesFolded(foldText(text)) }

func (q Query) matchesFolded(text string) bool {
	return !slices.ContainsFunc(q, func(word string) bool { return !strings.Contains(text, word) })
}

// Search returns the items whose path, asset ID and package title together have every word.
func (x *Index) Search(query Query) (found []*Item) {
	for _, item := range x.Items {
		if query.matchesFolded(item.text) {
			found = append(found, item)
		}
	}
	return found
}

// Find returns the item of an asset, or nil.
func (x *Index) Find(entry *Entry, asset string) *Item {
	for _, item := range x.Items {
		if item.Asset.ID == asset && item.Entry.Path == entry.Path {
			return item
		}
	}
	return nil
}

// A Grouping says what items are listed under.
type Grouping int

// The groupings.
const (
	ByFolder Grouping = iota
	ByPackage
)

// Heading returns what the item is listed under.
func (i *Item) Heading(by Grouping) string {
	if by == ByPackage {
		return cmp.Or(i.Asset.Package, "In no package")
	}
	return i.folder
}

// A Group is the items under one heading.
type Group struct {
	Heading string
	Items   []*Item
}

// GroupItems sorts the groups by heading, and keeps the order within each. What is in no package comes after packages.
func GroupItems(items []*Item, by Grouping) (groups []Group) {
	places := map[string]int{}
	for _, item := range items {
		heading := item.Heading(by)
		if _, known := places[heading]; !known {
			places[heading] = len(groups)
			groups = append(groups, Group{Heading: heading})
		}
		group := &groups[places[heading]]
		group.Items = append(group.Items, item)
	}
	rank := func(group Group) int {
		if by == ByPackage && group.Items[0].Asset.Package == "" {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(groups, func(a, b Group) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(strings.ToLower(a.Heading), strings.ToLower(b.Heading)))
	})
	return groups
}
