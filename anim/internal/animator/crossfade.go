package animator

import (
	"slices"

	"plinth/scene"
)

// maxFading bounds the work when long fades follow one another on every tic.
const maxFading = 32

// fadeOutTrack takes the active track off a layer. It goes on playing under what fades in over it.
func (a *Animator) fadeOutTrack(layer Layer) {
	if i := FindLayer(a.active, layer); i >= 0 {
		a.fading = append(a.fading[max(0, len(a.fading)-maxFading):], a.active[i])
		a.active = slices.Delete(a.active, i, i+1)
	}
}

// fadeOutLayer gives a track's nodes back to the layers of their ancestors, over some seconds.
func (a *Animator) fadeOutLayer(t Track, seconds float64) {
	a.fadeOutTrack(t.Layer())
	empty := Track{
		Sequence: scene.Sequence{Node: t.Node, Additive: t.Additive, Blend: seconds}, ClipIndex: scene.None,
		state: t.state, rootNode: t.rootNode, startTime: a.Now(), held: true,
	}
	a.fading = append(a.fading, empty)
	a.dropHiddenFades()
}

func (a *Animator) advanceFades() {
	for i := range a.fading {
		if t := &a.fading[i]; t.mixes() {
			t.advancePhase()
		} else {
			t.time = t.timeAfter(TicSeconds)
		}
	}
	a.dropHiddenFades()
}

// dropHiddenFades removes the fading tracks that have no effect on the pose any more.
func (a *Animator) dropHiddenFades() {
	for i := len(a.fading) - 1; i >= 0; i-- {
		t := &a.fading[i]
		overrides := func(other Track) bool { return other.Layer() == t.Layer() && other.weight(a.Now()) == 1 }
		if slices.ContainsFunc(a.active, overrides) || slices.ContainsFunc(a.fading[i+1:], overrides) {
			a.fading = slices.Delete(a.fading, i, i+1)
		}
	}
	for i := 0; i < len(a.fading); i++ {
		if t := &a.fading[i]; t.ClipIndex == scene.None && FindLayer(a.fading, t.Layer()) == i { // it has nothing to fade out
			a.fading = slices.Delete(a.fading, i, i+1)
			i--
		}
	}
}

func (a *Animator) crossfading() bool {
	return len(a.fading) > 0 || slices.ContainsFunc(a.active, func(t Track) bool { return t.weight(a.Now()) < 1 })
}
