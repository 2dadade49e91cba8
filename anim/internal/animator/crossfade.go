package animator

import (
	"slices"

	"plinth/scene"
)

// maxFading bounds the work when long fades follow one another on every tic.
const maxFading = 32

// fadeOutTrack takes the active track off a node's layer. It goes on playing under what fades in over it.
func (a *Animator) fadeOutTrack(node string) {
	if i := FindLayer(a.active, node); i >= 0 {
		a.fading = append(a.fading[max(0, len(a.fading)-maxFading):], a.active[i])
		a.active = slices.Delete(a.active, i, i+1)
	}
}

// fadeOutLayer gives a track's nodes back to the layers of their ancestors, over some seconds.
func (a *Animator) fadeOutLayer(t Track, seconds float64) {
	a.fadeOutTrack(t.Node)
	empty := Track{Sequence: scene.Sequence{Node: t.Node, Blend: seconds}, ClipIndex: scene.None, rootNode: t.rootNode, startTime: a.Now()}
	a.fading = append(a.fading, empty)
	a.dropHiddenFades()
}

func (a *Animator) advanceFades() {
	for i := range a.fading {
		a.fading[i].time = a.fading[i].timeAfter(TicSeconds)
	}
	a.dropHiddenFades()
}

// dropHiddenFades removes the fading tracks that have no effect on the pose any more.
func (a *Animator) dropHiddenFades() {
	for i := len(a.fading) - 1; i >= 0; i-- {
		t := &a.fading[i]
		overrides := func(other Track) bool { return other.Node == t.Node && other.weight(a.Now()) == 1 }
		if slices.ContainsFunc(a.active, overrides) || slices.ContainsFunc(a.fading[i+1:], overrides) {
			a.fading = slices.Delete(a.fading, i, i+1)
		}
	}
	for i := 0; i < len(a.fading); i++ {
		if t := &a.fading[i]; t.ClipIndex == scene.None && FindLayer(a.fading, t.Node) == i { // it has nothing to fade out
			a.fading = slices.Delete(a.fading, i, i+1)
			i--
		}
	}
}

func (a *Animator) crossfading() bool {
	return len(a.fading) > 0 || slices.ContainsFunc(a.active, func(t Track) bool { return t.weight(a.Now()) < 1 })
}
