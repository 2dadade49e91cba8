package scene

import (
	"slices"
	"sync/atomic"
)

// A Serial tells a state or a sequence from the others while it is renamed and moved. A loaded one has none, which is 0.
type Serial uint64

var latestSerial atomic.Uint64

// Identified returns a copy in which all states and sequences have serials: their own, or else those of their namesakes
// in an earlier version, or else new ones.
func (s *Setup) Identified(earlier *Setup) Setup {
	taken := map[Serial]bool{} // a new one may have the name that another has given up
	for _, state := range s.States {
		taken[state.Serial] = true
		for _, sequence := range state.Sequences {
			taken[sequence.Serial] = true
		}
	}
	identify := func(serial *Serial, namesake Serial) {
		if *serial == 0 && !taken[namesake] {
			*serial = namesake
		}
		if *serial == 0 {
			*serial = Serial(latestSerial.Add(1))
		}
	}
	copied := s.Clone()
	for i := range copied.States {
		state := &copied.States[i]
		old := first(earlier.States, func(other State) bool { return other.Name == state.Name })
		identify(&state.Serial, old.Serial)
		old = first(earlier.States, func(other State) bool { return other.Serial == state.Serial })
		for k := range state.Sequences {
			sequence := &state.Sequences[k]
			identify(&sequence.Serial, first(old.Sequences, func(other Sequence) bool { return other.Clip == sequence.Clip }).Serial)
		}
	}
	return copied
}

// first returns the zero value if no item is wanted.
func first[T any](items []T, wanted func(T) bool) (found T) {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		return items[i]
	}
	return found
}

// Rebased takes the edits that led from one version of a file to this setup, and returns them applied to a later
// version. Where both changed a value, the edit wins. All three must be identified.
func (s *Setup) Rebased(from, onto *Setup) Setup {
	merged := Setup{
		States: list[State, Serial]{
			identity: func(s State) Serial { return s.Serial }, name: func(s State) string { return s.Name }, equal: State.Equal, merge: mergeState,
		}.rebase(s.States, from.States, onto.States),
		Hidden:      rebaseByName(s.Hidden, from.Hidden, onto.Hidden, func(name string) string { return name }, mergeWhole),
		Animations:  rebaseByName(s.Animations, from.Animations, onto.Animations, func(name string) string { return name }, mergeWhole),
		Attachments: rebaseByName(s.Attachments, from.Attachments, onto.Attachments, func(a Attachment) string { return a.Name }, mergeAttachment),
		Surfaces:    rebaseByName(s.Surfaces, from.Surfaces, onto.Surfaces, func(s Surface) string { return s.Mesh }, mergeSurface),
		Relinks:     rebaseByName(s.Relinks, from.Relinks, onto.Relinks, func(r Relink) string { return r.Texture }, mergeWhole),
		Retargets:   rebaseRetargets(s.Retargets, from.Retargets, onto.Retargets),
		Deformers:   s.Deformers.rebased(from.Deformers, onto.Deformers),
		Scenarios:   rebaseScenarios(s.Scenarios, from.Scenarios, onto.Scenarios),
	}
	return merged.Clone()
}

// follow takes the later value unless the old one was edited.
func follow[T comparable](mine *T, old, later T) {
	if *mine == old {
		*mine = later
	}
}

func followTimeline(mine **Timeline, old, later *Timeline) {
	if (*mine).Equal(old) {
		*mine = later
	}
}

func followNames(mine *[]string, old, later []string) {
	*mine = rebaseByName(*mine, old, later, func(name string) string { return name }, mergeWhole)
}

func mergeState(mine, old, later State) State {
	mine.Origin = later.Origin
	follow(&mine.Next, old.Next, later.Next)
	follow(&mine.Final, old.Final, later.Final)
	follow(&mine.Damping, old.Damping, later.Damping)
	follow(&mine.Key, old.Key, later.Key)
	follow(&mine.Button, old.Button, later.Button)
	followNames(&mine.InterruptedBy, old.InterruptedBy, later.InterruptedBy)
	followNames(&mine.EndedBy, old.EndedBy, later.EndedBy)
	followTimeline(&mine.Timeline, old.Timeline, later.Timeline)
	mine.Sequences = list[Sequence, Serial]{
		identity: func(s Sequence) Serial { return s.Serial }, name: func(s Sequence) string { return s.Clip }, equal: Sequence.Equal, merge: mergeSequence,
	}.rebase(mine.Sequences, old.Sequences, later.Sequences)
	return mine
}

