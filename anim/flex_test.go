package anim

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/internal/deform"
	"plinth/scene"
)

// A flexing is a model with one Flex, played by its first clip.
type flexing struct {
	model        *scene.Model
	rig          *Rig
	flexer       *Flexer
	now, earlier *Poser
	asked        int // poses of the history
}

func newFlexing(model *scene.Model, flex scene.Flex) *flexing {
	rig := NewRig(model, scene.Deformers{Flexes: []scene.Flex{flex}}, nil)
	return &flexing{model: model, rig: rig, flexer: NewFlexer(rig, nil), now: NewPoser(model), earlier: NewPoser(model)}
}

func (f *flexing) history(seconds float64) *scene.Pose {
	f.asked++
	f.earlier.PlayClip(0, seconds, false)
	return f.earlier.Pose()
}

func (f *flexing) pose(seconds float64, evaluate func(*Flexer, float64, History)) *scene.Pose {
	f.now.PlayClip(0, seconds, false)
	evaluate(f.flexer, seconds, f.history)
	f.flexer.Show(f.now.Pose())
	return f.now.Pose()
}

func (f *flexing) seek(seconds float64) []vec3 {
	return Deform(nil, f.model, f.pose(seconds, (*Flexer).Seek), f.model.Parts[0])
}

func (f *flexing) advance(seconds float64) []vec3 {
	return Deform(nil, f.model, f.pose(seconds, (*Flexer).Advance), f.model.Parts[0])
}

// jumpingRod stands 2 tall on the origin, and jumps by 1 along X just after time 0.
func jumpingRod() *scene.Model {
	model := chain(scene.Clip{Duration: 9, Channels: []scene.Channel{move(0, scene.Step, []float32{0, 0.001}, 0, 1)}})
	model.Meshes = []scene.Mesh{{Name: "rod", Positions: []vec3{{0, 0, 0}, {0, 1, 0}, {0, 2, 0}}, Colors: []mgl32.Vec4{{1, 0}, {0.5, 0}, {0, 7}}}}
	model.Parts = []scene.Part{{Skin: scene.None}}
	return model
}

func TestFlexSettings(t *testing.T) {
	for _, tc := range []struct {
		name    string
		edit    func(f *scene.Flex)
		seconds float64
		want    [3]float32 // x from the foot to the tip
	}{
		{"the weight is the distance squared", func(*scene.Flex) {}, 3.0 / 30, [3]float32{1, 1 - 0.8326/4, 0.1674}},
		{"half a step", func(*scene.Flex) {}, 1.5 / 30, [3]float32{1, 1 - 0.9415/4, 0.03 + 0.057/2}},
		{"flex only scales, and is not clamped", func(f *scene.Flex) { f.Amount = 10 }, 1.0 / 30, [3]float32{1, 1 - 9.7/4, 1 - 9.7}},
		{"the nearest anchor counts", func(f *scene.Flex) { f.Anchors = []vec3{{0, 0, 0}, {0, 2, 0}} }, 1.0 / 30, [3]float32{1, 0.03, 1}},
		{"red", func(f *scene.Flex) { f.Weights = scene.RedWeights }, 1.0 / 30, [3]float32{0.03, 0.515, 1}},
		{"green is held to 1", func(f *scene.Flex) { f.Weights = scene.GreenWeights }, 1.0 / 30, [3]float32{1, 1, 0.03}},
		{"before the start", func(f *scene.Flex) { f.Start, f.Wind = 2, vec3{9} }, 1, [3]float32{1, 1, 1}},
		{"a jump before the start is not felt", func(f *scene.Flex) { f.Start = 0.5 }, 0.6, [3]float32{1, 1, 1}},
		{"forces settle at g(1-d)/k", func(f *scene.Flex) { f.Gravity, f.Wind = vec3{6}, vec3{3} }, 1e7, [3]float32{1, 1 + 0.31/4, 1.31}},
		{"strength 0 never returns", func(f *scene.Flex) { f.Strength = 0 }, 5, [3]float32{1, 0.75, 0}},
	} {
		flex := scene.NewFlex("f", "rod")
		tc.edit(&flex)
		got := newFlexing(jumpingRod(), flex).seek(tc.seconds)
		wantNear(t, tc.name, vec3{got[0][0], got[1][0], got[2][0]}, tc.want, 1e-5)
	}
}

