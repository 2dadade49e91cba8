package viewer

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// Borrow lets an export pose the model, trigger states and move the camera. What it returns puts all that back.
func (v *Viewer) Borrow() (giveBack func()) {
	s := v.Subject
	view, aspect, framed, followed, surveyedAt := v.View, v.aspect, v.framed, v.followed, v.surveyedAt
	run, clip, time, reached, playing, loop, outline := s.Run, s.Clip, s.Time, s.Reached, s.Playing, s.Loop, s.outline
	s.Run = run.Follow(nil, run.Time())
	return func() {
		v.View, v.aspect, v.framed, v.followed, v.surveyedAt = view, aspect, framed, followed, surveyedAt
		s.Run, s.Clip, s.Time, s.Reached, s.Playing, s.Loop, s.outline = run, clip, time, reached, playing, loop, outline
		s.repose()
		v.place()
	}
}

// FrameMoments frames the model as it stands at each of several moments, so that it never leaves the picture. A
// camera that was moved by hand stays, unless Always is set.
type FrameMoments struct {
	// Moments each pose the model.
	Moments [][]Command
	// Turning leaves room for the camera to go all the way round.
	Turning, Always bool
}

func (c FrameMoments) apply(v *Viewer) error {
	s := v.Subject
	if !v.framed && !c.Always || v.View.Camera.FirstPerson {
		return nil
	}
	// The corners of a box would waste room, and all the points of a large model memory.
	const mostPoints = 20000
	var outline []mgl32.Vec3
	for _, moment := range c.Moments {
		if err := v.Do(moment...); err != nil {
			return err
		}
		points := v.pointsAsSurveyed()
		for i := 0; i < len(points); i += 1 + len(points)/mostPoints {
			outline = append(outline, points[i])
		}
	}
	if c.Turning && len(outline) > 0 {
		outline = sweep(outline)
	}
	s.outline = outline
	v.frame()
	return nil
}

// pointsAsSurveyed returns the model's points, less the way that the camera has followed it.
func (v *Viewer) pointsAsSurveyed() []mgl32.Vec3 {
	s := v.Subject
	points := anim.Points(s.Model, s.Pose(), s.Shown())
	for i := range points {
		points[i] = points[i].Sub(v.followed)
	}
	return points
}

// sweep returns rings around what the points pass through as they turn about the upright through their middle.
func sweep(points []mgl32.Vec3) (rings []mgl32.Vec3) {
	const levels, corners = 16, 24
	box := scene.BoundsOf(points)
	center, height := box.Center(), box.Size()[1]
	var radii [levels + 1]float32
	for _, p := range points {
		level := 0
		if height > 0 {
			level = min(int((p[1]-box.Min[1])/height*levels), levels-1)
		}
		radius := mgl32.Vec2{p[0] - center[0], p[2] - center[2]}.Len()
		radii[level], radii[level+1] = max(radii[level], radius), max(radii[level+1], radius)
	}
	for level, radius := range radii {
		for corner := range corners {
			sin, cos := math.Sincos(2 * math.Pi * float64(corner) / corners)
			rings = append(rings, mgl32.Vec3{center[0] + radius*float32(cos), box.Min[1] + height*float32(level)/levels, center[2] + radius*float32(sin)})
		}
	}
	return rings
}

// TurnAbout takes the camera round the upright through the middle of the model, by degrees.
type TurnAbout struct{ Degrees float32 }

func (c TurnAbout) apply(v *Viewer) error {
	v.leaveFirstPerson()
	camera := &v.View.Camera
	if v.framed { // it may aim beside the middle, to centre the picture
		center := scene.BoundsOf(v.Subject.outline).Center().Add(v.followed)
		camera.Target = center.Add(mgl32.Rotate3DY(mgl32.DegToRad(c.Degrees)).Mul3x1(camera.Target.Sub(center)))
	}
	camera.Orbit(c.Degrees, 0)
	return nil
}

// ScenarioEnd returns a time by which what was triggered last has played through once.
func (s *Subject) ScenarioEnd() float64 {
	last, tail := 0.0, 0.5
	for time := range s.Run.Inputs() {
		last = time
	}
	for _, span := range s.Run.Follow(nil, last).Spans() {
		if !span.Waiting && math.IsInf(span.End, 1) {
			tail = max(tail, span.Start+min(span.Duration/span.Speed, scene.MaxClipSeconds)-last+0.5)
		}
	}
	return math.Ceil(10*(last+tail)) / 10
}
