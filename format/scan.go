package format

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"plinth/format/internal/codec/bezier"
	"plinth/format/internal/codec/gltf"
	"plinth/format/internal/codec/quake"
	"plinth/format/internal/codec/studio"
	"plinth/format/internal/doomsday/classic"
	"plinth/format/internal/doomsday/ded"
	"plinth/format/internal/doomsday/pack"
	"plinth/format/internal/limit"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
)

var (
	unreadable     = reading.Error("package-unreadable", "Correct it; the other packages are not affected.")
	duplicateAsset = reading.Warning("asset-duplicate", "Load only one of the packages in the game, which keeps the first.")
)

// A scanner finds the assets in a tree of folders and archives.
type scanner struct {
	context      context.Context
	limits       limit.Limits
	assets       []*Asset
	packages     []*pack.Package
	definitions  []vfs.Path
	taken        map[string]bool // asset IDs
	report       reading.Report
	firstFailure error
	excess       int64    // of the packages so far
	linked       []string // the folders that links have led to
}

// maxExcess keeps many small packages, each within its own limits, from taking minutes together.
const maxExcess = 8_000_000

// A position is where in the tree a folder lies.
type position struct {
	relative  string // from what was opened
	prefix    string // the identifiers of the packages directly around it
	inPackage bool   // a package above it has assets, so loose models are only their ingredients
	depth     int
}

// start scans a file or a folder, and returns the one that gives the catalogue its name.
func (s *scanner) start(target vfs.Path) (vfs.Path, error) {
	entry, err := target.Stat()
	if err != nil {
		return target, fmt.Errorf("%s: %w", target, err)
	}
	if name := strings.ToLower(entry.Name); !entry.Folder && (name == "info.dei" || name == "info") {
		return s.start(target.Dir().Named())
	}
	if !entry.Folder && target.Ext() == pack.SidecarExtension {
		if model, found := target.Dir().Find(target.Stem()); found {
			return s.start(model)
		}
	}
	if owner, isSide := studio.Owner(target); isSide && !entry.Folder {
		return s.start(owner)
	}
	if !entry.Folder && target.Ext() == ded.Extension {
		s.definitions = append(s.definitions, target)
		return target, nil
	}
	at := position{prefix: prefixOf(target)}
	if !entry.Folder {
		head, err := target.Head(4)
		if err != nil {
			return target, fmt.Errorf("%s: %w", target, err)
		}
		if !isArchive(target, head) {
			s.add(&Asset{ID: target.Base(), Title: quake.PlayerTitle(target), file: target})
			for _, other := range gltf.OtherScenes(target) {
				id := target.Base() + "#" + other.Name
				if s.taken[id] {
					id += fmt.Sprint(" ", other.Index)
				}
				s.add(&Asset{ID: id, file: target, scene: &other.Index})
			}
			return target, nil
		}
		folder, err := target.Enter()
		if err != nil {
			return target, fmt.Errorf("%s: %w", target, err)
		}
		target = folder
	}
	s.scan(target, at)
	return target, s.context.Err()
}

// enclosingPackage returns the folder that holds a path, and whether that is a package.
func enclosingPackage(inner vfs.Path) (vfs.Path, bool) {
	folder, ok := inner.Parent()
	folder = folder.Named()
	return folder, ok && folder.Ext() == pack.Extension
}

// prefixOf returns the identifiers of the packages directly around a path, each with a dot after it.
func prefixOf(inner vfs.Path) (prefix string) {
	for folder, nested := enclosingPackage(inner); nested; folder, nested = enclosingPackage(folder) {
		id, _ := pack.Identify(folder.Base())
		prefix = id + "." + prefix
	}
	return prefix
}

// isArchive goes by content, except for the model formats that are ZIP files themselves.
func isArchive(file vfs.Path, head []byte) bool {
	if !vfs.IsArchiveData(head) {
		return file.Ext() == pack.Extension
	}
	return !slices.Contains([]string{".3mf", ".zae", ".ifczip", ".amf"}, file.Ext())
}

func (s *scanner) add(asset *Asset) {
	asset.limits, s.taken[asset.ID] = s.limits, true
	s.assets = append(s.assets, asset)
}

func (s *scanner) fail(where vfs.Path, err error) {
	if s.firstFailure == nil {
		s.firstFailure = err
	}
	s.report.Add(unreadable, where.String(), "%v", err)
}

