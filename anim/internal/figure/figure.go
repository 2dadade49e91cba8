// Package figure builds humanoids, and walks whose speed, slide and seam are known, for tests.
package figure

import (
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A Build gives a figure's proportions. It stands in a T-pose, with its ankles 0.1 above the floor.
type Build struct {
	Thigh, Shin, HipWidth float32
	// Names has, with spaces between, the hips, each bone of the spine, the neck and the head; and after a semicolon the
	// clavicle, upper arm, forearm, hand, thigh, shin, foot and toe, with * for the side.
	// A ~ stands for a space.
	Names string
	// Sides are the left and the right.
	Sides [2]string
	// LooseFeet hangs the feet from the root.
	LooseFeet bool
}

// Mixamo is a figure with that convention's names.
func Mixamo() Build {
	return Build{
		Thigh: 0.45, Shin: 0.45, HipWidth: 0.2, Sides: [2]string{"Left", "Right"},
		Names: "Hips Spine Spine1 Spine2 Neck Head; *Shoulder *Arm *ForeArm *Hand *UpLeg *Leg *Foot *ToeBase",
	}
}

// A Figure is a model and its joints.
type Figure struct {
	*scene.Model
	Build
	Hips int
	// Arms and Legs hold, by side, the four joints in the order of Names.
	Arms, Legs [2][4]int
}

// New returns a figure with a rigid triangle on each bone but its root. No bone is rotated at rest.
func New(b Build) *Figure {
	f := &Figure{Build: b, Model: &scene.Model{Name: "figure", Orientation: mgl32.Ident4(), Materials: []scene.Material{scene.NewMaterial("")}}}
	f.Meshes = []scene.Mesh{{Positions: []mgl32.Vec3{{}, {0.01, 0, 0}, {0, 0.01, 0}}, Indices: []uint32{0, 1, 2}}}
	trunkNames, limbNames, _ := strings.Cut(b.Names, ";")
	trunk, limbs := strings.Fields(trunkNames), strings.Fields(limbNames)
	root := f.Add("Root", scene.None, mgl32.Vec3{})
	f.Parts = nil
	f.Hips = f.Add(trunk[0], root, mgl32.Vec3{0, 0.1 + b.Thigh + b.Shin, 0})
	chest, spine := f.Hips, trunk[1:len(trunk)-2]
	for _, name := range spine {
		chest = f.Add(name, chest, mgl32.Vec3{0, 0.36 / float32(len(spine)), 0})
	}
	f.Add(trunk[len(trunk)-1], f.Add(trunk[len(trunk)-2], chest, mgl32.Vec3{0, 0.16, 0}), mgl32.Vec3{0, 0.1, 0})
	for side, x := range []float32{1, -1} {
		name := func(i int) string { return strings.ReplaceAll(limbs[i], "*", b.Sides[side]) }
		parent := chest
		for i, offset := range []mgl32.Vec3{{0.05 * x, 0.1, 0}, {0.12 * x, 0, 0}, {0.28 * x, 0, 0}, {0.26 * x, 0, 0}} {
			parent = f.Add(name(i), parent, offset)
			f.Arms[side][i] = parent
		}
		parent = f.Hips
		for i, offset := range []mgl32.Vec3{{b.HipWidth / 2 * x, 0, 0}, {0, -b.Thigh, 0}, {0, -b.Shin, 0}, {0, -0.08, 0.14}} {
			if i == 2 && b.LooseFeet {
				parent, offset = root, mgl32.Vec3{b.HipWidth / 2 * x, 0.1, 0}
			}
			parent = f.Add(name(4+i), parent, offset)
			f.Legs[side][i] = parent
		}
	}
	return f
}

// Add appends a bone, with its triangle.
func (f *Figure) Add(name string, parent int, offset mgl32.Vec3) int {
	rest := scene.Identity()
	rest.Translation = offset
	node := scene.NewNode(strings.ReplaceAll(name, "~", " "), parent, rest)
	node.Bone = true
	f.Nodes, f.Parts = append(f.Nodes, node), append(f.Parts, scene.Part{Node: len(f.Nodes), Skin: scene.None})
	return len(f.Nodes) - 1
}

// A Gait is a walk of one second, at 30 frames a second. The left foot lands at 0.1 s and the right at 0.6 s, and each
// stays down for Stance.
type Gait struct {
	Speed float64
	// Travels moves the hips forward. Otherwise the ground passes.
	Travels bool
	// Slide is how far the left foot slips outward, in the last third of its stance.
	Slide float64
	// Sink lowers the whole figure.
	Sink float64
	// Seam is the degrees that the left forearm ends from where it began.
	Seam float64
}

// Stance is the seconds for which a foot is planted.
const Stance = 0.6

// Walk adds a clip, whose legs are solved so that the flat feet are exactly where the gait says.
func (f *Figure) Walk(name string, g Gait) int {
	const frames = 30
	clip := scene.Clip{Name: name, Duration: 1, FrameRate: frames}
	index := map[[2]int]int{}
	for frame := range frames + 1 {
		t := float64(frame) / frames
		key := func(node int, property scene.Property, values ...float32) {
			if frame == 0 {
				index[[2]int{node, int(property)}] = len(clip.Channels)
				clip.Channels = append(clip.Channels, scene.Channel{Node: node, Property: property})
			}
			c := &clip.Channels[index[[2]int{node, int(property)}]]
			c.Times, c.Values = append(c.Times, float32(t)), append(c.Values, values...)
		}
		rotate := func(node int, q mgl32.Quat) { key(node, scene.Rotation, q.V[0], q.V[1], q.V[2], q.W) }
		height := 0.82 * (f.Thigh + f.Shin)
		hips := mgl32.Vec3{0, 0.1 + height - float32(g.Sink), 0}
		if g.Travels {
			hips[2] = float32(g.Speed * t)
		}
		key(f.Hips, scene.Translation, hips[:]...)
		for side, x := range []float32{1, -1} {
			ankle := g.ankle(side, t).Sub(mgl32.Vec3{0, height, 0})
			thigh, shin := f.solveLeg(ankle)
			leg, arm := f.Legs[side], f.Arms[side]
			rotate(leg[0], thigh)
			rotate(leg[1], thigh.Inverse().Mul(shin))
			if f.LooseFeet {
				place := hips.Add(ankle).Add(mgl32.Vec3{f.HipWidth / 2 * x, 0, 0})
				key(leg[2], scene.Translation, place[:]...)
			} else {
				rotate(leg[2], shin.Inverse())
			}
			swing := x * float32(0.5*math.Sin(2*math.Pi*t))
			rotate(arm[1], mgl32.QuatRotate(swing, mgl32.Vec3{1, 0, 0}).Mul(mgl32.QuatRotate(-1.3*x, mgl32.Vec3{0, 0, 1})))
			rotate(arm[2], mgl32.QuatRotate(-x*(0.6+mgl32.DegToRad(float32(g.Seam*t*float64(1-side)))), mgl32.Vec3{0, 1, 0}))
		}
	}
	f.Clips = append(f.Clips, clip)
	return len(f.Clips) - 1
}

// ankle returns where one is, from where it would stand below its hip joint.
func (g Gait) ankle(side int, t float64) mgl32.Vec3 {
	phase := math.Mod(t+0.9-0.5*float64(side)+1e-9, 1)
	half, slide := g.Speed*Stance/2, g.Slide*float64(1-side)
	if phase <= Stance+1e-6 {
		return mgl32.Vec3{float32(slide * max(0, 3*phase/Stance-2)), 0, float32(half - g.Speed*phase)}
	}
	swung := (phase - Stance) / (1 - Stance)
	return mgl32.Vec3{float32(slide * (1 - swung)), float32(0.12 * math.Sin(math.Pi*swung)), float32(half * (2*swung - 1))}
}

// solveLeg returns the world rotations of a thigh and a shin that end at a point from the hip, by the law of cosines.
func (f *Figure) solveLeg(ankle mgl32.Vec3) (thigh, shin mgl32.Quat) {
	opposite := func(a, b, c float32) float32 { return float32(math.Acos(float64((a*a + b*b - c*c) / (2 * a * b)))) }
	aim, across := mgl32.QuatBetweenVectors(mgl32.Vec3{0, -1, 0}, ankle), mgl32.Vec3{1, 0, 0}
	return aim.Mul(mgl32.QuatRotate(-opposite(f.Thigh, ankle.Len(), f.Shin), across)), aim.Mul(mgl32.QuatRotate(opposite(f.Shin, ankle.Len(), f.Thigh), across))
}
