package app

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/world"
)

const steerableModel = "steerable_pip.md5mesh"

// playing lists each lane's clips, with the weights of a blend space.
func (b *fixture) playing() string {
	var clips []string
	for _, lane := range b.instance().Playback.Run.Lanes() {
		if !lane.Playing.Blended {
			clips = append(clips, lane.Playing.Clip)
		}
		for _, w := range lane.Weights {
			if w.Weight >= 0.005 {
				clips = append(clips, fmt.Sprintf("%s %.0f%%", w.Clip, 100*w.Weight))
			}
		}
	}
	return strings.Join(clips, ", ")
}

func (b *fixture) joints() (places []mgl32.Vec3) {
	for node := range b.instance().Model.Nodes {
		places = append(places, b.instance().Pose().NodePlace(node))
	}
	return places
}

func farthestMove(from, to []mgl32.Vec3) (distance float32) {
	for i := range from {
		distance = max(distance, to[i].Sub(from[i]).Len())
	}
	return distance
}

func TestTheDemoIsSteeredAttacksDiesAndIsReplayed(t *testing.T) {
	const frame = 1.0 / 240
	b := newFixture(t, false, steerableModel)
	poses := map[float64][]mgl32.Vec3{}
	// play returns the furthest that a joint has moved in one frame.
	play := func(seconds float64) (fastest float32) {
		for range int(seconds / frame) {
			before := b.joints()
			b.World.Advance(frame)
			fastest = max(fastest, farthestMove(before, b.joints()))
		}
		poses[b.World.Clock.Time] = b.joints()
		return fastest
	}
	press := func(state string) { b.do(world.Press{Input: anim.EnterState{State: state}}) }

	b.do(world.SetSteering{On: true})
	play(0.5)
	want(t, "standing", b.playing(), "idle 100%")
	b.do(world.Steer{Forward: 1, Walk: true})
	starting := play(2)
	want(t, "walking", b.playing(), "walk 100%")
	b.do(world.Steer{Forward: 1})
	speedingUp := play(2)
	want(t, "running", b.playing(), "run 100%")
	// A cut from one clip to another would move a foot by several units in one frame, as the run does in about ten.
	if running := play(1); starting > running || speedingUp > 1.1*running {
		t.Errorf("a joint jumps by %g and %g on the way to running, in which it moves by %g a frame", starting, speedingUp, running)
	}
	// 2 s at 24 and 3 s at 61, less 0.18 s of each gain in speed, and less up to a tic before each input.
	if z := b.instance().Playback.Run.Travel().Position[2]; math.Abs(z-(48+183-0.18*61)) > 3 {
		t.Errorf("he has come %g units", z)
	}
	press("ATTACK")
	play(0.4)
	want(t, "attacking", b.playing(), "run 100%, attack")
	press("DEATH")
	play(2)
	corpse, floor := b.joints(), b.World.View.Floor
	b.do(world.Steer{Right: 1, TurnRight: 1})
	press("ATTACK")
	press("PAIN")
	play(1)
	want(t, "dead", b.playing(), "death")
	want(t, "how far the corpse has moved", farthestMove(corpse, b.joints()), 0)
	want(t, "the floor under it", b.World.View.Floor, floor)

	b.do(world.SetSteering{})
	playback := &b.instance().Playback
	b.do(document.SaveScenario{Scenario: playback.Run.Scenario("duel", playback.Furthest)}, Save{})
	replayed := startIn(t, b.folder, false)
	replayed.open(steerableModel)
	replayed.do(world.PlayScenario{Name: "duel"})
	for seconds, played := range poses {
		for name, other := range map[string]*fixture{"scrubbed": b, "replayed": replayed} {
			other.do(world.Seek{Seconds: seconds})
			want(t, fmt.Sprintf("how far a joint is off when %s to %.2f s", name, seconds), farthestMove(played, other.joints()), 0)
		}
	}
}