// thrashing has three bones that move and turn for 4 seconds, and two morph targets that come and go.
func thrashing(points int) *scene.Model {
	random, clip := rand.New(rand.NewPCG(9, 10)), scene.Clip{Duration: 4}
	times := []float32{0, 0.7, 1.1, 2, 4}
	model := chain()
	model.Skins = make([]scene.Skin, 1)
	for node := range model.Nodes {
		shift, turn := scene.Channel{Node: node, Times: times}, scene.Channel{Node: node, Property: scene.Rotation, Times: times}
		for _, v := range scattered(random, len(times)) {
			q := mgl32.QuatRotate(1, v.Normalize())
			shift.Values, turn.Values = append(shift.Values, v[:]...), append(turn.Values, q.V[0], q.V[1], q.V[2], q.W)
		}
		clip.Channels = append(clip.Channels, shift, turn)
		model.Skins[0].Joints = append(model.Skins[0].Joints, scene.Joint{Node: node, InverseBind: mgl32.Translate3D(0, -float32(node), 0)})
	}
	clip.Channels = append(clip.Channels, scene.Channel{Property: scene.MorphWeights, Times: times, Values: []float32{0.5, 0, 1, 0, 0, 1, 0, 0, 0, 0}})
	mesh := scene.Mesh{Name: "blob", Positions: scattered(random, points), Weights: make([]scene.WeightSet, 1),
		Targets: []scene.Target{{Positions: scattered(random, points)}, {Positions: scattered(random, points)}}}
	for range points {
		share := random.Float32()
		mesh.Weights[0].Joints = append(mesh.Weights[0].Joints, [4]uint16{uint16(random.IntN(2)), 2})
		mesh.Weights[0].Weights = append(mesh.Weights[0].Weights, mgl32.Vec4{share, 1 - share})
	}
	model.Clips, model.Meshes, model.Parts = []scene.Clip{clip}, []scene.Mesh{mesh}, []scene.Part{{}}
	return model
}

func TestFlexIsASpringForEachVertex(t *testing.T) {
	model, flex := thrashing(40), scene.NewFlex("f", "blob")
	flex.Gravity = vec3{0, -9, 0}
	f, poser := newFlexing(model, flex), NewPoser(model)
	rest, farthest := Deform(nil, model, poser.Pose(), model.Parts[0]), float32(0)
	for _, p := range rest {
		farthest = max(farthest, p.LenSqr())
	}
	places, velocities := make([]vec3, len(rest)), make([]vec3, len(rest))
	for step := range 800 { // long enough for the targets' springs to be dropped
		seconds := float64(step) / 30
		poser.PlayClip(0, seconds, false)
		got := f.seek(seconds)
		for v, target := range Deform(nil, model, poser.Pose(), model.Parts[0]) {
			if step == 0 {
				places[v] = target
			} else {
				pushed := velocities[v].Add(vec3{0, -0.01, 0})
				velocities[v] = pushed.Add(target.Sub(places[v]).Mul(0.03)).Sub(pushed.Mul(0.07))
				places[v] = places[v].Add(velocities[v])
			}
			wantNear(t, fmt.Sprint("vertex ", v, " at step ", step), got[v], target.Add(places[v].Sub(target).Mul(rest[v].LenSqr()/farthest)), 1e-4)
		}
		if settled := f.flexer.Settled(); settled && step < 120 || !settled && step > 500 {
			t.Fatalf("at step %d, settled is %v", step, settled)
		}
	}
	if lags := len(f.now.Pose().Bends[model.Parts[0]].Lags); lags != 1 {
		t.Errorf("%d lags are left, want only the mesh's own", lags)
	}
}

func TestAbsoluteAndRelativeFlexAgreeAtAnyFrameRate(t *testing.T) {
	model, flex := thrashing(10), scene.NewFlex("f", "blob")
	for _, rate := range []int{1, 7, 24, 30, 60, 144} {
		playing := newFlexing(model, flex)
		for frame := range 3*rate + 1 {
			seconds := float64(frame) / float64(rate)
			if got, want := playing.advance(seconds), newFlexing(model, flex).seek(seconds); !slices.Equal(got, want) {
				t.Fatalf("at %d frames a second, frame %d is %v, and seeking gives %v", rate, frame, got[0], want[0])
			}
		}
	}
}

func TestGoingBackStartsFromACheckpoint(t *testing.T) {
	model, flex := thrashing(10), scene.NewFlex("f", "blob")
	f := newFlexing(model, flex)
	f.seek(10)
	for _, seconds := range []float64{3.51, 9.2, 0.4, 2} {
		f.asked = 0
		if got := f.seek(seconds); !slices.Equal(got, newFlexing(model, flex).seek(seconds)) || f.asked > deform.CheckpointSteps {
			t.Errorf("going to %v took %d poses, and gives %v", seconds, f.asked, got[0])
		}
	}
	f.asked = 0
	f.advance(1e6)
	if f.asked > deform.MaxCatchUpSteps {
		t.Errorf("playing on after a stall took %d poses", f.asked)
	}
}

func TestSeveralFlexesAskForPosesInOrder(t *testing.T) {
	model, early, late := jumpingRod(), scene.NewFlex("early", "@0"), scene.NewFlex("late", "@1")
	model.Meshes, model.Parts, late.Start = append(model.Meshes, model.Meshes[0]), append(model.Parts, scene.Part{Mesh: 1, Skin: scene.None}), 0.51
	var times []float64
	NewFlexer(NewRig(model, scene.Deformers{Flexes: []scene.Flex{early, late}}, nil), nil).Seek(1, func(seconds float64) *scene.Pose {
		times = append(times, seconds)
		return NewPoser(model).Pose()
	})
	if !slices.IsSorted(times) || len(times) != 31+15 {
		t.Errorf("it asked for %v", times)
	}
}

