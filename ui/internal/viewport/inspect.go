package viewport

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/renderer"
	"plinth/scene"
	"plinth/ui/internal/viewer"
)

// posed keeps what takes every vertex to work out, until the pose changes.
type posed struct {
	subject  *viewer.Subject
	revision int
	marks    scene.Marks
	boxes    []scene.Bounds // by part; nil until an overlay wants them
	points   []mgl32.Vec3
	crowd    []*scene.Pose
}

// subjectInstance returns the model on view, with its selection and what its overlays need.
func (s *Stage) subjectInstance(v *viewer.Viewer) renderer.Instance {
	subject, p := v.Subject, &s.posed
	if p.subject != subject || p.revision != subject.Revision {
		*p = posed{subject: subject, revision: subject.Revision, marks: subject.Marks(), crowd: subject.Crowd(), points: p.points}
	}
	shown := subject.Shown()
	if p.boxes == nil && v.View.Show&(scene.Dimensions|scene.PartBoxes) != 0 {
		for i, part := range subject.Model.Parts {
			box := scene.EmptyBounds()
			if !shown.Hidden[i] {
				p.points = anim.Deform(p.points[:0], subject.Model, subject.Pose(), part)
				for _, index := range subject.Model.Meshes[part.Mesh].Indices {
					box.Add(p.points[index])
				}
			}
			p.boxes = append(p.boxes, box)
		}
	}
	if p.marks.Net == nil && v.View.Show&scene.ControlNet != 0 {
		p.marks.Net = anim.ControlNets(nil, subject.Model, subject.Pose(), shown)
	}
	if p.marks.Anchors == nil && v.View.Show&scene.Anchors != 0 {
		p.marks.Anchors = subject.Anchors()
	}
	return renderer.Instance{Model: s.model, Pose: subject.Pose(), Materials: shown, Marks: p.marks, Boxes: p.boxes, Copies: p.crowd}
}

// A sheet is a flat picture, and what it was drawn from.
type sheet struct {
	target *renderer.Target
	model  *renderer.Model
	shown  renderer.Sheet
	meshes []int
}

// Sheet draws a map or an atlas page of the model on view, unless it is as before, and returns its texture. Each slot
// keeps one picture.
func (s *Stage) Sheet(slot string, size image.Point, wanted renderer.Sheet, meshes []int) (texture uint32, err error) {
	kept := s.sheets[slot]
	if kept.target.Size() != size {
		kept.target.Release()
		kept = sheet{}
		if kept.target, err = renderer.NewTarget(size.X, size.Y, 0); err != nil {
			return 0, err
		}
	}
	if kept.model != s.model || kept.shown != wanted || !slices.Equal(kept.meshes, meshes) {
		s.sheets[slot] = sheet{kept.target, s.model, wanted, slices.Clone(meshes)}
		err = s.Renderer.DrawSheet(kept.target, s.model, wanted, meshes)
	}
	return kept.target.Texture(), err
}

// Model returns the model on view, as the graphics card has it.
func (s *Stage) Model() *renderer.Model { return s.model }

// Statistics returns those of the latest picture.
func (s *Stage) Statistics() renderer.Stats { return s.Stats }
