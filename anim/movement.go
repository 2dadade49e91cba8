package anim

import (
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/animator"
	"plinth/scene"
)

// A ClipWeight is one clip's share in a blend space.
type ClipWeight struct {
	Clip     string
	Sequence int // its index in the movement state
	Weight   float64
}

func clipWeights(weights [3]animator.ClipWeight) [3]ClipWeight {
	return [3]ClipWeight{ClipWeight(weights[0]), ClipWeight(weights[1]), ClipWeight(weights[2])}
}

// A Travel is where steering has taken the object. No pose includes it.
type Travel struct {
	Position mgl64.Vec3 // in the viewer's space
	Heading  float64    // degrees about +Y, which is to its left
}

// BlendSpace returns that of the movement state, or nil. It is only for reading.
func (r *Run) BlendSpace() *scene.BlendSpace { return r.animator.Sequencer.Blender.BlendSpace() }

// Velocity returns the object's velocity, rightward and forward: as it was set, and as damping has followed that.
func (r *Run) Velocity() (target, damped mgl64.Vec2) {
	return r.animator.Body.Thing.Velocity(), r.animator.Sequencer.Blender.Velocity(r.time)
}

// Turn returns how many degrees a second the object turns to its left.
func (r *Run) Turn() float64 { return r.animator.Body.Turn }

// Travel returns where the object is. It moves only as far as the movement state, if there is one, has the whole model.
func (r *Run) Travel() Travel { return Travel(r.animator.Travel(r.time)) }
