package animator

import (
	"slices"

	"plinth/scene"
)

// maxFading bounds the work when long fades follow one another on every tic.
const maxFading = 32

// A trackSet is all that plays, waits or fades out.
type trackSet struct {
	active  []Track // one for each layer at most
	pending []Track // likewise
	fading  []Track // oldest first; one with no clip fades its layer out
	lastID  int
}

// Active returns the tracks that play. They are only for reading.
func (s *trackSet) Active() []Track { return s.active }

// Pending returns the tracks that wait. They are only for reading.
func (s *trackSet) Pending() []Track { return s.pending }

func (s *trackSet) clone() trackSet {
	return trackSet{active: slices.Clone(s.active), pending: slices.Clone(s.pending), fading: slices.Clone(s.fading), lastID: s.lastID}
}

func (s *trackSet) findTrack(id int) *Track {
	if i := slices.IndexFunc(s.active, func(t Track) bool { return t.ID == id }); i >= 0 {
		return &s.active[i]
	}
	return nil
}

// hasPoseToFadeFrom is false where that would be the rest pose.
func (s *trackSet) hasPoseToFadeFrom(t *Track) bool {
	if t.Blended {
		return FindLayer(s.active, Layer{}) >= 0 || FindLayer(s.active, t.Layer()) >= 0
	}
	return t.Additive || slices.ContainsFunc(s.active, func(other Track) bool { return !other.Additive })
}

// fadeOutTrack takes the active track off a layer. It goes on playing under what fades in over it.
func (s *trackSet) fadeOutTrack(layer Layer) {
	if i := FindLayer(s.active, layer); i >= 0 {
		s.fading = append(s.fading[max(0, len(s.fading)-maxFading):], s.active[i])
		s.active = slices.Delete(s.active, i, i+1)
	}
}

// fadeOutLayer gives a track's nodes back to the layers of their ancestors, over some seconds.
func (s *trackSet) fadeOutLayer(t Track, now, seconds float64) {
	s.fadeOutTrack(t.Layer())
	empty := Track{
		Sequence: scene.Sequence{Node: t.Node, Additive: t.Additive, Blend: seconds}, ClipIndex: scene.None,
		state: t.state, rootNode: t.rootNode, startTime: now, held: true,
	}
	s.fading = append(s.fading, empty)
	s.dropHiddenFades(now)
}

func (s *trackSet) advanceFades(now float64) {
	for i := range s.fading {
		if t := &s.fading[i]; t.mixes() {
			t.advancePhase()
		} else {
			t.time = t.timeAfter(TicSeconds)
		}
	}
	s.dropHiddenFades(now)
}

// dropHiddenFades removes the fading tracks that have no effect on the pose any more.
func (s *trackSet) dropHiddenFades(now float64) {
	for i := len(s.fading) - 1; i >= 0; i-- {
		t := &s.fading[i]
		overrides := func(other Track) bool { return other.Layer() == t.Layer() && other.weight(now) == 1 }
		if slices.ContainsFunc(s.active, overrides) || slices.ContainsFunc(s.fading[i+1:], overrides) {
			s.fading = slices.Delete(s.fading, i, i+1)
		}
	}
	for i := 0; i < len(s.fading); i++ {
		if t := &s.fading[i]; t.ClipIndex == scene.None && FindLayer(s.fading, t.Layer()) == i { // it has nothing to fade out
			s.fading = slices.Delete(s.fading, i, i+1)
			i--
		}
	}
}

func (s *trackSet) crossfading(now float64) bool {
	return len(s.fading) > 0 || slices.ContainsFunc(s.active, func(t Track) bool { return t.weight(now) < 1 })
}
