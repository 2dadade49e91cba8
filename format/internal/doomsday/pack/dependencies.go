package pack

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	"plinth/format/internal/doomsday/ded"
	"plinth/format/internal/reading"
)

var missingPackage = reading.Warning("package-missing", "Open it too, or put it in the same folder as this package.")

// Dependencies are what an asset can draw on outside its own package.
type Dependencies struct {
	Open []*Package
	// Siblings reads the packages in the same folder. It is called only for something that no open package has.
	Siblings func() []*Package
	// Collection reads those in the folders around it. It is called only for a shader that none of the others has, and may be nil.
	Collection  func() []*Package
	Definitions iter.Seq[ded.Source]
}

// A packageSet is the packages that count as loaded along with one.
type packageSet struct {
	loaded     []*Package // its own first
	siblings   func() []*Package
	collection func() []*Package
	report     *reading.Report
}

func newPackageSet(own *Package, dependencies Dependencies, report *reading.Report) *packageSet {
	s := &packageSet{loaded: []*Package{own}, siblings: sync.OnceValue(dependencies.Siblings), collection: dependencies.Collection, report: report}
	for _, p := range dependencies.Open {
		s.load(p)
	}
	s.require(own, map[*Package]bool{})
	return s
}

func (s *packageSet) load(p *Package) {
	if !slices.Contains(s.loaded, p) {
		s.loaded = append(s.loaded, p)
	}
}

// require loads what a package requires and recommends, and so on from there. The versions it asks for go first.
func (s *packageSet) require(p *Package, seen map[*Package]bool) {
	seen[p] = true
	top := p.top(s.report)
	for _, key := range []string{"requires", "recommends"} {
		for _, entry := range top.texts(key) {
			var found *Package
			for _, alternative := range strings.Fields(entry) {
				id, version, _ := strings.Cut(alternative, "_")
				if found == nil {
					found = s.best(func(c *Package) bool {
						return strings.EqualFold(c.ID, id) && (version == "" || compareVersions(c.Version, version) == 0)
					})
				}
			}
			switch {
			case found == nil && key == "requires":
				s.report.Add(missingPackage, top.whereIs(key), "%s requires the package %s, which was not found", p.ID, entry)
			case found != nil && !seen[found]:
				s.loaded = slices.DeleteFunc(s.loaded, func(c *Package) bool { return c != s.loaded[0] && c.ID == found.ID && c != found })
				s.load(found)
				s.require(found, seen)
			}
		}
	}
}

// best returns the highest version among the loaded packages that fit or, failing those, the siblings.
func (s *packageSet) best(fits func(*Package) bool) *Package {
	for _, candidates := range []func() []*Package{func() []*Package { return s.loaded }, s.siblings} {
		if fitting := slices.DeleteFunc(slices.Clone(candidates()), func(p *Package) bool { return !fits(p) }); len(fitting) > 0 {
			return slices.MaxFunc(fitting, func(a, b *Package) int { return compareVersions(a.Version, b.Version) })
		}
	}
	return nil
}

// find returns the package that a path under /packs/ names, or warns.
func (s *packageSet) find(id, where string) *Package {
	named := func(p *Package) bool {
		return strings.EqualFold(p.ID, id) || p.alias != "" && strings.EqualFold(p.alias, id)
	}
	if named(s.loaded[0]) {
		return s.loaded[0]
	}
	found := s.best(named)
	if found == nil {
		s.report.Add(missingPackage, where, "the path is in the package %s, which was not found", id)
	}
	return found
}

// compareVersions takes absent numbers as 0, and ignores a label after a dash.
func compareVersions(a, b string) int {
	numbers := func(version string) (parts [4]int) {
		version, _, _ = strings.Cut(version, "-")
		for i, part := range strings.SplitN(version, ".", len(parts)) {
			parts[i], _ = strconv.Atoi(part)
		}
		return parts
	}
	x, y := numbers(a), numbers(b)
	return slices.Compare(x[:], y[:])
}
