package scene

import (
	"path"
	"slices"
	"strings"
)

// A Retarget holds the pairs that overrule the automatic bone map of one file of animations.
type Retarget struct {
	File  string // as in Setup.Animations
	Bones []BonePair
}

// A BonePair says that a bone of a file of animations drives one of the model's. With no Source, nothing drives the
// model's bone, and with no Target, the file's bone drives nothing.
type BonePair struct{ Source, Target string }

// Equal compares the files and the pairs, whose order means nothing.
func (r Retarget) Equal(other Retarget) bool {
	return r.File == other.File && sameItems(r.Bones, other.Bones)
}

// FindRetarget returns the index of the bone map for a file of animations, or None. One that has the whole path comes
// before one that has only the file's name.
func (s *Setup) FindRetarget(file string) int {
	base := func(name string) string { return path.Base(strings.ReplaceAll(name, `\`, "/")) }
	if i := slices.IndexFunc(s.Retargets, func(r Retarget) bool { return r.File == file }); i >= 0 {
		return i
	}
	return slices.IndexFunc(s.Retargets, func(r Retarget) bool {
		return strings.EqualFold(base(r.File), base(file)) && !slices.Contains(s.Animations, r.File)
	})
}

// BonePairs returns those that the setup has for a file of animations.
func (s *Setup) BonePairs(file string) []BonePair {
	if i := s.FindRetarget(file); i != None {
		return s.Retargets[i].Bones
	}
	return nil
}

func cloneRetargets(retargets []Retarget) []Retarget {
	copied := slices.Clone(retargets)
	for i := range copied {
		copied[i].Bones = slices.Clone(copied[i].Bones)
	}
	return copied
}

func sameRetargets(a, b []Retarget) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(r Retarget) bool { return !slices.ContainsFunc(b, r.Equal) })
}

func rebaseRetargets(mine, old, later []Retarget) []Retarget {
	file := func(r Retarget) string { return r.File }
	subject := func(p BonePair) string {
		if p.Target == "" {
			return "\x00" + p.Source
		}
		return p.Target
	}
	merge := func(mine, old, later Retarget) Retarget {
		mine.Bones = rebaseByName(mine.Bones, old.Bones, later.Bones, subject, mergeWhole)
		return mine
	}
	return list[Retarget, string]{identity: file, name: file, equal: Retarget.Equal, merge: merge}.rebase(mine, old, later)
}

// A Join tells how the clips of another file came to be a model's.
type Join struct {
	Name string // the file, as Setup.Animations has it, or else its name
	Path string // where it lies on disk; empty if it does not
	// Clips holds, by the file's clip, the model's that was made of it, or None.
	Clips []int
	// Method says how the clips were retargeted. It is empty where their keys were taken as they are.
	Method string
	// Bones is the whole bone map.
	Bones []BonePair
	// Unmatched counts the file's bones that its clips move, and that drive nothing.
	Unmatched int
	// FirstUnmatched names one of them, which tells a finger from a limb.
	FirstUnmatched string
}
