package anim

import "github.com/go-gl/mathgl/mgl32"

// Shift is an Input that carries the whole model to an offset in the viewer's space, which shakes whatever flexes.
type Shift struct {
	Offset mgl32.Vec3
	// Seconds is how long the move takes.
	Seconds float64
}

// A glide is the latest shift, and where and when it began.
type glide struct {
	Shift
	from  mgl32.Vec3
	began float64
}

func (g *glide) at(seconds float64) mgl32.Vec3 {
	if g.over(seconds) {
		return g.Offset
	}
	return g.from.Add(g.Offset.Sub(g.from).Mul(float32(max(0, seconds-g.began) / g.Seconds)))
}

func (g *glide) over(seconds float64) bool { return g.Seconds <= 0 || seconds >= g.began+g.Seconds }

func (in Shift) apply(a *animator) {
	// One that replaces another of its tic must end up as if that had never been.
	if a.glide.began < a.now() {
		a.glide.from = a.glide.at(a.now())
	}
	a.glide.Shift, a.glide.began = in, a.now()
}

func (Shift) replaces(earlier Input) bool {
	_, same := earlier.(Shift)
	return same
}
