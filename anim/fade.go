package anim

import (
	"slices"

	"plinth/scene"
)

// mostFading bounds the work when long fades follow one another on every tic.
const mostFading = 32

// retire takes what plays off a node. It goes on moving under what fades in over it.
func (a *animator) retire(node string) {
	if i := onNode(a.active, node); i >= 0 {
		a.fading = append(a.fading[max(0, len(a.fading)-mostFading):], a.active[i])
		a.active = slices.Delete(a.active, i, i+1)
	}
}

// release gives a layer's node back to the layers above it, over some seconds.
func (a *animator) release(e entry, seconds float64) {
	a.retire(e.Node)
	gap := entry{Sequence: scene.Sequence{Node: e.Node, Blend: seconds}, clip: scene.None, node: e.node, began: a.now()}
	a.fading = append(a.fading, gap)
	a.dropCovered()
}

func (a *animator) advanceFades() {
	for i := range a.fading {
		a.fading[i].time = a.fading[i].timeAfter(ticSeconds)
	}
	a.dropCovered()
}

// dropCovered forgets what no longer shows through.
func (a *animator) dropCovered() {
	for i := len(a.fading) - 1; i >= 0; i-- {
		e := &a.fading[i]
		covers := func(other entry) bool { return other.Node == e.Node && other.weight(a.now()) == 1 }
		if slices.ContainsFunc(a.active, covers) || slices.ContainsFunc(a.fading[i+1:], covers) {
			a.fading = slices.Delete(a.fading, i, i+1)
		}
	}
	for i := 0; i < len(a.fading); i++ {
		if e := &a.fading[i]; e.clip == scene.None && onNode(a.fading, e.Node) == i { // a gap over nothing
			a.fading = slices.Delete(a.fading, i, i+1)
			i--
		}
	}
}

// fadingIn reports whether any layer is still on its way from one pose to another.
func (a *animator) fadingIn() bool {
	return len(a.fading) > 0 || slices.ContainsFunc(a.active, func(e entry) bool { return e.weight(a.now()) < 1 })
}
