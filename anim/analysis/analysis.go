// Package analysis judges animation: when feet are planted and how far they slide, what speed a clip implies, whether its
// loop is seamless, and where it pops.
//
//	analyzer := analysis.New(model)
//	walk := analyzer.Clip(model.FindClip("Walk"))
//	fmt.Println(walk.Speed(), walk.Feet[0].Slide, walk.Seam.Jumps)
//
// Lengths are in the model's units, in the viewer's space, where the floor is level.
package analysis

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/rig"
	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// An Analyzer judges the clips of one model. It is for one goroutine at a time.
type Analyzer struct {
	rig  *rig.Rig
	feet []rig.Foot
	// pelvis is the joint whose travel is the body's, or scene.None.
	pelvis int
	// leg is the length that tolerances are parts of.
	leg float64
}

// New finds the model's feet.
func New(model *scene.Model) *Analyzer {
	r := rig.New(model)
	a := &Analyzer{rig: r, feet: r.Feet(), pelvis: scene.None, leg: r.Size / 2}
	if h := r.Humanoid(); h != nil {
		a.pelvis, a.leg = h.Hips, r.LegLength(h)
	} else {
		a.pelvis = a.trunkJoint()
	}
	if !(a.leg > 0) {
		a.leg = 1
	}
	return a
}

// trunkJoint returns the deepest joint that has more than half of the animated ones within it, and is no foot.
func (a *Analyzer) trunkJoint() int {
	r := a.rig
	below := make([]int, len(r.Rest))
	total := 0
	for _, clip := range r.Model.Clips {
		for i := range clip.Channels {
			if node := clip.Channels[i].Node; below[node] == 0 && !r.IsControl(node) {
				below[node] = 1
				total++
			}
		}
	}
	common := scene.None
	for node := len(below) - 1; node >= 0; node-- {
		holdsFeet := !slices.ContainsFunc(a.feet, func(foot rig.Foot) bool { return !r.Within(foot.Joints[0], node) })
		if common == scene.None && 2*below[node] > total && holdsFeet {
			common = node
		}
		if parent := r.Parent(node); parent != scene.None {
			below[parent] += below[node]
		}
	}
	return common
}

// Extremities returns the nodes whose paths say most about a motion: the feet, and a humanoid's hands.
func (a *Analyzer) Extremities() (nodes []int) {
	for _, foot := range a.feet {
		nodes = append(nodes, foot.Joints[0])
	}
	if h := a.rig.Humanoid(); h != nil {
		nodes = append(nodes, h.Arms[rig.Left].End, h.Arms[rig.Right].End)
	}
	return nodes
}

// A Report is what is found in a clip, or across a transition.
type Report struct {
	// Duration is the seconds that it covers.
	Duration float64
	// Velocity is the body's over the ground, in units a second: its travel or, where it walks in place, the opposite of
	// the planted feet's. Y is 0.
	Velocity mgl32.Vec3
	// Ground is the velocity at which the ground passes beneath the clip as it plays, which is what the feet slide against.
	// It is zero for a clip that travels at its own speed.
	Ground mgl32.Vec3
	// Travel is how far over the floor the clip moves the body, unless that is next to nothing.
	Travel mgl32.Vec3
	Feet   []Foot
	// Seam compares the last pose with the first or, across a transition, the poses on either side of it.
	Seam Seam
	Pops []Pop
}

// Speed returns the length of Velocity.
func (r *Report) Speed() float64 { return float64(r.Velocity.Len()) }

// A Foot is one foot's contacts with the ground.
type Foot struct {
	Node int
	// Length is about that from its ankle to its toes.
	Length   float64
	Contacts []Contact
	// Slide and Sink are the greatest of the contacts'.
	Slide, Sink float64
}

// A Contact is a time for which a foot is planted. One that lasts over a loop's seam is two, with the same Slide.
type Contact struct {
	From, To float64 // seconds
	// Slide is the furthest that the foot moves over the ground.
	Slide float64
	// Sink is how far it comes below its height at rest. It is 0 where the file has no rest pose.
	Sink float64
	// Path is where it is at each frame, on the ground as that lay at time 0.
	Path []mgl32.Vec3
	// Heading is the horizontal direction in which it points.
	Heading mgl32.Vec3
}

// Footfall returns when the first foot that is ever lifted lands, as a part of the duration. Clips that start at their
// footfalls are in step.
func (r *Report) Footfall() (phase float64, found bool) {
	for _, foot := range r.Feet {
		longest := 0.0
		for i, contact := range foot.Contacts {
			first, last := foot.Contacts[0], foot.Contacts[len(foot.Contacts)-1]
			wraps := first.From == 0 && last.To >= r.Duration
			length := contact.To - contact.From
			if wraps && i == len(foot.Contacts)-1 {
				length += first.To
			}
			if length > longest && (i > 0 || !wraps) {
				phase, longest = contact.From/r.Duration, length
			}
		}
		if longest > 0 {
			return phase, true
		}
	}
	return 0, false
}

// Clip judges a clip at the speed that it implies.
func (a *Analyzer) Clip(clip int) Report { return a.ClipAt(clip, math.NaN()) }

