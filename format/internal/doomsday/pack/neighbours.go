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

// Surroundings are what an asset can draw on outside its own package.
type Surroundings struct {
	Open []*Package
	// Siblings reads the packages in the same folder. It is called only for something that no open package has.
	Siblings    func() []*Package
	Definitions iter.Seq[ded.Source]
}

// A neighbourhood is the packages that count as loaded along with one.
type neighbourhood struct {
	loaded   []*Package // its own first
	siblings func() []*Package
	report   *reading.Report
}

func newNeighbourhood(own *Package, around Surroundings, report *reading.Report) *neighbourhood {
	n := &neighbourhood{loaded: []*Package{own}, siblings: sync.OnceValue(around.Siblings), report: report}
	for _, p := range around.Open {
		n.load(p)
	}
	n.require(own, map[*Package]bool{})
	return n
}

func (n *neighbourhood) load(p *Package) {
	if !slices.Contains(n.loaded, p) {
		n.loaded = append(n.loaded, p)
	}
}

// require loads what a package requires and recommends, and so on from there. The versions it asks for go first.
func (n *neighbourhood) require(p *Package, seen map[*Package]bool) {
	seen[p] = true
	top := p.top(n.report)
	for _, key := range []string{"requires", "recommends"} {
		for _, entry := range top.texts(key) {
			var found *Package
			for _, alternative := range strings.Fields(entry) {
				id, version, _ := strings.Cut(alternative, "_")
				if found == nil {
					found = n.best(func(c *Package) bool {
						return strings.EqualFold(c.ID, id) && (version == "" || compareVersions(c.Version, version) == 0)
					})
				}
			}
			switch {
			case found == nil && key == "requires":
				n.report.Add(missingPackage, top.whereIs(key), "%s requires the package %s, which was not found", p.ID, entry)
			case found != nil && !seen[found]:
				n.loaded = slices.DeleteFunc(n.loaded, func(c *Package) bool { return c != n.loaded[0] && c.ID == found.ID && c != found })
				n.load(found)
				n.require(found, seen)
			}
		}
	}
}

// best returns the highest version among the loaded packages that fit or, failing those, the siblings.
func (n *neighbourhood) best(fits func(*Package) bool) *Package {
	for _, candidates := range []func() []*Package{func() []*Package { return n.loaded }, n.siblings} {
		if fitting := slices.DeleteFunc(slices.Clone(candidates()), func(p *Package) bool { return !fits(p) }); len(fitting) > 0 {
			return slices.MaxFunc(fitting, func(a, b *Package) int { return compareVersions(a.Version, b.Version) })
		}
	}
	return nil
}

// find returns the package that a path under /packs/ names, or warns.
func (n *neighbourhood) find(id, where string) *Package {
	named := func(p *Package) bool {
		return strings.EqualFold(p.ID, id) || p.alias != "" && strings.EqualFold(p.alias, id)
	}
	if named(n.loaded[0]) {
		return n.loaded[0]
	}
	found := n.best(named)
	if found == nil {
		n.report.Add(missingPackage, where, "the path is in the package %s, which was not found", id)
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
