package world

import (
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// springs is the simulation of an instance's deformers.
type springs struct {
	rig    *anim.Rig
	flexer *anim.Flexer
	// key and hand are what the simulation last ran with. When either changes, its checkpoints are out of date.
	key  motionKey
	hand anim.Hand

	// During playback the simulation is live: it keeps a time of its own, which no loop, clip or edit turns back.
	// Otherwise the clock and the key alone decide it.
	live      bool
	time      float64
	clockTime float64 // when it last ran

	// A clip that plays on its own has no log, so a shake of it is held here: where it leads, and how far it has come.
	shakeTarget, shake mgl32.Vec3
}

// A motionKey is all but the time that decides an instance's pose.
type motionKey struct {
	run            *anim.Run
	version, clip  int
	loop, lockRoot bool
	placement      mgl32.Mat4
}

func (s *springs) bind(model *scene.Model, deformers scene.Deformers) {
	s.rig = anim.NewRig(model, deformers, s.rig)
	s.flexer = anim.NewFlexer(s.rig, s.flexer)
	s.key = motionKey{}
}

// clone returns the same simulation, for a copy of the run.
func (s *springs) clone(run *anim.Run) springs {
	clone := *s
	clone.flexer = anim.NewFlexer(s.rig, s.flexer)
	clone.key.run = run
	return clone
}

// pose poses the model at the clock's time, after the springs have been through what came before.
func (s *springs) pose(poser *anim.Poser, p *Playback, clock *Clock) {
	key := motionKey{p.Run, p.Run.Version(), p.Clip, p.Loop, poser.LockRoot, poser.Placement}
	changed := key != s.key || !maps.Equal(poser.Hand.Offsets, s.hand.Offsets) || !maps.Equal(poser.Hand.Morphs, s.hand.Morphs) ||
		!slices.Equal(poser.Hand.Mix, s.hand.Mix) || !maps.Equal(poser.Hand.Controllers, s.hand.Controllers) || poser.Hand.Blend != s.hand.Blend
	if changed || s.live && s.time != clock.Time {
		s.flexer.Forget()
	}
	if !clock.Playing && (changed || clock.Time != s.clockTime) {
		s.live = false
	}
	s.key, s.hand, s.clockTime = key, poser.Hand, clock.Time
	if s.live {
		poser.Shift = s.shake
		s.flexer.Advance(s.time, func(time float64) *scene.Pose { return p.poseAt(poser, timeBefore(p, clock, s.time-time)) })
	} else {
		s.time, s.shake, s.shakeTarget, poser.Shift = clock.Time, mgl32.Vec3{}, mgl32.Vec3{}, mgl32.Vec3{}
		s.flexer.Seek(clock.Time, func(time float64) *scene.Pose { return p.poseAt(poser, time) })
	}
	s.flexer.Show(p.poseAt(poser, clock.Time))
}

// timeBefore returns what the clock showed some seconds ago, as it has been playing.
func timeBefore(p *Playback, clock *Clock, seconds float64) float64 {
	time, loop := clock.Time-seconds, clock.Range
	if loop.Empty() && p.Clip != scene.None && p.Loop && p.ClipStart == 0 {
		loop = Range{0, p.end()}
	}
	if !loop.Empty() && time < loop.From {
		time = loop.wrap(time)
	}
	return max(0, time)
}

// advance tells that the clock has played on. Backward, the springs are as scrubbing makes them.
func (s *springs) advance(seconds float64) {
	const shakeTimeConstant = 0.04
	s.live = seconds >= 0
	s.time += seconds
	s.shake = s.shake.Add(s.shakeTarget.Sub(s.shake).Mul(float32(1 - math.Exp(-max(0, seconds)/shakeTimeConstant))))
}

// HasFlexes reports whether the instance has springs.
func (c *Content) HasFlexes() bool { return len(c.Setup.Deformers.Flexes) > 0 }

// Anchors returns where the Flexes' anchors are, as the model stands.
func (in *Instance) Anchors() []mgl32.Vec3 { return in.springs.rig.Anchors(in.Pose()) }

// ShiftSeconds is how long a model takes to get somewhere when no mouse leads it.
const ShiftSeconds = 0.15

// Shake holds the model away from its place, by fractions of the picture's height, and plays on. With neither, it lets go.
type Shake struct{ Right, Up float32 }

func (c Shake) apply(w *World) error {
	if err := checkFinite("a shake", c.Right, c.Up); err != nil {
		return err
	}
	return w.changeActive(func(in *Instance) error {
		camera, p := w.View.Camera, &in.Playback
		shift := anim.Shift{Offset: camera.Axes().Mul3x1(mgl32.Vec3{c.Right, c.Up, 0}).Mul(2 * camera.HalfHeight()), Seconds: 2.0 / anim.TicsPerSecond}
		if c == (Shake{}) {
			shift.Seconds = ShiftSeconds
		}
		w.Clock.Playing, w.Clock.Reverse = true, false
		if p.Clip != scene.None {
			in.springs.shakeTarget = shift.Offset
			return nil
		}
		in.springs.shakeTarget = mgl32.Vec3{}
		p.Run.Log(shift, p.Run.TicTime())
		p.SelectedInput = scene.None
		return nil
	})
}
