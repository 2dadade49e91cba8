package animator

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// settlingTime is how many time constants a damped velocity takes to arrive.
const settlingTime = 10

// A dampedVelocity approaches its target exponentially.
type dampedVelocity struct {
	from, to mgl64.Vec2
	start    float64
}

// SetVelocity sets the object's velocity, rightward and forward. It faces south, so its right is west.
func (a *Animator) SetVelocity(velocity mgl64.Vec2) {
	a.Thing.Momentum = mgl32.Vec3{0 - float32(velocity[0]), 0 - float32(velocity[1]), 0}
}

// TargetVelocity returns the object's velocity as it was set. The subtractions leave no negative zero.
func (a *Animator) TargetVelocity() mgl64.Vec2 {
	return mgl64.Vec2{0 - float64(a.Thing.Momentum[0]), 0 - float64(a.Thing.Momentum[1])}
}

// Velocity returns the object's velocity after damping, at a time from the latest tic on.
func (a *Animator) Velocity(seconds float64) mgl64.Vec2 {
	v := &a.velocity
	if a.space == nil {
		return v.to
	}
	damping, elapsed := a.states[a.movement].Damping, max(0, seconds-v.start)
	if elapsed >= settlingTime*damping {
		return v.to
	}
	return v.to.Add(v.from.Sub(v.to).Mul(math.Exp(-elapsed / damping)))
}

// followVelocity takes the object's velocity as the target. The one that a run begins with is not damped.
func (a *Animator) followVelocity() (changed bool) {
	target := a.TargetVelocity()
	if target == a.velocity.to {
		return false
	}
	from := a.Velocity(a.Now())
	if a.tic == 0 {
		from = target
	}
	a.velocity = dampedVelocity{from: from, to: target, start: a.Now()}
	return true
}

// A Travel has the fields of anim.Travel.
type Travel struct {
	Position mgl64.Vec3
	Heading  float64
}

// SetTurn sets how many degrees a second the object turns to its left.
func (a *Animator) SetTurn(degrees float64) { a.turn = degrees }

// Turn returns what SetTurn has set.
func (a *Animator) Turn() float64 { return a.turn }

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
	velocity := a.Velocity(a.Now())
	if velocity == (mgl64.Vec2{}) && a.turn == 0 {
		return travel
	}
	step := mgl64.Vec3{-velocity[0], 0, velocity[1]}.Mul(seconds * a.mobility())
	travel.Position = travel.Position.Add(mgl64.Rotate3DY(mgl64.DegToRad(travel.Heading)).Mul3x1(step))
	if a.final == scene.None {
		travel.Heading += a.turn * seconds
	}
	return travel
}
