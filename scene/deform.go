package scene

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Deformers move a model's vertices after skinning and morph targets. They name what they act on, so that they still mean
// the same after the model has been exported again.
type Deformers struct {
	Flexes  []Flex
	Splines []Spline
}

// Empty reports whether there are no deformers.
func (d Deformers) Empty() bool { return len(d.Flexes)+len(d.Splines) == 0 }

// Clone returns a copy that shares nothing.
func (d Deformers) Clone() Deformers {
	d.Flexes, d.Splines = slices.Clone(d.Flexes), slices.Clone(d.Splines)
	for i := range d.Flexes {
		f := &d.Flexes[i]
		f.Meshes, f.Anchors = slices.Clone(f.Meshes), slices.Clone(f.Anchors)
	}
	for i := range d.Splines {
		d.Splines[i].Bones = slices.Clone(d.Splines[i].Bones)
	}
	return d
}

// Equal reports whether two lists say the same, in whatever order.
func (d Deformers) Equal(other Deformers) bool {
	return sameItemsFunc(d.Flexes, other.Flexes, Flex.equal) && sameItemsFunc(d.Splines, other.Splines, Spline.equal)
}

func sameItemsFunc[T any](a, b []T, equal func(x, y T) bool) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(x T) bool { return !slices.ContainsFunc(b, func(y T) bool { return equal(x, y) }) })
}

func (f Flex) equal(g Flex) bool {
	return f.Name == g.Name && f.Amount == g.Amount && f.Strength == g.Strength && f.Sway == g.Sway && f.Start == g.Start && f.Gravity == g.Gravity &&
		f.Wind == g.Wind && f.Weights == g.Weights && slices.Equal(f.Meshes, g.Meshes) && slices.Equal(f.Anchors, g.Anchors)
}

func (s Spline) equal(other Spline) bool {
	return s.Name == other.Name && slices.Equal(s.Bones, other.Bones)
}

// rebased is a part of Setup.Rebased.
func (d Deformers) rebased(from, onto Deformers) Deformers {
	flexName, splineName := func(f Flex) string { return f.Name }, func(s Spline) string { return s.Name }
	mergeSpline := func(mine, old, later Spline) Spline {
		followList(&mine.Bones, old.Bones, later.Bones)
		return Spline{mine.Name, later.Origin, mine.Bones}
	}
	return Deformers{
		Flexes:  list[Flex, string]{identity: flexName, name: flexName, equal: Flex.equal, merge: mergeFlex}.rebase(d.Flexes, from.Flexes, onto.Flexes),
		Splines: list[Spline, string]{identity: splineName, name: splineName, equal: Spline.equal, merge: mergeSpline}.rebase(d.Splines, from.Splines, onto.Splines),
	}
}

func mergeFlex(mine, old, later Flex) Flex {
	mine.Origin = later.Origin
	follow(&mine.Amount, old.Amount, later.Amount)
	follow(&mine.Strength, old.Strength, later.Strength)
	follow(&mine.Sway, old.Sway, later.Sway)
	follow(&mine.Start, old.Start, later.Start)
	follow(&mine.Gravity, old.Gravity, later.Gravity)
	follow(&mine.Wind, old.Wind, later.Wind)
	follow(&mine.Weights, old.Weights, later.Weights)
	followList(&mine.Meshes, old.Meshes, later.Meshes)
	followList(&mine.Anchors, old.Anchors, later.Anchors)
	return mine
}

func followList[T comparable](mine *[]T, old, later []T) {
	if slices.Equal(*mine, old) {
		*mine = later
	}
}

// The ends of a Flex's ranges, which all begin at 0.
const (
	MaxFlex     = 1000
	MaxStrength = 100
	MaxSway     = 100
)

// maxMagnitude bounds forces, positions and times, so that no sum of them overflows float32.
const maxMagnitude = 1e9