func TestPlayingOnKeepsTheMotionAndSeekingDoesNot(t *testing.T) {
	model := jumpingRod()
	f := newFlexing(model, scene.NewFlex("f", "rod"))
	f.advance(3.0 / 30)
	model.Clips[0].Channels[0].Values[0] = 1 // now it has always stood there
	f.flexer.Forget()
	f.advance(0)
	wantNear(t, "the tip, one step into the next clip", f.advance(1.0 / 30)[2], vec3{0.26715, 2, 0}, 1e-5)
	wantNear(t, "the tip, sought", f.seek(1.0 / 30)[2], vec3{1, 2, 0}, 1e-6)
}

func TestLightingFollowsTheFlexedSurface(t *testing.T) {
	const side = 0.002
	for _, weights := range []scene.FlexWeights{scene.DistanceWeights, scene.RedWeights} {
		model, flex := thrashing(4), scene.NewFlex("f", "blob")
		mesh := &model.Meshes[0]
		mesh.Positions, mesh.Indices, mesh.Targets = []vec3{{0.5, 1, 0}, {0.5 + side, 1, 0}, {0.5, 1 + side, 0}, {0, 2, 0}}, counting(3), nil
		mesh.Normals, mesh.Colors = slices.Repeat([]vec3{{0, 0, 1}}, 4), []mgl32.Vec4{{0.5}, {0.5 + side}, {0.5 - side/2}, {}}
		mesh.Weights = []scene.WeightSet{{Joints: make([][4]uint16, 4), Weights: slices.Repeat([]mgl32.Vec4{{1}}, 4)}}
		flex.Weights = weights
		f := newFlexing(model, flex)
		p := f.seek(1.3)
		face := p[1].Sub(p[0]).Cross(p[2].Sub(p[0])).Normalize()
		wantNear(t, "the normal", Sampler{}.Still(model, f.now.Pose(), model.Parts[0]).Normals[0], face, 0.005)
		if unbent := f.now.Pose().NodeMatrix(0).Col(2).Vec3(); unbent.Sub(face).Len() < 0.05 {
			t.Error("the surface has not bent enough to tell")
		}
	}
}

func TestFlexRefusesWhatIsOutOfRangeByName(t *testing.T) {
	nan := math.NaN()
	for message, edit := range map[string]func(f *scene.Flex){
		"flex is 1001, and must be from 0 to 1000":  func(f *scene.Flex) { f.Amount = 1001 },
		"strength is -1, and must be from 0 to 100": func(f *scene.Flex) { f.Strength = -1 },
		"strength is 500":                           func(f *scene.Flex) { f.Strength = 500 },
		"sway is NaN":                               func(f *scene.Flex) { f.Sway = nan },
		"start is +Inf":                             func(f *scene.Flex) { f.Start = math.Inf(1) },
		"gravity is 1e+30":                          func(f *scene.Flex) { f.Gravity[1] = 1e30 },
		"wind is NaN":                               func(f *scene.Flex) { f.Wind[2] = float32(nan) },
		"anchor is NaN":                             func(f *scene.Flex) { f.Anchors = []vec3{{float32(nan)}} },
		`there is no mesh "ear"`:                    func(f *scene.Flex) { f.Meshes[0] = "ear" },
		"has no vertex colours":                     func(f *scene.Flex) { f.Weights = scene.BlueWeights },
	} {
		flex := scene.NewFlex("f", "blob")
		edit(&flex)
		f := newFlexing(thrashing(3), flex)
		if problems := f.rig.Problems; len(problems) != 1 || !strings.Contains(problems[0].Message, message) || len(f.pose(1, (*Flexer).Seek).Bends) > 0 {
			t.Errorf("want it left out with %q, got %+v", message, problems)
		}
	}
}

func TestTheEndsOfTheRangesGiveNumbers(t *testing.T) {
	for corner := range 8 {
		model, flex := thrashing(3), scene.NewFlex("f", "blob")
		flex.Amount, flex.Strength, flex.Sway, flex.Wind = scene.MaxFlex, float64(corner&1*100), float64(corner>>1&1*100), vec3{1e9}
		if corner >= 4 { // every vertex is on the anchor
			model.Meshes[0].Positions, flex.Anchors = make([]vec3, 3), []vec3{{}}
		}
		for _, p := range newFlexing(model, flex).seek(1e12) {
			if !(mgl32.Abs(p[0])+mgl32.Abs(p[1])+mgl32.Abs(p[2]) < math.MaxFloat32) {
				t.Errorf("%+v gives %v", flex, p)
			}
		}
	}
}

// BenchmarkFlexFrame is all that the CPU does for one step of a skinned mesh that is being drawn.
func BenchmarkFlexFrame(b *testing.B) {
	for _, points := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(points), func(b *testing.B) {
			f := newFlexing(thrashing(points), scene.NewFlex("f", "blob"))
			for step := 0; b.Loop(); step++ {
				f.pose(float64(step%120)/30, (*Flexer).Advance)
			}
		})
	}
}
