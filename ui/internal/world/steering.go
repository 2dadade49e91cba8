package world

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim"
	"plinth/scene"
)

// turnRate is in degrees a second, at full deflection.
const turnRate = 150

// behind is where the camera follows from. It is a little to the side, so that the stride shows.
var behind = Viewpoint{Yaw: 145, Pitch: 20}

// Steering is play mode: the instance that is steered, or 0, and what was last logged for it.
type Steering struct {
	instance InstanceID
	velocity anim.SetVelocity
	turn     anim.SetTurn
}

// On reports whether any instance is steered.
func (s *Steering) On() bool { return s.instance != 0 }

// SetSteering begins play mode with a new run, or ends it and pauses, so that the run can be scrubbed.
type SetSteering struct{ On bool }

func (c SetSteering) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		switch {
		case c.On == w.Steering.On():
		case !c.On:
			w.Steering.log(in, w.Clock.Time, anim.SetVelocity{}, anim.SetTurn{})
			w.Clock.Playing = false
		case len(in.Setup.States) == 0:
			return fmt.Errorf("%s: it has no states to play", in.Model.Name)
		default:
			w.rewriteLog(in, "beginning a run", func() { w.restart(in) })
			keepInPlace(w, in)
			w.Steering = Steering{instance: in.ID}
			if in.Playback.Gaits().Any() && !w.View.Camera.FirstPerson {
				w.View.Camera.Yaw = behind.Yaw
				w.View.Camera.Pitch = behind.Pitch
				frameSequences(w, in)
			}
		}
		return nil
	})
}

// frameSequences frames an instance as it stands, and in whatever it may play, such as a fall.
func frameSequences(w *World, in *Instance) {
	const maxClips, maxPoints = 24, 2000
	poser := anim.NewPoser(in.Model)
	poser.Placement = in.placement.matrix
	poser.LockRoot = w.RootMotion == LockedRoot
	points := in.points(in.Materials)
	framed := map[int]bool{scene.None: true}
	for _, state := range in.Setup.States {
		for _, sequence := range state.Sequences {
			clip := in.Model.FindClip(sequence.Clip)
			if framed[clip] || len(framed) > maxClips && !state.Final {
				continue
			}
			framed[clip] = true
			for _, fraction := range []float64{0.5, 1} {
				poser.PlayClip(clip, fraction*in.Model.Clips[clip].Duration, false)
				posed := anim.Points(in.Model, poser.Pose(), in.Materials)
				for i := 0; i < len(posed); i += 1 + len(posed)/maxPoints {
					points = append(points, posed[i])
				}
			}
		}
	}
	w.framing.points = points
	w.fitCamera()
}

// keepInPlace locks the root if the movement's clips travel, since the floor passes by instead.
func keepInPlace(w *World, in *Instance) {
	poser := anim.NewPoser(in.Model)
	for _, sequence := range in.Playback.Gaits().sequences {
		clip := in.Model.FindClip(sequence.Clip)
		if clip == scene.None {
			continue
		}
		poser.PlayClip(clip, 0, false)
		start := poser.Travel()
		poser.PlayClip(clip, in.Model.Clips[clip].Duration, false)
		if poser.Travel().Sub(start).Len() > 0.1*w.View.Floor.Radius {
			w.RootMotion = LockedRoot
		}
	}
}

// Steer tells how the stick or the keys are held, from -1 to 1. Full deflection is the fastest clip in that direction.
// Right turns an instance that cannot strafe.
type Steer struct {
	Right, Forward float64
	TurnRight      float64
	// Walk limits the speed to that of the slowest forward clip, since a key is either up or down.
	Walk bool
}

