package world

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/anim/analysis"
	"plinth/scene"
)

// A Study looks closely at one instance, as the world has it now.
type Study struct {
	world    *World
	instance *Instance
}

// StudyOf costs nothing until something is measured.
func StudyOf(w *World, in *Instance) Study { return Study{w, in} }

// measurements are kept with an instance until its model or the up axis changes.
type measurements struct {
	up       Axis
	upright  *scene.Model // as the up axis turns it
	analyzer *analysis.Analyzer
	reports  map[int]*analysis.Report // by clip, at the instance's ground speed
	trail    ghostPoser

	densityOf     []bool // the parts that were visible
	densitySkin   int
	density       float64
	densityByMesh []float64
}

func (s Study) measured() *measurements {
	w, in := s.world, s.instance
	if in.measurements == nil || in.measurements.up != w.Up {
		upright := *in.Model
		upright.Orientation = w.Up.rotation().Mul4(upright.Orientation)
		in.measurements = &measurements{up: w.Up, upright: &upright, reports: map[int]*analysis.Report{}}
	}
	return in.measurements
}

func (s Study) analyzer() *analysis.Analyzer {
	m := s.measured()
	if m.analyzer == nil {
		m.analyzer = analysis.New(m.upright)
	}
	return m.analyzer
}

// Clip judges one of the instance's clips, at its GroundSpeed.
func (s Study) Clip(clip int) *analysis.Report {
	in, m := s.instance, s.measured()
	if m.reports[clip] == nil {
		speed := math.NaN()
		if in.GroundSpeed != nil {
			speed = *in.GroundSpeed
		}
		m.reports[clip] = new(s.analyzer().ClipAt(clip, speed))
	}
	return m.reports[clip]
}

// SetGroundSpeed gives the speed that the feet's slide is measured at, or with nil leaves it to each clip.
type SetGroundSpeed struct{ Speed *float64 }

func (c SetGroundSpeed) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		if c.Speed != nil {
			if err := checkRange("the ground speed", *c.Speed, 0, 1e9); err != nil {
				return err
			}
			c.Speed = new(*c.Speed)
		}
		in.GroundSpeed = c.Speed
		clear(StudyOf(w, in).measured().reports)
		return nil
	})
}

// A StateChange is one state that is triggered at time 0, and another after some seconds.
type StateChange struct {
	From, To string
	After    float64
}

// Inputs returns the two triggers.
func (c StateChange) Inputs() []TimedInput {
	return []TimedInput{{anim.EnterState{State: c.From}, 0}, {anim.EnterState{State: c.To}, c.After}}
}

// A TransitionReport is the analysis of a change of states. Its times count from Begins, in the run's own.
type TransitionReport struct {
	analysis.Report
	Begins, Blend float64
}

// Transition plays a change of states as the animator would, and judges the frames around it.
func (s Study) Transition(change StateChange) (*TransitionReport, error) {
	const rate, margin, longestWait, longestBlend, instant = 30, 0.4, 60, 10, 1e-5
	in, model := s.instance, s.measured().upright
	run := anim.NewRun(model, in.Playback.Run.Seed())
	run.SetStates(in.Setup.States)
	run.SetTimed(false)
	for _, input := range change.Inputs() {
		if err := in.Playback.log(run, input); err != nil {
			return nil, err
		}
	}
	run.Seek(change.After + longestWait)
	spans := slices.DeleteFunc(run.Spans(), func(span anim.Span) bool { return span.Waiting || span.ClipIndex == scene.None })
	slices.SortStableFunc(spans, func(a, b anim.Span) int { return cmp.Compare(a.Start, b.Start) })
	next := slices.IndexFunc(spans, func(span anim.Span) bool {
		return span.State == change.To && span.Start > 0 && span.Start >= change.After-instant
	})
	if next < 1 {
		return nil, fmt.Errorf("%s: the state %s starts no sequence after %s, so there is no transition; the trace tells why", model.Name, change.To, change.From)
	}
	from, to := spans[next-1], spans[next]
	t := analysis.Transition{From: from.ClipIndex, To: to.ClipIndex, Rate: rate, Blend: to.Blend, Rates: [2]float64{from.Speed, to.Speed}}
	poser := anim.NewPoser(model)
	poser.LockRoot = true // a clip's travel begins anew with it, which a game does not show
	sample := func(seconds float64) {
		run.Seek(max(0, seconds))
		poser.PlayRun(run)
		t.Poses = append(t.Poses, slices.Clone(poser.Pose().Matrices[1:][:len(model.Nodes)]))
	}
	before := int(rate * min(margin, to.Start-from.Start))
	for frame := before; frame >= 0; frame-- {
		sample(to.Start - instant - float64(frame)/rate)
	}
	t.Start = len(t.Poses)
	for frame := range 1 + int(rate*(min(to.Blend, longestBlend)+min(margin, to.End-to.Start))) {
		sample(to.Start + instant + float64(frame)/rate)
	}
	return &TransitionReport{Report: s.analyzer().Transition(t), Begins: to.Start - float64(before)/rate, Blend: to.Blend}, nil
}

// TexelDensity returns that of the instance at rest, in texels a unit: as a whole, and by mesh.
func (s Study) TexelDensity() (whole float64, byMesh []float64) {
	in, m := s.instance, s.measured()
	visible := anim.VisibleParts(in.Model, in.Materials)
	if m.densityByMesh == nil || m.densitySkin != in.Materials.Variant || !slices.Equal(visible, m.densityOf) {
		m.densityOf, m.densitySkin = visible, in.Materials.Variant
		m.density, m.densityByMesh = anim.TexelDensity(in.Model, anim.NewPoser(in.Model).Pose(), in.Materials)
	}
	return m.density, m.densityByMesh
}

// ReferenceDensity returns the texels a unit of the world that the view of texel density shows as green: those that were
// set, or else the first model's own.
func ReferenceDensity(w *World) float32 {
	for _, in := range w.Instances {
		if whole, _ := StudyOf(w, in).TexelDensity(); w.View.Density == 0 && whole > 0 {
			return float32(whole) / in.placement.matrix.Col(0).Len()
		}
	}
	return w.View.Density
}

// SetDensity sets the texels a unit that show as green, or with 0 leaves that to the model.
type SetDensity struct{ Texels float32 }

func (c SetDensity) apply(w *World) error {
	if err := checkRange("the texel density", c.Texels, 0, 1e12); err != nil {
		return err
	}
	w.View.Density = c.Texels
	return nil
}

// uprightToWorld returns the matrix from the space that an instance is analysed in.
func (s Study) uprightToWorld() mgl32.Mat4 {
	return s.instance.placement.matrix.Mul4(s.world.Up.rotation().Transpose())
}

// PlayInStep makes another instance play one of its clips by the active instance's time.
type PlayInStep struct {
	Follower InstanceID
	Clip     int
}

func (c PlayInStep) apply(w *World) error {
	return w.changeActive(func(leader *Instance) error {
		follower := w.Instance(c.Follower)
		if follower == nil {
			return errGone
		}
		if err := checkIndex(follower.Model, "clip", c.Clip, len(follower.Model.Clips)); err != nil {
			return err
		}
		follower.Playback.Clip, follower.Playback.Loop, follower.Playback.ClipStart = c.Clip, leader.Playback.Loop, leader.Playback.ClipStart
		return nil
	})
}
