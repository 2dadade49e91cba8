package pose

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// uniform returns a pose in which three nodes all stand at x, rotated by some degrees about Z.
func uniform(x, degrees float32, morphs ...scene.MorphWeight) *Local {
	local := NewLocal(3)
	for i := range local.Transforms {
		local.Transforms[i] = scene.Identity()
		local.Transforms[i].Translation[0] = x
		local.Transforms[i].Rotation = mgl32.QuatRotate(mgl32.DegToRad(degrees), mgl32.Vec3{0, 0, 1})
		local.Animated[i] = true
		local.Morphs[i] = slices.Clone(morphs)
	}
	return &local
}

func wantNode(t *testing.T, what string, local *Local, node int, x, degrees float64) {
	t.Helper()
	transform := local.Transforms[node]
	axis := transform.Rotation.Rotate(mgl32.Vec3{1, 0, 0})
	angle := math.Atan2(float64(axis[1]), float64(axis[0])) * 180 / math.Pi
	if !(math.Abs(float64(transform.Translation[0])-x) < 1e-4 && math.Abs(angle-degrees) < 1e-2) {
		t.Errorf("%s: node %d is at %v and %v degrees, want %v and %v", what, node, transform.Translation[0], angle, x, degrees)
	}
}

func TestBlendIsAWeightedMeanInAnyOrder(t *testing.T) {
	inputs := []Weighted{{Pose: uniform(0, 0), Weight: 1}, {Pose: uniform(8, 40), Weight: 2}, {Pose: uniform(16, 80), Weight: 5}}
	for range inputs {
		dst := uniform(99, 99)
		Blend(dst, inputs...)
		wantNode(t, "three poses", dst, 0, 12, 60) // (2*8 + 5*16) / 8, and (2*40 + 5*80) / 8
		inputs = append(inputs[1:], inputs[0])
	}
}

func TestMasksWeighEachNode(t *testing.T) {
	dst := uniform(99, 99)
	Blend(dst, Weighted{uniform(0, 0), 1, Mask{1, 1, 0}}, Weighted{uniform(8, 40), 3, Mask{1, 1.0 / 9, 0}})
	wantNode(t, "weights of 1 and 3", dst, 0, 6, 30)
	wantNode(t, "weights of 1 and 1/3", dst, 1, 2, 10)
	wantNode(t, "no weight at all", dst, 2, 99, 99)
}

func TestBlendTakesTheShorterArc(t *testing.T) {
	dst := uniform(0, 10)
	Blend(dst, Weighted{Pose: dst, Weight: 0.75}, Weighted{Pose: uniform(0, 290), Weight: 0.25})
	wantNode(t, "a quarter of the way from 10 to -70", dst, 0, 0, -10)
}

func TestBlendMixesMorphWeights(t *testing.T) {
	dst := uniform(0, 0)
	smile := uniform(0, 0, scene.MorphWeight{Target: 0, Weight: 1})
	both := uniform(0, 0, scene.MorphWeight{Target: 0, Weight: 0.5}, scene.MorphWeight{Target: 2, Weight: 1})
	Blend(dst, Weighted{Pose: smile, Weight: 3}, Weighted{Pose: both, Weight: 1})
	if want := []scene.MorphWeight{{Target: 0, Weight: 0.875}, {Target: 2, Weight: 0.25}}; !slices.Equal(dst.Morphs[0], want) {
		t.Errorf("got %v, want %v", dst.Morphs[0], want)
	}
	if smile.Morphs[0][0].Weight != 1 {
		t.Error("an input has changed")
	}
}

// fork is a root with two children.
func fork() []scene.Node {
	return []scene.Node{
		scene.NewMatrixNode("root", scene.None, mgl32.Ident4()),
		scene.NewMatrixNode("left", 0, mgl32.Translate3D(1, 0, 0)),
		scene.NewMatrixNode("right", 0, mgl32.Translate3D(2, 0, 0)),
	}
}

// slide moves each of some nodes from 0 to 8 along X, in a second.
func slide(nodes ...int) scene.Clip {
	clip := scene.Clip{Duration: 1}
	times := []float32{0, 1}
	for _, node := range nodes {
		clip.Channels = append(clip.Channels, scene.Channel{Node: node, Times: times, Values: []float32{0, 0, 0, 8, 0, 0}})
	}
	return clip
}

func TestSampleWritesOnlyTheMaskedNodes(t *testing.T) {
	dst := uniform(99, 99)
	Sample(dst, fork(), new(slide(0, 1)), 0.25, false, Mask{0, 1, 1})
	wantNode(t, "masked out", dst, 0, 99, 99)
	wantNode(t, "with a channel", dst, 1, 2, 0)
	wantNode(t, "with none", dst, 2, 2, 0)
}

func TestChannelsThatShareSomeOfTheirTimes(t *testing.T) {
	clip := slide(0, 1)
	clip.Channels[1].Times = clip.Channels[0].Times[:1]
	clip.Channels[1].Values = []float32{5, 0, 0}
	dst := uniform(99, 99)
	Sample(dst, fork(), &clip, 0.75, false, nil)
	wantNode(t, "two keys", dst, 0, 6, 0)
	wantNode(t, "one key", dst, 1, 5, 0)
}

func TestMatricesGoFromLocalToModelToSkin(t *testing.T) {
	matrices := make([]mgl32.Mat4, 3)
	root := mgl32.Translate3D(0, 0, 5)
	local := uniform(3, 90)
	local.Animated[2] = false
	LocalMatrices(matrices, fork(), local)
	LocalToModel(matrices, fork(), &root)
	palette := make([]mgl32.Mat4, 3)
	joints := []scene.Joint{{Node: 1, InverseBind: mgl32.Translate3D(-1, 0, 0)}, {Node: 2, InverseBind: mgl32.Ident4()}, {Node: scene.None, InverseBind: mgl32.Ident4()}}
	SkinMatrices(palette, &scene.Skin{Joints: joints}, matrices, &root)
	// The root, at (3, 0, 5), turns its children's X to Y. The left one has made half a turn in all.
	for j, want := range []mgl32.Vec3{{4, 3, 5}, {3, 2, 5}, {0, 0, 5}} {
		if got := palette[j].Col(3).Vec3(); !(got.Sub(want).Len() < 1e-5) {
			t.Errorf("joint %d takes the origin to %v, want %v", j, got, want)
		}
	}
}

func TestMixingLayersAllocatesNothing(t *testing.T) {
	model := &scene.Model{Nodes: fork(), Clips: []scene.Clip{slide(0, 1, 2)}}
	layers := []Layer{
		{Root: scene.None, Seconds: 0, Weight: 1}, {Root: scene.None, Seconds: 1, Weight: 0.25},
		{Root: 1, Seconds: 0.75, Weight: 1}, {Clip: scene.None, Root: 1, Weight: 0.75},
	}
	var mixer Mixer
	dst := uniform(99, 99)
	if allocations := testing.AllocsPerRun(10, func() { mixer.Mix(dst, model, layers) }); allocations > 0 {
		t.Errorf("it allocates %v times", allocations)
	}
	wantNode(t, "a quarter of the way through a crossfade", dst, 2, 2, 0)
	wantNode(t, "a layer that has mostly faded out", dst, 1, 3, 0) // from 6 back to 2
}