func (s *scanner) scan(folder vfs.Path, at position) {
	entries, err := folder.List()
	if err == nil && at.depth > limit.Nesting {
		err = limit.TooDeep("folders", limit.Nesting)
	}
	if err != nil {
		s.fail(folder, fmt.Errorf("%s: %w", folder, err))
		return
	}
	isPack := folder.Ext() == pack.Extension
	// A file called Info may be anything, so it counts only in a folder that is named as a package.
	if metadata, found := pack.Metadata(folder); found && (isPack || !at.inPackage && (metadata.Ext() == ".dei" || at.depth == 0)) {
		at.inPackage = s.addPackage(folder, at, isPack || metadata.Ext() == ".dei") || at.inPackage
	}
	id, _ := pack.Identify(folder.Base())
	if isPack {
		at.prefix += id + "."
	} else {
		at.prefix = ""
	}
	for _, entry := range entries {
		if s.context.Err() == nil && !strings.HasPrefix(entry.Name, ".") && entry.Name != "__MACOSX" {
			inner := at
			inner.relative, inner.depth = path.Join(at.relative, entry.Name), at.depth+1
			s.visit(folder.Child(entry.Name), entry, inner)
		}
	}
}

func (s *scanner) visit(target vfs.Path, entry vfs.Entry, at position) {
	switch {
	case entry.Folder && entry.Link && target.Ext() != pack.Extension: // it might lead back up
	case entry.Folder:
		if entry.Link {
			if slices.Contains(s.linked, target.Resolved()) {
				return
			}
			s.linked = append(s.linked, target.Resolved())
		}
		s.scan(target, at)
	case vfs.IsArchiveName(entry.Name):
		folder, err := target.Enter()
		if err != nil {
			s.fail(target, fmt.Errorf("%s: %w", target, err))
			return
		}
		s.scan(folder, at)
	case !at.inPackage && target.Ext() == ded.Extension:
		s.definitions = append(s.definitions, target)
	case isSideFile(target):
	case !at.inPackage && (isModelName(entry.Name) || isPatchList(target)):
		s.addModel(target, at.relative)
	}
}

// addModel lists a player once, under the ID of its legs.
func (s *scanner) addModel(file vfs.Path, id string) {
	player := quake.PlayerFiles(file)
	if player == nil {
		s.add(&Asset{ID: id, file: file})
		return
	}
	if player[0] != file {
		return
	}
	asset := &Asset{ID: id, Title: quake.PlayerTitle(file), file: file}
	entries, _ := file.Dir().List()
	for _, entry := range entries {
		if quake.PlayerFiles(file.Dir().Child(entry.Name)) != nil {
			asset.aliases = append(asset.aliases, path.Join(path.Dir(id), entry.Name))
		}
	}
	s.add(asset)
}

// addThings puts the things of a classic pack before its loose model files.
func (s *scanner) addThings() {
	var report reading.Report
	files := slices.SortedStableFunc(slices.Values(s.definitions), func(a, b vfs.Path) int { // those that include others first
		return cmp.Compare(len(a.Dir().String()), len(b.Dir().String()))
	})
	things, loose := classic.Things(ded.New().Read(&report, files...)), s.assets
	if len(things) == 0 { // whoever asks them for timing hears of their faults
		return
	}
	s.report.Keep(report.Diagnostics...)
	s.assets = nil
	for _, thing := range things {
		s.add(&Asset{ID: thing.Source.Base() + "#" + thing.Name, file: thing.Source, thing: thing})
	}
	s.assets = append(s.assets, loose...)
}

func isSideFile(file vfs.Path) bool {
	_, isSide := studio.Owner(file)
	return isSide
}

// isPatchList looks into a file with no extension, since Newell's lists have none.
func isPatchList(file vfs.Path) bool {
	if file.Ext() != "" {
		return false
	}
	const largest = 4 << 20 // in an archive, a look unpacks all of it
	if entry, err := file.Stat(); err != nil || entry.Size > largest {
		return false
	}
	head, err := file.Head(256)
	return err == nil && bezier.IsNewell(text.Decode(head))
}

// addPackage reports whether the folder's models belong to the package.
func (s *scanner) addPackage(folder vfs.Path, at position, certain bool) bool {
	if err := s.limits.CheckExpansion(s.excess, maxExcess, "steps in the packages before it"); err != nil {
		s.fail(folder, fmt.Errorf("%s: %w", folder, err))
		return true
	}
	opened, excess, err := pack.Open(folder, at.prefix)
	s.excess += int64(excess)
	if err != nil {
		if certain {
			s.fail(folder, err)
		}
		return certain
	}
	s.packages = append(s.packages, opened)
	for _, declared := range opened.Assets {
		asset := &Asset{ID: declared.ID, Package: cmp.Or(opened.Title, opened.ID), file: folder, declared: declared}
		if s.taken[asset.ID] {
			asset.ID = path.Join(at.relative, asset.ID)
			s.report.Add(duplicateAsset, folder.String(), "another package declares %s too, so this one is listed as %s", declared.ID, asset.ID)
		}
		s.add(asset)
	}
	return len(opened.Assets) > 0
}
