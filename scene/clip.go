package scene

import "github.com/go-gl/mathgl/mgl32"

// MaxClipSeconds is the longest that a loaded clip lasts: a day.
const MaxClipSeconds = 86400

// A Clip is one animation.
type Clip struct {
	Name      string
	Duration  float64 // seconds; 0 for a pose
	FrameRate float64 // frames a second, for display and stepping
	// Cyclic marks a clip whose last keys come before its end. In the time that is left, a loop blends back to the
	// first keys.
	Cyclic bool
	// LoopStart is the second, on a key, that a cyclic clip goes back to when it loops. What comes before plays once.
	LoopStart float64
	Channels  []Channel
	// ParameterChannels change materials, lights and cameras.
	ParameterChannels []ParameterChannel
	Extras            Extras
	Events            []ClipEvent
	Blend             ClipBlend
}

// A Property is what a channel changes about its node.
type Property uint8

// The properties, with the numbers that each key holds.
const (
	Translation  Property = iota // x, y, z
	Rotation                     // a quaternion: x, y, z, w
	Scale                        // x, y, z
	MorphWeights                 // one weight for each morph target
	VertexFrame                  // the index of the one target that shows
	Visibility                   // 1 to show the node and its descendants, 0 to hide them
)

// An Interpolation is a channel's interpolation mode.
type Interpolation uint8

// The interpolations.
const (
	Linear Interpolation = iota
	Step
	Cubic // a Hermite spline; each key holds its in-tangent, its value and its out-tangent
)

// A Channel holds the keyframes of one property of one node. Outside its keys it holds the nearest one.
type Channel struct {
	Node          int
	Property      Property
	Interpolation Interpolation
	Times         []float32 // seconds, ascending, at least one
	Values        []float32 // all keys, one after another
}

// Width returns how many components make one value.
func (c *Channel) Width() int {
	width := len(c.Values) / len(c.Times)
	if c.Interpolation == Cubic {
		return width / 3
	}
	return width
}

// A Pose is a model at one moment: its matrices in the viewer's space, which is world space.
type Pose struct {
	// Matrices holds the model's own space, then every node, then the skin matrices of each skin in turn.
	Matrices []mgl32.Mat4
	// SkinStart holds the index in Matrices of each skin's first joint.
	SkinStart []int
	// Morphs holds, by node, the morph targets that have any weight.
	Morphs [][]MorphWeight
	// Bends holds what the deformers do, for the parts that have any.
	Bends map[Part]*Bend
	// Hidden holds, by node, whether it or an ancestor is invisible. The matrices of such a part have no size, so
	// nothing is drawn of it. It may be nil.
	Hidden []bool
	// Animated holds the materials, lights and cameras at this moment. It is nil for a model that has no Parameters.
	Animated *Animated
}

// A MorphWeight says how much of a morph target is added.
type MorphWeight struct {
	Target int
	Weight float32
}

// NodeMatrix returns the matrix of a node, or for None that of the model's own space.
func (p *Pose) NodeMatrix(node int) *mgl32.Mat4 { return &p.Matrices[1+node] }

// FirstMatrix returns the index of a rigid part's matrix, or of the first joint of a skinned one.
func (p *Pose) FirstMatrix(part Part) int {
	if part.Skin == None {
		return 1 + part.Node
	}
	return p.SkinStart[part.Skin]
}

// MorphOf returns the weights of a part's targets.
func (p *Pose) MorphOf(part Part) []MorphWeight {
	if part.Node == None {
		return nil
	}
	return p.Morphs[part.Node]
}

// Hides reports whether the pose makes a part invisible.
func (p *Pose) Hides(part Part) bool {
	return p.Hidden != nil && part.Node != None && p.Hidden[part.Node]
}
