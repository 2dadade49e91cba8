package anim

import (
	"math"
	"math/cmplx"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// flexRate is the steps a second of Flex's springs, whatever the frame rate.
const flexRate = 30

// A spring is a particle tied to a target. Its velocity is in units a step.
type spring struct{ position, velocity mgl64.Vec3 }

// A springLaw is a Flex's settings as one step uses them.
type springLaw struct {
	stiffness, damping float64
	force              mgl64.Vec3
}

func lawOf(flex *scene.Flex) springLaw {
	return springLaw{flex.Strength / 100, flex.Sway / 100, widen(flex.Gravity).Add(widen(flex.Wind)).Mul(1.0 / (flexRate * flexRate))}
}

// step is semi-implicit Euler, as 3ds Max's Flex has it. For a share of a step under 1, the velocity still changes in
// full, so the result is only to be shown.
func (law springLaw) step(springs []spring, targets []mgl64.Vec3, share float64) {
	for i := range springs {
		s, target := &springs[i], &targets[i]
		for c := range 3 {
			v := s.velocity[c] + law.force[c]
			v += law.stiffness*(target[c]-s.position[c]) - law.damping*v
			s.velocity[c] = v
			s.position[c] += share * v
		}
	}
}

// unforced is the law for a difference between two points, on which a force has no effect.
func (law springLaw) unforced() springLaw {
	law.force = mgl64.Vec3{}
	return law
}

// unrest returns the most that any spring has still to move, roughly, if its target stays.
func (law springLaw) unrest(springs []spring, targets []mgl64.Vec3) (most float64) {
	for i, s := range springs {
		pull := law.force.Mul(1 - law.damping).Add(targets[i].Sub(s.position).Mul(law.stiffness))
		most = max(most, s.velocity.Len()+pull.Len())
	}
	return most / max(law.stiffness, 1e-3)
}

// longestMemory is 20 minutes of steps. It bounds the replay of springs that never settle.
const longestMemory = 36000

// memory returns the steps after which a spring has forgotten where it began, to far less than float32 can show.
func (law springLaw) memory() int {
	// The roots of z^2 - (2 - k - d) z + (1 - d) are what one step multiplies a disturbance by.
	half := complex(1-(law.stiffness+law.damping)/2, 0)
	root := cmplx.Sqrt(half*half - complex(1-law.damping, 0))
	slowest := max(cmplx.Abs(half+root), cmplx.Abs(half-root), 0.5)
	if slowest >= 1 {
		return longestMemory
	}
	return int(min(math.Log(1e-12)/math.Log(slowest), longestMemory))
}
