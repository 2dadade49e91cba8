package anim

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

func at(x, y, z float32) scene.Transform {
	t := scene.Identity()
	t.Translation = mgl32.Vec3{x, y, z}
	return t
}

// chain returns a root, "hips" one above it, and "arm" one above that.
func chain(clips ...scene.Clip) *scene.Model {
	return &scene.Model{Orientation: mgl32.Ident4(), Clips: clips, Nodes: []scene.Node{
		scene.NewNode("root", scene.None, at(0, 0, 0)), scene.NewNode("hips", 0, at(0, 1, 0)), scene.NewNode("arm", 1, at(0, 1, 0)),
	}}
}

func move(node int, how scene.Interpolation, times []float32, xs ...float32) scene.Channel {
	c := scene.Channel{Node: node, Property: scene.Translation, Interpolation: how, Times: times}
	for _, x := range xs {
		c.Values = append(c.Values, x, 0, 0)
	}
	return c
}

func wantPoint(t *testing.T, what string, got mgl32.Vec3, x, y, z float32) {
	t.Helper()
	if !(got.Sub(mgl32.Vec3{x, y, z}).Len() < 1e-3) { // negated so that NaN fails
		t.Errorf("%s is at %v, want (%v, %v, %v)", what, got, x, y, z)
	}
}

func placeOf(p *Poser, node int) mgl32.Vec3 { return p.Pose().NodeMatrix(node).Col(3).Vec3() }

func TestSampling(t *testing.T) {
	times := []float32{1, 3}
	linear, step := move(0, scene.Linear, times, 2, 10), move(0, scene.Step, times, 2, 10)
	cubic := move(0, scene.Cubic, times, 99, 2, 4, 1, 10, 99) // it leaves 2 at 4 a second, and reaches 10 at 1 a second
	for _, tc := range []struct {
		name    string
		channel scene.Channel
		time    float64
		want    float32
	}{
		{"before the first key", linear, 0, 2},
		{"a quarter of the way", linear, 1.5, 4},
		{"on the last key", linear, 3, 10},
		{"after the last key", linear, 9, 10},
		{"a step holds", step, 2.99, 2},
		{"a step changes on its key", step, 3, 10},
		{"a cubic's middle", cubic, 2, 6.75}, // 2/2 + 2*4/8 + 10/2 - 2*1/8
		{"a cubic before its first key", cubic, 0, 2},
		{"a single key", move(0, scene.Linear, []float32{5}, 7), 1, 7},
	} {
		p := NewPoser(chain(scene.Clip{Duration: 3, Channels: []scene.Channel{tc.channel}}))
		p.PlayClip(0, tc.time, false)
		wantPoint(t, tc.name, placeOf(p, 0), tc.want, 0, 0)
	}
}

func TestRotationTakesTheShorterArcAtAnEvenPace(t *testing.T) {
	// The second key is 120 degrees about Z, written as its negative.
	turn := scene.Channel{Node: 1, Property: scene.Rotation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, 0, 0, -0.8660254, -0.5}}
	p := NewPoser(chain(scene.Clip{Duration: 1, Channels: []scene.Channel{turn}}))
	p.PlayClip(0, 0.25, false)
	wantPoint(t, "the arm, 30 degrees round", placeOf(p, 2), -0.5, 1.8660254, 0)
}

func skinned(model *scene.Model) *scene.Model {
	model.Meshes = []scene.Mesh{{
		Positions: []mgl32.Vec3{{0, 1, 0}, {2, 1, 0}, {0, 3, 0}}, Indices: []uint32{0, 1, 2},
		Weights: []scene.WeightSet{{Joints: [][4]uint16{{0}, {0, 1}, {1}}, Weights: []mgl32.Vec4{{1}, {0.75, 0.25}, {1}}}},
		Targets: []scene.Target{{Positions: []mgl32.Vec3{{}, {}, {0, 0, 8}}}, {Positions: []mgl32.Vec3{{}, {}, {0, 4, 0}}}},
	}}
	model.Parts = []scene.Part{{Node: 0, Skin: 0}}
	model.Skins = []scene.Skin{{Joints: []scene.Joint{{Node: 1, InverseBind: mgl32.Translate3D(0, -1, 0)}, {Node: 2, InverseBind: mgl32.Translate3D(0, -2, 0)}}}}
	return model
}

func TestTargetsComeBeforeSkinning(t *testing.T) {
	halfTurn := scene.Channel{Node: 2, Property: scene.Rotation, Times: []float32{0}, Values: []float32{0, 1, 0, 0}}
	frames := scene.Channel{Property: scene.VertexFrame, Times: []float32{0, 1}, Values: []float32{0, 1}}
	model := skinned(chain(scene.Clip{Duration: 1, Channels: []scene.Channel{halfTurn, frames}}))
	p := NewPoser(model)
	p.PlayClip(0, 0.25, false)
	points := Deform(nil, model, p.Pose(), model.Parts[0])
	wantPoint(t, "the vertex on the hips", points[0], 0, 1, 0)
	wantPoint(t, "the shared vertex", points[1], 1, 1, 0)      // 0.75*2 + 0.25*-2
	wantPoint(t, "the vertex on the arm", points[2], 0, 4, -6) // 0.75*8 in z and 0.25*4 in y, and then the half turn
	if allocations := testing.AllocsPerRun(10, func() { p.PlayClip(0, 0.5, true) }); allocations > 0 {
		t.Errorf("posing allocates %v times", allocations)
	}
}

