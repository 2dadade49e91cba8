package document

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim"
	"plinth/anim/analysis"
	"plinth/scene"
)

// defaultDamping takes a character from standing to running in about half a second.
const defaultDamping = 0.18

// A gait is what a word in a clip's name says about its speed, in the model's heights a second.
type gait struct {
	word  string
	speed float64
}

// gaits has the more telling words first: a Walk_Idle stands.
var gaits = []gait{
	{"idle", 0}, {"crawl", 0.25}, {"sneak", 0.4}, {"sprint", 3}, {"jog", 1.4}, {"trot", 1.4}, {"gallop", 3}, {"run", 2}, {"walk", 0.7}, {"strafe", 0.7}, {"stand", 0},
}

// shortName returns a clip's name in lower case, without the armature's that FBX puts first.
func shortName(clip *scene.Clip) string {
	return strings.ToLower(clip.Name[strings.LastIndexByte(clip.Name, '|')+1:])
}

func gaitOf(clip *scene.Clip) (gait, bool) {
	name := shortName(clip)
	if i := slices.IndexFunc(gaits, func(g gait) bool { return strings.Contains(name, g.word) }); i >= 0 {
		return gaits[i], true
	}
	return gait{}, false
}

// directionOf returns the one that a clip's name suggests, which is forward unless it names another.
func directionOf(clip *scene.Clip) (direction mgl64.Vec2) {
	for word, way := range map[string]mgl64.Vec2{"left": {-1, 0}, "right": {1, 0}, "back": {0, -1}, "forward": {0, 1}} {
		if strings.Contains(shortName(clip), word) {
			direction = direction.Add(way)
		}
	}
	if direction.Len() == 0 {
		return mgl64.Vec2{0, 1}
	}
	return direction.Normalize()
}

// MovementClips returns those that seem made for a blend space: for each gait and direction, the one with the plainest name.
func MovementClips(model *scene.Model) (clips []int) {
	type role struct {
		speed     float64
		direction mgl64.Vec2
	}
	var roles []role
	others := []string{"jump", "attack", "turn", "stop", "start", "sit", "lie", "crouch", "standup", "shoot"}
	for clip := range model.Clips {
		candidate := &model.Clips[clip]
		g, known := gaitOf(candidate)
		isOther := slices.ContainsFunc(others, func(word string) bool { return strings.Contains(shortName(candidate), word) })
		if !known || isOther || anim.NamedLikeDeath(candidate.Name) {
			continue
		}
		r := role{g.speed, directionOf(candidate).Mul(g.speed)}
		if i := slices.Index(roles, r); i < 0 {
			roles = append(roles, r)
			clips = append(clips, clip)
		} else if len(shortName(candidate)) < len(shortName(&model.Clips[clips[i]])) {
			clips[i] = clip
		}
	}
	slices.SortStableFunc(clips, func(a, b int) int {
		x, _ := gaitOf(&model.Clips[a])
		y, _ := gaitOf(&model.Clips[b])
		return cmp.Compare(x.speed, y.speed)
	})
	return clips
}

// BlendClips adds clips to the movement, and makes it a blend space. Each sequence that has no velocity is placed at its
// clip's measured one, or else where its name suggests.
type BlendClips struct {
	Clips []int
	// Again places a clip that the movement has already, where that would be refused.
	Again bool
}

// Apply implements Command.
func (c BlendClips) Apply(d *Document, model *scene.Model) error {
	if err := checkIndices(model, "clip", len(model.Clips), c.Clips...); err != nil {
		return err
	}
	if len(c.Clips) == 0 && d.Setup.FindState(scene.MovementState) == scene.None {
		return fmt.Errorf("%s: a blend space needs a clip", model.Name)
	}
	return Edit{Name: "blending the movement", Change: func(setup *scene.Setup) {
		if setup.FindState(scene.MovementState) == scene.None {
			setup.States = append(setup.States, scene.State{Name: scene.MovementState})
		}
		movement := &setup.States[setup.FindState(scene.MovementState)]
		if !isBlendSpace(movement) {
			movement.Damping = cmp.Or(movement.Damping, defaultDamping)
			for i := range setup.States {
				returnToMovement(model, &setup.States[i])
			}
		}
		for _, clip := range c.Clips {
			if i := slices.IndexFunc(movement.Sequences, func(s scene.Sequence) bool { return model.FindClip(s.Clip) == clip }); i >= 0 && c.Again {
				movement.Sequences[i].HasVelocity, movement.Sequences[i].Velocity = false, mgl64.Vec2{}
				continue
			}
			movement.Sequences = append(movement.Sequences, newSequence(model, movement, clip))
		}
		place(model, movement.Sequences)
	}}.Apply(d, model)
}

