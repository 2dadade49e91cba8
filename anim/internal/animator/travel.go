package animator

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// SetVelocity sets the object's velocity, rightward and forward. It faces south, so its right is west.
func (t *Thing) SetVelocity(velocity mgl64.Vec2) {
	t.Momentum = mgl32.Vec3{0 - float32(velocity[0]), 0 - float32(velocity[1]), 0}
}

// Velocity returns the object's velocity as it was set. The subtractions leave no negative zero.
func (t *Thing) Velocity() mgl64.Vec2 {
	return mgl64.Vec2{0 - float64(t.Momentum[0]), 0 - float64(t.Momentum[1])}
}

// A Travel has the fields of anim.Travel.
type Travel struct {
	Position mgl64.Vec3
	Heading  float64
}

// mobility returns how far the velocity carries the object, from 0 to 1: as far as the movement has its layer.
func (a *Animator) mobility() float64 {
	if a.movement == scene.None {
		if a.final != scene.None {
			return 0
		}
		return 1
	}
	mobility := 0.0
	for _, tracks := range [2][]Track{a.fading, a.active} {
		for i := range tracks {
			t := &tracks[i]
			if t.state == a.movement && !t.held {
				mobility += (1 - mobility) * t.weight(a.Now())
			} else if t.Layer() == (Layer{}) {
				mobility *= 1 - t.weight(a.Now())
			}
		}
	}
	return mobility
}

// Travel returns where the velocity and the turning have taken the object, between the latest tic and the next.
func (a *Animator) Travel(seconds float64) Travel { return a.travelAfter(a.sinceTic(seconds)) }

func (a *Animator) travelAfter(seconds float64) Travel {
	travel := a.travel
	velocity := a.Blender.Velocity(a.Now())
	if velocity == (mgl64.Vec2{}) && a.Turn == 0 {
		return travel
	}
	step := mgl64.Vec3{-velocity[0], 0, velocity[1]}.Mul(seconds * a.mobility())
	travel.Position = travel.Position.Add(mgl64.Rotate3DY(mgl64.DegToRad(travel.Heading)).Mul3x1(step))
	if a.final == scene.None {
		travel.Heading += a.Turn * seconds
	}
	return travel
}