func (c Steer) apply(w *World) error {
	const what = "a stick's deflection"
	if err := cmp.Or(checkRange(what, c.Right, -1, 1), checkRange(what, c.Forward, -1, 1), checkRange(what, c.TurnRight, -1, 1)); err != nil {
		return err
	}
	if !w.Steering.On() {
		return nil // it has ended since the keys were read
	}
	return w.changeActive(func(in *Instance) error {
		gaits := in.Playback.Gaits()
		if !gaits.Any() {
			return nil
		}
		if !gaits.Strafe() {
			c.TurnRight = mgl64.Clamp(c.TurnRight+c.Right, -1, 1)
			c.Right = 0
		}
		velocity := gaits.velocity(mgl64.Vec2{c.Right, c.Forward}, c.Walk)
		w.Steering.log(in, w.Clock.Time, anim.SetVelocity{Right: velocity[0], Forward: velocity[1]}, anim.SetTurn{Degrees: 0 - math.Round(c.TurnRight*turnRate)})
		return nil
	})
}

// log adds what has changed. Like all of play mode's inputs, it comes on the next tic, so that time never steps back.
func (s *Steering) log(in *Instance, now float64, velocity anim.SetVelocity, turn anim.SetTurn) {
	if velocity == s.velocity && turn == s.turn {
		return
	}
	if velocity != s.velocity {
		in.Playback.Run.Log(velocity, now)
	}
	if turn != s.turn {
		in.Playback.Run.Log(turn, now)
	}
	s.velocity = velocity
	s.turn = turn
	removeSteps[*logStep](in)
}

// Press gives the steered instance an input that a key or a button is bound to.
type Press struct{ Input anim.Input }

func (c Press) apply(w *World) error {
	if !w.Steering.On() {
		return nil
	}
	return w.changeActive(func(in *Instance) error {
		removeSteps[*logStep](in)
		return in.Playback.log(in.Playback.Run, TimedInput{c.Input, w.Clock.Time})
	})
}

// followSteering ends play mode when its run no longer plays on, and lets the floor pass under the active instance. The
// instance stays where it is, so the camera follows it without moving. Among others that stand on that floor, it does so
// only in play mode.
func followSteering(w *World) {
	in, floor := w.Active(), &w.View.Floor
	if in == nil || in.ID != w.Steering.instance || in.Playback.Clip != scene.None || !w.Clock.Playing || w.Clock.Reverse || !w.Clock.Range.Empty() {
		w.Steering = Steering{}
	}
	floor.Scroll = mgl32.Vec2{}
	floor.Turn = 0
	if in == nil || in.Playback.Clip != scene.None || !in.Playback.Gaits().Any() || floor.Radius == 0 || len(w.Instances) > 1 && !w.Steering.On() {
		return
	}
	travel := in.Playback.Run.Travel()
	pivot := vec64(in.Position)
	stance := mat64(in.placement.matrix.Mul4(w.Up.rotation().Transpose())).Mat3()
	scroll := stance.Mul3x1(travel.Position).Add(pivot).Sub(mgl64.Rotate3DY(mgl64.DegToRad(travel.Heading)).Mul3x1(pivot))
	period := 5 * float64(floor.Spacing()) // of the grid's heavy lines; a float32 would be coarse after a long run
	floor.Scroll = mgl32.Vec2{float32(math.Mod(scroll[0], period)), float32(math.Mod(scroll[2], period))}
	floor.Turn = float32(math.Mod(travel.Heading, 360))
}

// PlayScenario replaces the seed and the triggers with those of a saved run, and goes to time 0.
type PlayScenario struct{ Name string }

func (c PlayScenario) apply(w *World) error {
	return w.changeActive(func(in *Instance) (err error) {
		index := in.Setup.FindScenario(c.Name)
		if index == scene.None {
			var names []string
			for _, scenario := range in.Setup.Scenarios {
				names = append(names, scenario.Name)
			}
			return unknownName(in.Model, "scenario", c.Name, names)
		}
		p, scenario := &in.Playback, in.Setup.Scenarios[index]
		w.rewriteLog(in, "replaying "+c.Name, func() { err = p.Run.Replay(scenario) })
		if err != nil {
			return fmt.Errorf("%s: %w", in.Model.Name, err)
		}
		p.Clip = scene.None
		p.SelectedInput = scene.None
		p.Furthest = scenario.Until
		w.Steering = Steering{}
		w.Clock = Clock{Playing: w.config.Interactive, Speed: w.Clock.Speed}
		keepInPlace(w, in)
		return nil
	})
}