func TestSteeringStaysWithinTheClips(t *testing.T) {
	b := newFixture(t, false, steerableModel)
	b.do(world.SetSteering{On: true})
	for steer, wanted := range map[world.Steer]string{
		{Forward: 0.5}: "[0 30.5] 0", {Forward: -1}: "[0 -24] 0", {Right: -1, Walk: true}: "[-17 0] 0", {TurnRight: 0.5}: "[0 0] -75",
	} {
		b.do(steer)
		b.World.Advance(0.1)
		target, _ := b.instance().Playback.Run.Velocity()
		want(t, fmt.Sprintf("%+v", steer), fmt.Sprint(target, b.instance().Playback.Run.Turn()), wanted)
	}
	b.do(document.Edit{Name: "no sidesteps", Change: func(s *scene.Setup) { s.States[0].Sequences = s.States[0].Sequences[:3] }}, world.Steer{Right: 1, Forward: -1})
	b.World.Advance(0.1)
	target, _ := b.instance().Playback.Run.Velocity()
	want(t, "with only forward clips", fmt.Sprint(target, b.instance().Playback.Run.Turn()), "[0 0] -150")
	b.do(world.Seek{})
	want(t, "play mode after scrubbing", b.World.Steering.On(), false)
}

func TestANewBlendSpaceAndNewStates(t *testing.T) {
	b := newFixture(t, false, steerableModel)
	model := b.instance().Model
	b.do(document.Edit{Name: "clearing", Change: func(s *scene.Setup) { s.States = nil }})
	b.do(document.AddStates{Clips: []int{model.FindClip("attack")}}, document.BlendClips{Clips: document.MovementClips(model)})
	b.do(document.AddSequence{State: scene.MovementState, Clip: model.FindClip("left")}, document.AddStates{Clips: []int{model.FindClip("death")}})
	b.do(document.AddSequence{State: scene.MovementState, Clip: model.FindClip("look")})
	states := b.instance().Setup.States
	attack, movement, death := states[0], states[1], states[2]
	want(t, "the attack and the death", fmt.Sprintln(attack.Next, attack.Sequences[0].Priority, attack.Final, death.Next, death.Final), "movement 2 false  true\n")
	want(t, "at a standstill", b.playing(), "idle 100%")

	// A foot swings as a cosine, at a mean of 4 strides a cycle. It is π/2 times as fast under the body, and slower where it lands.
	for clip, mean := range map[string][2]float64{"idle": {}, "walk": {0, 24}, "run": {0, 61}, "left": {-17, 0}} {
		s := movement.Sequences[slices.IndexFunc(movement.Sequences, func(s scene.Sequence) bool { return s.Clip == clip })]
		for axis, speed := range s.Velocity {
			if low, high := mean[axis]*2/math.Pi, math.Pi/2*mean[axis]; speed < min(low, high) || speed > max(low, high) {
				t.Errorf("%s is placed at %v", clip, s.Velocity)
			}
		}
	}
	if look := movement.Sequences[4]; look.Velocity[1] <= movement.Sequences[2].Velocity[1] {
		t.Errorf("a clip that neither moves nor has a telling name is at %v, and not past the run", look.Velocity)
	}
}

func TestRenamingAStateFollowsItsUses(t *testing.T) {
	b := newFixture(t, false, steerableModel)
	b.do(document.RenameState{From: "ATTACK", To: "PUNCH"}, document.RenameState{From: "PAIN"}, world.PlayScenario{Name: "tour"})
	setup := b.instance().Setup
	want(t, "what interrupts LOOK", fmt.Sprint(setup.States[setup.FindState("LOOK")].InterruptedBy), "[PUNCH]")
	want(t, "the scenario", fmt.Sprint(setup.Scenarios[0].Inputs[2:4]), "[3.2 trigger PUNCH 5.4 trigger DEATH]")
}

func TestTimeIsInFramesButForPackages(t *testing.T) {
	b := newFixture(t, false, steerableModel)
	b.do(world.Seek{Seconds: 2.9})
	seconds, _ := b.instance().Playback.ClipTime()
	want(t, "a plain model", fmt.Sprintf("%g %.2f", b.World.FrameRate(), seconds), "30 0.50") // the idle lasts 2.4 s
	b.open(demoPack)
	want(t, "a package", b.World.FrameRate(), 35)
}
