package deform

import (
	"math"
	"math/cmplx"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// stepsPerSecond is the rate of Flex's springs, whatever the frame rate.
const stepsPerSecond = 30

// A spring is a particle tied to a goal. Its velocity is in units a step.
type spring struct{ position, velocity mgl64.Vec3 }

func (s *spring) offsetFrom(goal mgl64.Vec3) mgl32.Vec3 { return vecmath.To32(s.position.Sub(goal)) }

func placeAt(springs []spring, goals []mgl64.Vec3) {
	for i := range springs {
		springs[i] = spring{position: goals[i]}
	}
}

// springParams are a Flex's settings in units of one step.
type springParams struct {
	stiffness, damping float64
	force              mgl64.Vec3
}

func paramsOf(flex *scene.Flex) springParams {
	return springParams{flex.Strength / 100, flex.Sway / 100, vecmath.To64(flex.Gravity).Add(vecmath.To64(flex.Wind)).Mul(1.0 / (stepsPerSecond * stepsPerSecond))}
}

// step is semi-implicit Euler, as 3ds Max's Flex has it. For a fraction of a step under 1, the velocity still changes in
// full, so the result is only to be shown.
func (p springParams) step(springs []spring, goals []mgl64.Vec3, fraction float64) {
	for i := range springs {
		s, goal := &springs[i], &goals[i]
		for c := range 3 {
			v := s.velocity[c] + p.force[c]
			v += p.stiffness*(goal[c]-s.position[c]) - p.damping*v
			s.velocity[c] = v
			s.position[c] += fraction * v
		}
	}
}

// unforced returns the parameters for a difference between two points, on which a force has no effect.
func (p springParams) unforced() springParams {
	p.force = mgl64.Vec3{}
	return p
}

// residual returns the most that any spring has still to move, roughly, if its goal stays.
func (p springParams) residual(springs []spring, goals []mgl64.Vec3) (most float64) {
	for i, s := range springs {
		acceleration := p.force.Mul(1 - p.damping).Add(goals[i].Sub(s.position).Mul(p.stiffness))
		most = max(most, s.velocity.Len()+acceleration.Len())
	}
	return most / max(p.stiffness, 1e-3)
}

// maxDecaySteps is 20 minutes of steps. It bounds the replay of springs that never settle.
const maxDecaySteps = 36000

// decaySteps returns the steps in which a disturbance decays to far less than float32 can show.
func (p springParams) decaySteps() int {
	// The roots of z^2 - (2 - k - d) z + (1 - d) are what one step multiplies a disturbance by.
	half := complex(1-(p.stiffness+p.damping)/2, 0)
	root := cmplx.Sqrt(half*half - complex(1-p.damping, 0))
	slowest := max(cmplx.Abs(half+root), cmplx.Abs(half-root), 0.5)
	if slowest >= 1 {
		return maxDecaySteps
	}
	return int(min(math.Log(1e-12)/math.Log(slowest), maxDecaySteps))
}