// A Flex is secondary motion: each vertex of some meshes is on a damped spring, which lags behind the animation.
type Flex struct {
	Name   string
	Origin Origin
	Meshes []string // names or "@N"

	Amount   float64 // scales the springs' offsets
	Strength float64 // the stiffness
	Sway     float64 // the damping
	Start    float64 // the second at which the simulation starts

	// Gravity and Wind are accelerations in the viewer's space, in units a second squared.
	Gravity, Wind mgl32.Vec3

	Weights FlexWeights
	// Anchors are in the viewer's space, with the model at rest. With none, the model's origin is the anchor.
	Anchors []mgl32.Vec3
}

// NewFlex returns a Flex with the usual settings.
func NewFlex(name string, meshes ...string) Flex {
	return Flex{Name: name, Meshes: meshes, Amount: 1, Strength: 3, Sway: 7}
}

// Check names the first setting that is out of its range.
func (f *Flex) Check() error {
	type setting struct {
		key              string
		value, low, high float64
	}
	settings := []setting{
		{"flex", f.Amount, 0, MaxFlex}, {"strength", f.Strength, 0, MaxStrength}, {"sway", f.Sway, 0, MaxSway}, {"start", f.Start, 0, maxMagnitude},
	}
	vector := func(key string, v mgl32.Vec3) {
		for _, value := range v {
			settings = append(settings, setting{key, float64(value), -maxMagnitude, maxMagnitude})
		}
	}
	vector("gravity", f.Gravity)
	vector("wind", f.Wind)
	for _, anchor := range f.Anchors {
		vector("anchor", anchor)
	}
	for _, s := range settings {
		if math.IsNaN(s.value) || s.value < s.low || s.value > s.high {
			return fmt.Errorf("%s is %.6g, and must be from %g to %g", s.key, s.value, s.low, s.high)
		}
	}
	if f.Weights > AlphaWeights {
		return fmt.Errorf("weights is %d, and must be from 0 to %d", f.Weights, AlphaWeights)
	}
	return nil
}

// FlexWeights says where each vertex gets its softness from: 0 is rigid, and 1 follows its spring.
type FlexWeights uint8

// The sources of weights. All but the first are channels of the vertex colours.
const (
	DistanceWeights FlexWeights = iota // the square of the distance to the nearest anchor, over the largest
	RedWeights
	GreenWeights
	BlueWeights
	AlphaWeights
)

func (w FlexWeights) String() string {
	return [...]string{"distance", "red", "green", "blue", "alpha"}[w]
}

// A Spline is a spline deformer: it turns a chain of bones into a curve, which their vertices follow.
type Spline struct {
	Name   string
	Origin Origin
	Bones  []string // from the root of the chain to its tip
}

// A Bend is the deformer state of one part in one pose.
type Bend struct {
	Binding *Binding

	// Joints replaces the skin matrices, with all of a chain's bones moving as its first.
	Joints   []mgl32.Mat4
	Segments []Segment

	Amount float32 // of the Flex
	Lags   []Lag
}

// A Binding is a part's per-vertex deformer data, computed at bind time. It does not change with the pose.
type Binding struct {
	// Softness holds, by vertex, the gradient of the Flex's weight in the mesh's space, and then the weight.
	Softness []mgl32.Vec4
	// Ties holds the spline bindings, in lists by vertex: the first spline that each one follows, then the second, and so on.
	Ties [][]Tie
	// Reach is the maximum distance of a vertex from its curve, in the mesh's space.
	Reach float32
}

// A Tie is a spline binding: it fixes a vertex to the point of a curve that was closest at bind time.
type Tie struct {
	Segment int32
	At      float32 // the Bezier parameter, 0 to 1
	Weight  float32
}

// A Segment is one cubic piece of a spline, in the viewer's space.
type Segment struct {
	Carried [4]mgl32.Vec3 // its shape at bind time, moved rigidly by the chain's first bone
	Posed   [4]mgl32.Vec3
}

// A Lag is a part's spring offsets: how far its springs are from their goals. A spring's motion is linear in its goal's,
// so the vertices need none of their own: blending these matrices as a skin's gives each vertex its spring's offset.
type Lag struct {
	// Target is the morph target whose offsets the matrices apply to, or None for the mesh's own positions.
	Target   int
	Weight   float32 // the spring offset of the morph target's weight
	Matrices []mgl32.Mat4
}