// ClipAt judges a clip as if the body moved at a speed, in the direction that the clip implies, or else forward. NaN stands
// for the clip's own speed.
func (a *Analyzer) ClipAt(clip int, speed float64) Report {
	source := &a.rig.Model.Clips[clip]
	motion := a.rig.Sample(source)
	travel := a.travel(motion)
	report := Report{Duration: float64(motion.Times[len(motion.Times)-1])}
	tracks := a.tracks(motion)

	var travelling, ground mgl64.Vec3
	if travel.Len() > a.leg/10 && report.Duration > 0 {
		travelling, report.Travel = travel.Mul(1/report.Duration), vecmath.To32(travel)
	} else {
		ground = a.groundVelocity(motion, tracks)
	}
	velocity := travelling.Sub(ground)
	report.Velocity = vecmath.To32(velocity)
	against := ground
	if !math.IsNaN(speed) {
		direction := vecmath.Unit(velocity)
		if direction == (mgl64.Vec3{}) {
			direction = rig.ForwardAxis
		}
		against = travelling.Sub(direction.Mul(speed))
	}
	report.Ground = vecmath.To32(against)
	for i, foot := range a.feet {
		walk := footwork{Analyzer: a, motion: motion, foot: foot, tracks: tracks[i], own: steady(ground), against: steady(against)}
		report.Feet = append(report.Feet, walk.measure(travel, true))
	}
	joints := a.jointMotions(motion, source)
	report.Seam, report.Pops = a.loopSeam(motion, joints, travel, source), a.pops(motion, joints)
	return report
}

// travel returns how far over the floor the body ends from where it began. Where no one joint carries it, its feet all go
// the same way.
func (a *Analyzer) travel(motion rig.Motion) (travel mgl64.Vec3) {
	of := func(node int) mgl64.Vec3 {
		return rig.Level(motion.Poses[len(motion.Poses)-1][node].Position.Sub(motion.Poses[0][node].Position))
	}
	if a.pelvis != scene.None {
		travel = of(a.pelvis)
	}
	if a.rig.Humanoid() != nil || travel.Len() > a.leg/10 || len(a.feet) < 2 {
		return travel
	}
	var mean mgl64.Vec3
	for _, foot := range a.feet {
		mean = mean.Add(of(foot.Joints[0]).Mul(1 / float64(len(a.feet))))
	}
	if slices.ContainsFunc(a.feet, func(foot rig.Foot) bool { return of(foot.Joints[0]).Sub(mean).Len() > mean.Len()/4 }) {
		return travel
	}
	return mean
}

// A Transition is a change from one clip to another, as poses.
type Transition struct {
	From, To int // the clips
	// Rate is the frames a second of Poses, each of which holds the matrix of every node, with no root motion.
	Rate  float64
	Poses [][]mgl32.Mat4
	// Start is the first frame of the second clip. The frame before it is at the same time, and has only the first clip.
	Start int
	// Blend is the seconds of the crossfade, and Rates are the clips' playback rates.
	Blend float64
	Rates [2]float64
}

// Transition judges a change of clips, on ground whose speed goes from that of the one to that of the other. Times count
// from its first frame.
func (a *Analyzer) Transition(t Transition) Report {
	const instant = 1e-4
	var motion rig.Motion
	for i, matrices := range t.Poses {
		seconds := float64(i) / t.Rate
		if i >= t.Start {
			seconds += instant - 1/t.Rate
		}
		motion.Times, motion.Poses = append(motion.Times, float32(seconds)), append(motion.Poses, rig.PoseOf(matrices))
	}
	from, to := a.Clip(t.From), a.Clip(t.To)
	before, after := vecmath.To64(from.Velocity).Mul(-t.Rates[0]), vecmath.To64(to.Velocity).Mul(-t.Rates[1])
	start := float64(motion.Times[t.Start])
	ground := func(seconds float64) mgl64.Vec3 {
		return before.Add(after.Sub(before).Mul(mgl64.Clamp((seconds-start)/max(t.Blend, instant), 0, 1)))
	}
	report := Report{Duration: float64(motion.Times[len(motion.Times)-1]), Velocity: to.Velocity, Ground: vecmath.To32(after)}
	tracks := a.tracks(motion)
	for i, foot := range a.feet {
		walk := footwork{Analyzer: a, motion: motion, foot: foot, tracks: tracks[i], own: ground, against: ground, dragged: true}
		report.Feet = append(report.Feet, walk.measure(mgl64.Vec3{}, false))
	}
	joints := a.jointMotions(motion, nil)
	report.Seam = a.seam(motion, joints, t.Start-1, t.Start, mgl64.Vec3{}, 0)
	report.Seam.Time = start
	report.Pops = slices.DeleteFunc(a.pops(motion, joints), func(pop Pop) bool { return math.Abs(pop.Time-start) < 0.5/t.Rate })
	return report
}

func steady(velocity mgl64.Vec3) func(float64) mgl64.Vec3 {
	return func(float64) mgl64.Vec3 { return velocity }
}
