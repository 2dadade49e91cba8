package main

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// A pose rotates bones from the bind pose, and translates the hips.
type pose struct {
	rotations  map[string]mgl64.Quat
	rootOffset vec
}

// A clip gives the pose at each normalised time, from 0 to 1.
type clip struct {
	name    string
	seconds float64
	at      func(t float64) pose
}

var clips = []clip{
	{"attack", 0.9, attack}, {"death", 1.6, death}, {"idle", 2.4, idle}, {"look", 2.4, look}, {"pain", 0.7, pain}, {"walk", 0.8, walk},
}

// steerableClips are those of the robot that has a blend space.
var steerableClips = append([]clip{
	{"run", 0.5, run}, {"back", 0.8, func(t float64) pose { return walk(0.5 - t) }},
	{"left", 16.0 / 30, func(t float64) pose { return sidestep(t, 1) }}, {"right", 16.0 / 30, func(t float64) pose { return sidestep(t, -1) }},
}, clips...)

func wave(t float64) float64 { return math.Sin(2 * math.Pi * t) }

// keys interpolates keyframes, given as pairs of time and value, with smoothstep.
func keys(t float64, pairs ...float64) float64 {
	for i := 2; i < len(pairs); i += 2 {
		if t <= pairs[i] {
			return pairs[i-1] + (pairs[i+1]-pairs[i-1])*smoothstep(pairs[i-2], pairs[i], t)
		}
	}
	return pairs[len(pairs)-1]
}

// stance is the easy standing pose that every clip starts from, with the hips moved and the feet planted.
func stance(rootOffset vec) pose {
	p := pose{rotations: map[string]mgl64.Quat{}, rootOffset: rootOffset.Sub(vec{0, 0.012, 0})}
	for _, side := range []string{"L", "R"} {
		p.plant(side, 0, 0, 0)
		p.arm(side, 0, 0, 14)
	}
	return p
}

// plant is two-bone IK: it bends a leg so that its foot stands that far forward and that high, with its toes tipped down so far.
func (p pose) plant(side string, forward, lift, tip float64) {
	const length = hipHeight - kneeHeight // of the shin too
	ahead := forward - p.rootOffset[2]
	down := hipHeight + p.rootOffset[1] - ankleHeight - lift
	swing := mgl64.RadToDeg(math.Atan2(ahead, down))
	bend := mgl64.RadToDeg(math.Acos(min(1, math.Hypot(ahead, down)/(2*length))))
	p.rotations["thigh."+side] = euler(-swing-bend, 0, 0)
	p.rotations["knee."+side] = euler(2*bend, 0, 0)
	p.rotations["foot."+side] = euler(swing-bend+tip, 0, 0)
}

// arm swings an arm forward, raises it sideways and bends its elbow.
func (p pose) arm(side string, forward, outward, bend float64) {
	if side == "R" {
		outward = -outward
	}
	p.rotations["shoulder."+side] = euler(-forward, 0, outward)
	p.rotations["elbow."+side] = euler(-bend, 0, 0)
}

// wag sends a wave down the tail, and lifts it.
func (p pose) wag(phase, degrees, lift float64) {
	for i := range 4 {
		p.rotations[fmt.Sprint("tail", i+1)] = euler(lift, degrees*wave(phase-0.13*float64(i)), 0)
	}
}

func idle(t float64) pose {
	p := stance(vec{0, 0.011 * (math.Cos(4*math.Pi*t) - 1), 0})
	p.rotations["chest"] = euler(1.5*wave(2*t), 3*wave(t), 0)
	p.rotations["head"] = euler(2*wave(2*t-0.15), -2*wave(t), 2.5*wave(t))
	p.rotations["antenna"] = euler(7*wave(2*t-0.3), 0, 8*wave(t-0.2))
	p.arm("L", 3*wave(t), 2*wave(2*t-0.1), 14)
	p.arm("R", -3*wave(t), 2*wave(2*t-0.1), 14)
	p.wag(t, 11, 0)
	return p
}

func look(t float64) pose {
	p := idle(t)
	glance := func(t float64) float64 { return keys(t, 0, 0, 0.16, 1, 0.36, 1, 0.56, -1, 0.8, -1, 1, 0) }
	p.rotations["chest"] = p.rotations["chest"].Mul(euler(0, 10*glance(t), 0))
	p.rotations["head"] = p.rotations["head"].Mul(euler(-5*math.Abs(glance(t)), 32*glance(t), -6*glance(t)))
	return p
}

func walk(t float64) pose {
	p := stance(vec{0, -0.022 - 0.016*math.Cos(4*math.Pi*t), 0})
	for side, phase := range map[string]float64{"L": t, "R": t + 0.5} {
		stride := math.Cos(2 * math.Pi * phase)
		airborne := max(0, -wave(phase))
		p.plant(side, 0.15*stride, 0.085*airborne, -22*airborne*stride)
		p.arm(side, -32*stride, 3, 28-14*stride)
	}
	swing := math.Cos(2 * math.Pi * t)
	p.rotations["chest"] = euler(5, 9*swing, 3*wave(t))
	p.rotations["head"] = euler(-3+2.5*wave(2*t), -7*swing, -4*wave(t))
	p.rotations["antenna"] = euler(-8+14*wave(2*t-0.2), 0, 9*wave(t-0.2))
	p.wag(t, 17, 3)
	return p
}