func mergeSequence(mine, old, later Sequence) Sequence {
	mine.Origin = later.Origin
	follow(&mine.Chance, old.Chance, later.Chance)
	follow(&mine.Priority, old.Priority, later.Priority)
	follow(&mine.Looping, old.Looping, later.Looping)
	follow(&mine.AlwaysTrigger, old.AlwaysTrigger, later.AlwaysTrigger)
	follow(&mine.MustFinish, old.MustFinish, later.MustFinish)
	follow(&mine.Node, old.Node, later.Node)
	follow(&mine.Duration, old.Duration, later.Duration)
	follow(&mine.Blend, old.Blend, later.Blend)
	follow(&mine.Speed, old.Speed, later.Speed)
	follow(&mine.MinSpeed, old.MinSpeed, later.MinSpeed)
	follow(&mine.Phase, old.Phase, later.Phase)
	follow(&mine.Additive, old.Additive, later.Additive)
	if mine.HasVelocity == old.HasVelocity && mine.Velocity == old.Velocity {
		mine.HasVelocity = later.HasVelocity
		mine.Velocity = later.Velocity
	}
	followTimeline(&mine.Timeline, old.Timeline, later.Timeline)
	return mine
}

func mergeAttachment(mine, old, later Attachment) Attachment {
	follow(&mine.Path, old.Path, later.Path)
	follow(&mine.Node, old.Node, later.Node)
	follow(&mine.Offset, old.Offset, later.Offset)
	follow(&mine.Turn, old.Turn, later.Turn)
	follow(&mine.Scale, old.Scale, later.Scale)
	return mine
}

func mergeSurface(mine, old, later Surface) Surface {
	follow(&mine.Opacity, old.Opacity, later.Opacity)
	for kind := range mine.UVSets {
		follow(&mine.UVSets[kind], old.UVSets[kind], later.UVSets[kind])
	}
	return mine
}

// mergeWhole is for an item that holds only one value.
func mergeWhole[T comparable](mine, old, later T) T {
	follow(&mine, old, later)
	return mine
}

func rebaseByName[T comparable](mine, old, later []T, name func(T) string, merge func(mine, old, later T) T) []T {
	return list[T, string]{identity: name, name: name, equal: func(a, b T) bool { return a == b }, merge: merge}.rebase(mine, old, later)
}

// A list says how to merge three versions of a list, in which no two items share a name.
type list[T any, K comparable] struct {
	identity func(T) K
	name     func(T) string
	equal    func(a, b T) bool
	merge    func(mine, old, later T) T
}

func (l list[T, K]) index(items []T, item T) int {
	return slices.IndexFunc(items, func(other T) bool { return l.identity(other) == l.identity(item) })
}

func (l list[T, K]) rebase(mine, old, later []T) (merged []T) {
	reordered, previous := false, -1
	for _, item := range mine {
		was, is := l.index(old, item), l.index(later, item)
		if was >= 0 {
			reordered, previous = reordered || was < previous, was
		}
		switch {
		case was >= 0 && is >= 0:
			merged = append(merged, l.merge(item, old[was], later[is]))
		case was < 0 || !l.equal(item, old[was]): // added or edited here, so it outlives its removal there
			merged = append(merged, item)
		}
	}
	if !reordered {
		l.orderAs(later, merged)
	}
	for i, item := range later {
		if l.index(old, item) < 0 && !slices.ContainsFunc(merged, func(other T) bool { return l.name(other) == l.name(item) }) {
			merged = slices.Insert(merged, min(i, len(merged)), item)
		}
	}
	return merged
}

// orderAs puts the items that the model has in its order. The others stay in their places.
func (l list[T, K]) orderAs(model, items []T) {
	shared := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return l.index(model, item) < 0 })
	slices.SortStableFunc(shared, func(a, b T) int { return l.index(model, a) - l.index(model, b) })
	for i, item := range items {
		if l.index(model, item) >= 0 {
			items[i], shared = shared[0], shared[1:]
		}
	}
}