func isBlendSpace(state *scene.State) bool {
	return slices.ContainsFunc(state.Sequences, func(s scene.Sequence) bool { return s.HasVelocity })
}

// returnToMovement lets an action play through though the velocity changes, and then lead back. It leaves alone what has
// been set, and a package, whose priorities are the game's too.
func returnToMovement(model *scene.Model, state *scene.State) {
	repeats := func(s scene.Sequence) bool { return s.Looping || s.Additive }
	if model.Game != nil || state.Name == scene.MovementState || state.Final || anim.NamedLikeDeath(state.Name) || state.Next != "" ||
		len(state.Sequences) == 0 || slices.ContainsFunc(state.Sequences, repeats) {
		return
	}
	state.Next = scene.MovementState
	for i := range state.Sequences {
		if s := &state.Sequences[i]; s.Priority == 1 {
			s.Priority = 2
		}
	}
}

// place gives a velocity to each sequence that has none. The measured ones come first, since they set the scale for the rest.
func place(model *scene.Model, sequences []scene.Sequence) {
	box := scene.BoundsOf(anim.Points(model, anim.NewPoser(model).Pose(), anim.NewMaterialState(model)))
	height := 1.0
	if !box.Empty() && box.Size()[1] > 0 {
		height = float64(box.Size()[1])
	}
	analyzer := analysis.New(model)
	for i := range sequences {
		if clip := model.FindClip(sequences[i].Clip); clip != scene.None && !sequences[i].HasVelocity {
			placeByTravel(sequences, i, &model.Clips[clip], analyzer.Clip(clip), height)
		}
	}
	unit := height
	for _, s := range sequences {
		if clip := model.FindClip(s.Clip); clip != scene.None && s.Velocity.Len() > 0 {
			if g, _ := gaitOf(&model.Clips[clip]); g.speed > 0 {
				unit = s.Velocity.Len() / g.speed
			}
		}
	}
	for i := range sequences {
		if clip := model.FindClip(sequences[i].Clip); clip != scene.None && !sequences[i].HasVelocity {
			placeByName(sequences, i, &model.Clips[clip], unit)
		}
	}
}

func placeByTravel(sequences []scene.Sequence, index int, clip *scene.Clip, measured analysis.Report, height float64) {
	const standing = 0.05 // heights a second
	velocity := mgl64.Vec2{-float64(measured.Velocity[0]), float64(measured.Velocity[2])}.Mul(sequences[index].Speed)
	if g, known := gaitOf(clip); known && g.speed == 0 || !(velocity.Len() > standing*height) {
		return
	}
	for axis := range velocity {
		if math.Abs(velocity[axis]) < 0.2*velocity.Len() { // it is meant to go straight
			velocity[axis] = 0
		}
	}
	if footfall, found := measured.Footfall(); found && sequences[index].Phase == 0 {
		sequences[index].Phase = mgl64.Round(footfall, 3)
	}
	placeAt(sequences, index, velocity, velocity)
}

// placeByName puts a clip whose name says nothing at a standstill, or else past the fastest.
func placeByName(sequences []scene.Sequence, index int, clip *scene.Clip, unit float64) {
	g, known := gaitOf(clip)
	speed := cmp.Or(sequences[index].MinSpeed, g.speed*unit)
	for _, other := range sequences {
		if !known && sequences[index].MinSpeed == 0 && other.HasVelocity {
			speed = max(speed, other.Velocity.Len()+unit)
		}
	}
	placeAt(sequences, index, directionOf(clip).Mul(speed), directionOf(clip).Mul(unit))
}

// placeAt goes on by a quarter of a step for as long as another sequence is in the way.
func placeAt(sequences []scene.Sequence, index int, velocity, step mgl64.Vec2) {
	near := func(other scene.Sequence) bool {
		return other.HasVelocity && other.Velocity.Sub(velocity).Len() < 0.05*step.Len()
	}
	for slices.ContainsFunc(sequences, near) {
		velocity = velocity.Add(step.Mul(0.25))
	}
	sequences[index].HasVelocity = true
	sequences[index].Velocity = RoundVelocity(velocity)
	sequences[index].MinSpeed = 0
}

// RoundVelocity keeps three significant digits, so that it is written as it is shown.
func RoundVelocity(velocity mgl64.Vec2) mgl64.Vec2 {
	for axis, speed := range velocity {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(speed, 'g', 3, 64), 64) // it has just been written
		velocity[axis] = rounded + 0
	}
	return velocity
}
