// Package viewport draws a viewer. The window and the headless commands both go through it.
package viewport

import (
	"image"

	"plinth/renderer"
	"plinth/scene"
	"plinth/ui/internal/typeface"
	"plinth/ui/internal/viewer"
)

// A Stage owns the renderer, the model on the GPU and the pictures. Its zero value is ready to Prepare models; the
// rest needs a current context, and Start.
type Stage struct {
	Renderer *renderer.Renderer
	Stats    renderer.Stats // of the latest picture
	Scale    float32        // of lines and labels; 0 counts as 1

	model   *renderer.Model
	targets map[int]*renderer.Target // by samples
	shown   picture
	frame   renderer.Frame // kept for its memory
	posed   posed
	sheets  map[string]sheet
}

// A picture is all that decides what a target shows.
type picture struct {
	subject  *viewer.Subject
	revision int
	view     scene.View
	size     image.Point
	samples  int
}

// Start makes the renderer.
func (s *Stage) Start() (err error) {
	s.targets, s.sheets = map[int]*renderer.Target{}, map[string]sheet{}
	s.Renderer, err = renderer.New()
	s.Renderer.SetFontFinder(new(typeface.Finder).Find)
	return err
}

// Release frees all that the stage has on the GPU.
func (s *Stage) Release() {
	s.model.Release()
	for _, target := range s.targets {
		target.Release()
	}
	for _, kept := range s.sheets {
		kept.target.Release()
	}
	s.Renderer.Release()
}

// Prepare is for viewer.Config.
func (s *Stage) Prepare(model *scene.Model) (adopt func() ([]scene.Diagnostic, error)) {
	prepared := renderer.Prepare(model)
	return func() ([]scene.Diagnostic, error) {
		uploaded, err := s.Renderer.Upload(prepared)
		if err != nil {
			return nil, err
		}
		s.model.Release()
		s.model = uploaded
		return uploaded.Diagnostics(), nil
	}
}

func pictureOf(v *viewer.Viewer, size image.Point, samples int) picture {
	p := picture{subject: v.Subject, view: v.View, size: size, samples: samples}
	if v.Subject != nil {
		p.revision = v.Subject.Revision
	}
	return p
}

// Stale reports whether the viewer has changed since it was last drawn, at any number of samples.
func (s *Stage) Stale(v *viewer.Viewer, size image.Point) bool {
	return pictureOf(v, size, s.shown.samples) != s.shown
}

// Draw returns the viewer's picture. It draws only if that has changed.
func (s *Stage) Draw(v *viewer.Viewer, size image.Point, samples int) (target *renderer.Target, err error) {
	wanted := pictureOf(v, size, samples)
	if target = s.targets[samples]; wanted == s.shown {
		return target, nil
	}
	before := s.shown
	s.shown = wanted // also when it fails, so that one failure is reported once
	if target.Size() != size {
		target.Release()
		target, err = renderer.NewTarget(size.X, size.Y, samples)
		if s.targets[samples] = target; err != nil {
			return nil, err
		}
	}
	s.frame.Instances = s.frame.Instances[:0]
	if subject := v.Subject; subject != nil {
		s.frame.Instances = append(s.frame.Instances, s.subjectInstance(v))
		for _, ghost := range v.Ghosts() {
			s.frame.Instances = append(s.frame.Instances, renderer.Instance{Model: s.model, Pose: ghost.Pose, Materials: subject.Shown(), Ghost: ghost.Color})
		}
	} else {
		s.model.Release()
		s.model, s.posed, s.frame.Instances = nil, posed{}, nil // so that the model's memory goes too
	}
	samePose := before.subject == wanted.subject && before.revision == wanted.revision && before.view.Show == wanted.view.Show &&
		before.view.Floor == wanted.view.Floor && before.view.Background == wanted.view.Background &&
		before.view.Camera.FirstPerson == wanted.view.Camera.FirstPerson
	s.frame.View, s.frame.SamePose, s.frame.Scale = v.View, samePose, s.Scale
	s.Stats, err = s.Renderer.Draw(target, &s.frame)
	return target, err
}
