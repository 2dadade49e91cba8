package viewer

import (
	"maps"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// bending is a subject's deformers at work.
type bending struct {
	rig    *anim.Rig
	flexer *anim.Flexer
	past   past      // that the springs were last stepped through
	hand   anim.Hand // and what was posed by hand then

	// While it plays on, the springs are live: they keep a clock of their own, which no loop, clip or edit turns back.
	// Otherwise they are as the time and the past make them.
	live      bool
	clock, at float64 // the springs' time, and the subject's then

	// A clip that plays on its own has no log, so a shake of it is not kept.
	shake mgl32.Vec3
}

// A past is all but the time that decides how a subject stands.
type past struct {
	run            *anim.Run
	version, clip  int
	loop, lockRoot bool
	placement      mgl32.Mat4
}

func (s *Subject) bind(deformers scene.Deformers) {
	b := &s.bending
	b.rig = anim.NewRig(s.Model, deformers, b.rig)
	b.flexer = anim.NewFlexer(b.rig, b.flexer)
	b.past = past{}
}

// poseAt leaves the springs out.
func (s *Subject) poseAt(seconds float64) *scene.Pose {
	if s.Clip != scene.None {
		s.poser.PlayClip(s.Clip, seconds, s.Loop)
	} else {
		s.Run.Seek(seconds)
		s.poser.PlayRun(s.Run)
	}
	return s.Pose()
}

// poseBent poses the subject at its time, after the springs have been through what came before.
func (s *Subject) poseBent() {
	b := &s.bending
	now := past{s.Run, s.Run.Version(), s.Clip, s.Loop, s.poser.LockRoot, s.poser.Placement}
	if hand := s.poser.Hand; !maps.Equal(hand.Offsets, b.hand.Offsets) || !maps.Equal(hand.Morphs, b.hand.Morphs) {
		b.past, b.hand = past{}, anim.Hand{Offsets: maps.Clone(hand.Offsets), Morphs: maps.Clone(hand.Morphs)}
	}
	if now != b.past || b.clock != s.Time && b.live {
		b.flexer.Forget()
	}
	if !s.Playing && (now != b.past || s.Time != b.at) {
		b.live = false
	}
	if b.past, b.at = now, s.Time; b.live {
		b.flexer.Advance(b.clock, func(clock float64) *scene.Pose { return s.poseAt(s.earlier(b.clock - clock)) })
	} else {
		b.clock, s.poser.Shift, b.shake = s.Time, mgl32.Vec3{}, mgl32.Vec3{}
		b.flexer.Seek(s.Time, s.poseAt)
	}
	b.flexer.Show(s.poseAt(s.Time))
}

// earlier returns the subject's time some seconds ago, as it has been playing.
func (s *Subject) earlier(seconds float64) float64 {
	time, lap := s.Time-seconds, s.lap()
	if length := lap.To - lap.From; !lap.Empty() && time < lap.From {
		time -= length * math.Floor((time-lap.From)/length)
	}
	return max(0, time)
}

// passTime tells the springs that the subject has played on. Backward, they are as scrubbing makes them.
func (s *Subject) passTime(seconds float64) {
	b := &s.bending
	b.live, b.clock = seconds >= 0, b.clock+seconds
	const catchUpSeconds = 0.04
	s.poser.Shift = s.poser.Shift.Add(b.shake.Sub(s.poser.Shift).Mul(float32(1 - math.Exp(-max(0, seconds)/catchUpSeconds))))
}

// Flexes reports whether the subject has springs.
func (s *Subject) Flexes() bool { return len(s.Draft.Setup.Deformers.Flexes) > 0 }

// Anchors returns where the Flexes' anchors are, as the model stands.
func (s *Subject) Anchors() []mgl32.Vec3 { return s.bending.rig.Anchors(s.Pose()) }

// ShiftSeconds is how long a model takes to get somewhere when no mouse leads it.
const ShiftSeconds = 0.15

// Shake holds the model away from its place, by shares of the picture's height, and plays on. With neither, it lets go.
type Shake struct{ Right, Up float32 }

func (c Shake) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		camera := v.View.Camera
		shift := anim.Shift{Offset: camera.Axes().Mul3x1(mgl32.Vec3{c.Right, c.Up, 0}).Mul(2 * camera.HalfHeight()), Seconds: 2.0 / anim.TicsPerSecond}
		if c == (Shake{}) {
			shift.Seconds = ShiftSeconds
		}
		s.Playing, s.Reverse, s.bending.shake = true, false, mgl32.Vec3{}
		if s.Clip != scene.None {
			s.bending.shake = shift.Offset
		} else {
			s.Run.Log(shift, s.Run.TicTime())
			s.SelectedInput = scene.None
		}
		return nil
	})
}

// SetTessellation applies to this and later models. The model on view stays until its new triangles are ready.
type SetTessellation struct{ Tessellation anim.Tessellation }

func (c SetTessellation) apply(v *Viewer) error {
	if err := c.Tessellation.Check(); err != nil {
		return err
	}
	v.Tessellation = c.Tessellation
	v.retessellate()
	return nil
}

// retessellate waits for what is loading, which calls it again. So a slider that is dragged makes no queue.
func (v *Viewer) retessellate() {
	s := v.Subject
	if s == nil || len(v.loads) > 0 || s.tessellation == v.Tessellation {
		return
	}
	changes := s.Model != s.Source || v.Tessellation.Changes(s.Source)
	if s.tessellation = v.Tessellation; changes {
		v.start(request{onto: s, keepView: true, tessellate: true})
	}
}