func TestMeasureCountsVisibleInstances(t *testing.T) {
	model := skinned(chain())
	model.Parts = []scene.Part{{Node: 0, Skin: scene.None}, {Node: 2, Skin: scene.None}, {Node: 1, Skin: scene.None, Optional: true}}
	got := Measure(model, NewPoser(model).Pose(), NewMaterialState(model))
	if got.Triangles != 2 || got.Vertices != 6 || math.Abs(got.Area-4) > 1e-6 {
		t.Errorf("got %+v, want two triangles of area 2", got)
	}
	wantPoint(t, "the upper corner", got.Bounds.Max, 2, 5, 0)
}

func TestRule20PutsASpinnerBetweenMoveAndTurn(t *testing.T) {
	model := chain(scene.Clip{Duration: 1, Channels: []scene.Channel{move(1, scene.Linear, []float32{0}, 5)}})
	model.Spinners = []scene.Spinner{{Node: 1, Axis: mgl32.Vec3{0, 0, 1}, Angle: 90}}
	p := NewPoser(model)
	wantPoint(t, "with no channel, the hips", placeOf(p, 1), -1, 0, 0)
	p.PlayClip(0, 0, false)
	wantPoint(t, "with a channel, the hips", placeOf(p, 1), 5, 0, 0)
	wantPoint(t, "with a channel, the arm", placeOf(p, 2), 4, 0, 0)
}

func TestRules20And22ForPackages(t *testing.T) {
	model := skinned(chain(scene.Clip{Duration: 1}))
	model.Nodes[0], model.Nodes[1] = scene.NewNode("root", scene.None, at(100, 0, 0)), scene.NewNode("hips", 0, at(7, 1, 0))
	first := func(pose func(*Poser)) mgl32.Vec3 {
		p := NewPoser(model)
		pose(p)
		return Deform(nil, model, p.Pose(), model.Parts[0])[0]
	}
	wantPoint(t, "in a plain model, the vertex", first((*Poser).Rest), 107, 1, 0)
	model.Game = &scene.GameAsset{}
	model.States = []scene.State{{Name: "EMPTY"}}
	idle := func(p *Poser) { p.PlayRun(play(t, model, "EMPTY@0", 1)) }
	wantPoint(t, "at rest, the vertex", first((*Poser).Rest), 7, 1, 0)
	wantPoint(t, "with nothing active, the raw vertex", first(idle), 0, 1, 0)
	wantPoint(t, "with the root cancelled, the vertex", first(func(p *Poser) { p.PlayClip(0, 0, false) }), 7, 1, 0)
	model.Spinners = []scene.Spinner{{Node: 2, Axis: mgl32.Vec3{0, 1, 0}}}
	wantPoint(t, "with a spinner, the resting vertex", first(idle), 7, 1, 0)
}

// crossfading is a chain of 64 bones, each with its own keys, halfway through a long fade from one clip to another.
func crossfading(t testing.TB) (*Poser, *Run) {
	model := actor(state("A", sequence("@0", looping)), state("B", sequence("@1", looping, fading(1000))))
	model.Nodes = nil
	model.Clips = []scene.Clip{{Duration: 1000}, {Duration: 1000}}
	for node := range 64 {
		model.Nodes = append(model.Nodes, scene.NewNode("", node-1, at(0, 1, 0)))
		for c := range model.Clips {
			q := mgl32.QuatRotate(float32(1+c), mgl32.Vec3{0, 0, 1})
			turn := scene.Channel{Node: node, Property: scene.Rotation, Times: []float32{0, 1000}, Values: []float32{0, 0, 0, 1, 0, 0, q.V[2], q.W}}
			model.Clips[c].Channels = append(model.Clips[c].Channels, turn, move(node, scene.Linear, []float32{0, 1000}, 0, 1))
		}
	}
	run := NewRun(model, 1)
	run.Log(EnterState{"A"}, 0)
	run.Log(EnterState{"B"}, 1)
	run.Seek(500)
	if spans := run.Spans(); len(spans) != 2 {
		t.Fatalf("it has played %+v", spans)
	}
	return NewPoser(model), run
}

func TestASteadyFrameOfARunAllocatesNothing(t *testing.T) {
	poser, run := crossfading(t)
	frame := func() {
		run.Seek(run.Time() + 0.1)
		poser.PlayRun(run)
	}
	if allocations := testing.AllocsPerRun(10, frame); allocations > 0 {
		t.Errorf("it allocates %v times", allocations)
	}
}

func BenchmarkPose(b *testing.B) {
	poser, run := crossfading(b)
	b.Run("clip", func(b *testing.B) {
		for b.Loop() {
			poser.PlayClip(0, 500, false)
		}
	})
	b.Run("crossfade", func(b *testing.B) {
		for b.Loop() {
			poser.PlayRun(run)
		}
	})
}