// run has its feet in step with the walk's: the left one lands at 0.
func run(t float64) pose {
	p := stance(vec{0, -0.06 - 0.028*math.Cos(4*math.Pi*(t-0.08)), 0})
	for side, phase := range map[string]float64{"L": t, "R": t + 0.5} {
		stride := math.Cos(2 * math.Pi * phase)
		airborne := max(0, -wave(phase))
		p.plant(side, 0.24*stride, 0.19*airborne, -34*airborne*stride)
		p.arm(side, -52*stride, 10, 80-16*stride)
	}
	swing := math.Cos(2 * math.Pi * t)
	p.rotations["chest"] = euler(15, 13*swing, 2*wave(t))
	p.rotations["head"] = euler(-11+3*wave(2*t), -10*swing, -3*wave(t))
	p.rotations["antenna"] = euler(-26+14*wave(2*t-0.2), 0, 9*wave(t-0.2))
	p.wag(t, 12, 10)
	return p
}

// sidestep goes toward +X, which is the robot's left, or with -1 the other way.
func sidestep(t, toward float64) pose {
	p := stance(vec{0, -0.03 - 0.01*math.Cos(4*math.Pi*t), 0})
	for side, phase := range map[string]float64{"L": t, "R": t + 0.5} {
		p.plant(side, 0, 0.07*max(0, -wave(phase)), 0)
		roll := mgl64.RadToDeg(math.Atan2(0.07*toward*math.Cos(2*math.Pi*phase), hipHeight+p.rootOffset[1]-ankleHeight))
		p.rotations["thigh."+side] = euler(0, 0, roll).Mul(p.rotations["thigh."+side])
		p.rotations["foot."+side] = p.rotations["foot."+side].Mul(euler(0, 0, -roll))
		p.arm(side, 8, 12+4*wave(phase), 34)
	}
	p.rotations["chest"] = euler(3, 0, -5*toward+2*wave(t))
	p.rotations["head"] = euler(0, 14*toward, 3*toward)
	p.rotations["antenna"] = euler(0, 0, 10*toward+9*wave(t-0.2))
	p.wag(t, 14, 3)
	return p
}

func attack(t float64) pose {
	wind := keys(t, 0, 0, 0.28, 1, 0.42, 0)
	hit := keys(t, 0.28, 0, 0.42, 1, 0.62, 1, 1, 0)
	p := stance(vec{0, -0.04*wind - 0.06*hit, -0.05*wind + 0.12*hit})
	p.plant("L", 0.24*hit, 0.07*math.Sin(math.Pi*hit), 0)
	p.rotations["chest"] = euler(-6*wind+12*hit, -38*wind+36*hit, 0)
	p.rotations["head"] = euler(6*wind-8*hit, 30*wind-30*hit, 0)
	p.rotations["antenna"] = euler(keys(t, 0.3, 0, 0.42, -35, 0.55, 28, 0.7, -14, 0.85, 6, 1, 0), 0, 0)
	p.arm("R", -48*wind+100*hit, 22*wind+8*hit, 14+95*wind-14*hit)
	p.arm("L", 38*wind-42*hit, 8*hit, 14+55*wind+70*hit)
	p.wag(t, 11, 12*hit)
	return p
}

func pain(t float64) pose {
	hurt := keys(t, 0, 0, 0.18, 1, 0.45, 0.8, 1, 0)
	p := stance(vec{0, -0.05 * hurt, -0.09 * hurt})
	p.rotations["chest"] = euler(-20*hurt, -10*hurt, 5*hurt)
	p.rotations["head"] = euler(-16*hurt, 16*hurt*wave(3*t), 9*hurt)
	p.rotations["antenna"] = euler(40*hurt*wave(3*t), 0, 0)
	p.arm("L", 45*hurt, 42*hurt, 14+50*hurt)
	p.arm("R", 30*hurt, 55*hurt, 14+60*hurt)
	p.wag(t, 11, 16*hurt)
	return p
}

// death staggers, drops onto its seat, and slumps there.
func death(t float64) pose {
	reel := keys(t, 0, 0, 0.12, 1, 0.3, 0.7, 0.55, 0)
	fall := math.Pow(mgl64.Clamp((t-0.25)/0.25, 0, 1), 2)
	bounce := keys(t, 0.5, 0, 0.57, 1, 0.65, 0)
	slump := keys(t, 0.52, 0, 0.78, 1.08, 0.9, 0.97, 1, 1)
	p := stance(vec{0, -0.41*fall + 0.04*bounce, -0.07*reel - 0.16*fall})
	for side, outward := range map[string]float64{"L": 1, "R": -1} {
		p.plant(side, 0.195*fall, 0.03*fall+0.06*bounce, -68*fall)
		p.rotations["thigh."+side] = euler(0, 20*outward*fall, 0).Mul(p.rotations["thigh."+side])
		p.arm(side, 55*reel+8*slump, 50*reel+25*bounce+6*slump, 14+30*reel+10*slump)
	}
	p.rotations["chest"] = euler(-18*reel+13*slump, 0, 5*slump)
	p.rotations["head"] = euler(-20*reel-8*bounce+17*slump, 8*slump, 13*slump)
	p.rotations["antenna"] = euler(30*reel*wave(5*t)+50*slump, 0, -35*slump)
	p.wag(t, 11*(1-fall), 0)
	p.rotations["tail1"] = p.rotations["tail1"].Mul(euler(14*fall, 25*slump, 0))
	p.rotations["tail3"] = p.rotations["tail3"].Mul(euler(-38*slump, 20*slump, 0))
	return p
}
