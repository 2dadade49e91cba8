package analysis_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/analysis"
	"plinth/anim/internal/figure"
	"plinth/scene"
)

func wantNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 0.03*want) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

func TestKnownWalks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 6))
	for round := range 40 {
		build := figure.Mixamo()
		build.LooseFeet = round%4 >= 2
		f := figure.New(build)
		gait := figure.Gait{
			Speed: 0.3 + 1.2*random.Float64(), Travels: round%2 == 0,
			Slide: 0.01 + 0.1*random.Float64(), Sink: 0.01 + 0.03*random.Float64(), Seam: 5 + 30*random.Float64(),
		}
		if round%8 >= 4 {
			for i := range f.Nodes {
				f.Nodes[i].Name = ""
			}
		}
		clip := f.Walk("walk", gait)
		report := analysis.New(f.Model).Clip(clip)
		left, right, worst := report.Feet[0], report.Feet[1], report.Seam.Worst()
		wantNear(t, "the speed", float64(report.Velocity[2]), gait.Speed)
		wantNear(t, "the left foot's slide", left.Slide, gait.Slide)
		wantNear(t, "the right foot's slide", right.Slide, 0)
		wantNear(t, "the sink", right.Sink, gait.Sink)
		wantNear(t, "the seam", worst.Degrees, gait.Seam)
		if worst.Node != f.Arms[0][2] || !worst.Visible || left.Node != f.Legs[0][2] || len(left.Contacts) != 1 || len(right.Contacts) != 2 {
			t.Fatalf("round %d: got %+v", round, report)
		}
		wantNear(t, "the left foot's landing", left.Contacts[0].From, 0.1)
		wantNear(t, "its lifting", left.Contacts[0].To, 0.7)
		wantNear(t, "the right foot's lifting", right.Contacts[0].To, 0.2)
		footfall, _ := report.Footfall()
		wantNear(t, "the footfall", footfall, 0.1)
	}
}

func TestACleanWalkHasNoFaultButAtAnotherSpeed(t *testing.T) {
	for _, travels := range []bool{false, true} {
		f := figure.New(figure.Mixamo())
		clip := f.Walk("walk", figure.Gait{Speed: 1.2, Travels: travels})
		analyzer := analysis.New(f.Model)
		report := analyzer.Clip(clip)
		if report.Feet[0].Slide+report.Feet[1].Slide+report.Feet[0].Sink != 0 || len(report.Seam.Jumps)+len(report.Pops) != 0 {
			t.Errorf("got %+v", report)
		}
		for _, foot := range analyzer.ClipAt(clip, 1.7).Feet { // the right foot's contact lies over the seam
			wantNear(t, "the slide at 1.7", foot.Slide, 0.5*figure.Stance)
		}
	}
}

// turning gives the head a key for each frame.
func turning(f *figure.Figure, clip int, degrees func(frame int) float32) int {
	c := scene.Channel{Node: f.FindNode("Head"), Property: scene.Rotation}
	for frame := range 31 {
		q := mgl32.QuatRotate(mgl32.DegToRad(degrees(frame)), mgl32.Vec3{0, 1, 0})
		c.Times, c.Values = append(c.Times, float32(frame)/30), append(c.Values, q.V[0], q.V[1], q.V[2], q.W)
	}
	f.Clips[clip].Channels = append(f.Clips[clip].Channels, c)
	return c.Node
}

func TestAPopAndAJumpInVelocity(t *testing.T) {
	f := figure.New(figure.Mixamo())
	popping, bouncing := f.Walk("pop", figure.Gait{Speed: 1}), f.Walk("bounce", figure.Gait{Speed: 1})
	head := turning(f, popping, func(frame int) float32 {
		if frame == 12 {
			return 40
		}
		return 0
	})
	turning(f, bouncing, func(frame int) float32 { return 2 * float32(min(frame, 30-frame)) })
	analyzer := analysis.New(f.Model)
	pops := analyzer.Clip(popping).Pops
	if len(pops) != 1 || pops[0].Node != head {
		t.Fatalf("got %+v", pops)
	}
	wantNear(t, "the pop's time", pops[0].Time, 0.4)
	wantNear(t, "its angle", pops[0].Degrees, 40)
	seam := analyzer.Clip(bouncing).Seam
	if len(seam.Jumps) != 1 || seam.Jumps[0].Node != head || seam.Worst().Node != scene.None {
		t.Fatalf("got %+v", seam)
	}
	wantNear(t, "the jump in velocity", seam.Jumps[0].AngularVelocity, 120) // from -60 to 60 degrees a second
}

func TestAModelWithNoFeetOrNoTime(t *testing.T) {
	model := &scene.Model{Orientation: mgl32.Ident4(), Nodes: []scene.Node{scene.NewNode("box", scene.None, scene.Identity())}, Clips: []scene.Clip{
		{}, {Duration: 2, Channels: []scene.Channel{{Times: []float32{0, 2}, Values: []float32{0, 0, 0, 6, 1, 8}}}},
	}}
	analyzer := analysis.New(model)
	still, moving := analyzer.Clip(0), analyzer.Clip(1)
	wantNear(t, "a pose's speed", still.Speed(), 0)
	wantNear(t, "the box's speed", moving.Speed(), 5)
	wantNear(t, "its rise", moving.Seam.Worst().Distance, 1)
}

func TestLegsAloneWalk(t *testing.T) {
	for round := range 8 {
		build := figure.Mixamo()
		build.LooseFeet = round&1 != 0
		f := figure.New(build)
		clip := f.Walk("walk", figure.Gait{Speed: 1.1, Travels: round&2 != 0, Slide: 0.05})
		for side := range f.Arms {
			for _, node := range f.Arms[side] {
				f.Nodes[node].Bone = false
			}
		}
		for i := 0; i < len(f.Nodes) && round&4 != 0; i++ {
			f.Nodes[i].Name = ""
		}
		report := analysis.New(f.Model).Clip(clip)
		if len(report.Feet) != 2 || report.Seam.Worst().Node != scene.None {
			t.Fatalf("round %d: got %+v", round, report)
		}
		wantNear(t, "the speed", report.Speed(), 1.1)
		wantNear(t, "the slide", report.Feet[0].Slide, 0.05)
	}
}

func TestTheStepThatClosesASlowCycleIsNoJump(t *testing.T) {
	f := figure.New(figure.Mixamo())
	wheel := f.Arms[0][2]
	// At 8 frames a second it turns by 30 degrees in each, so 12 frames close the turn, and 10 leave out 60 degrees.
	for frames, want := range map[int]int{12: 0, 10: 1} {
		turn := scene.Channel{Node: wheel, Property: scene.Rotation}
		for frame := range frames {
			q := mgl32.QuatRotate(mgl32.DegToRad(float32(30*frame)), mgl32.Vec3{1, 0, 0})
			turn.Times = append(turn.Times, float32(frame)/8)
			turn.Values = append(turn.Values, q.V[0], q.V[1], q.V[2], q.W)
		}
		f.Clips = []scene.Clip{{Name: "turn", Duration: float64(frames) / 8, FrameRate: 8, Cyclic: true, Channels: []scene.Channel{turn}}}
		loop := scene.NewSequence("turn")
		loop.Looping = true
		if got := analysis.CheckLoops(f.Model, []scene.State{{Name: "TURN", Sequences: []scene.Sequence{loop}}}); len(got) != want {
			t.Errorf("%d frames: got %v, want %d problems", frames, got, want)
		}
	}
}
