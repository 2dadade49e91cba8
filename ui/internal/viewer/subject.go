package viewer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

// DefaultSeed is the seed of the state animator until another is set.
const DefaultSeed = 1

// keptDecisions is how many of the animator's decisions the window can scroll back through.
const keptDecisions = 2000

// A Subject is the model on view, and how it stands.
type Subject struct {
	Entry *Entry
	Asset *format.Asset
	Model *scene.Model
	// Source is the model before any tessellation.
	Source *scene.Model
	// Joined holds the files whose clips were added to the model's own.
	Joined []string
	Draft  *Draft

	Materials *scene.MaterialState
	Detail    int

	// Clip is the clip that plays on its own. With scene.None, Run poses the model.
	Clip    int
	Run     *anim.Run
	Time    float64
	Reached float64 // the furthest time that the run has had
	Playing bool
	Loop    bool // of the clip
	Speed   float64
	Reverse bool
	// Range, unless it is empty, is the stretch of time that plays over and over.
	Range Range
	// SelectedInput is a place in the run's log, or scene.None.
	SelectedInput int

	Inspection

	// Revision grows with each change to the pose or the materials.
	Revision int

	poser    *anim.Poser
	outline  []mgl32.Vec3 // what the camera frames
	problems []scene.Diagnostic
	checked  stateProblems
	catalogs []*format.Catalog // all that it was read from
	scout    *anim.Run
	ghosts   []ghostPoser
	crowd    *anim.Crowd

	bending      bending
	tessellation anim.Tessellation // that made Model of Source
}

var errNoModel = errors.New("no model is open")

func newSubject(got *loaded, draft *Draft, up Axis) *Subject {
	entry, model := got.entry, got.tessellated
	s := &Subject{
		Entry: entry, Asset: got.asset, Model: model, Joined: got.joined, Draft: draft, catalogs: got.catalogs, SelectedInput: scene.None,
		Materials: anim.NewMaterialState(model), Detail: anim.HighestDetail(model),
		Source: got.model, tessellation: got.tessellation, Clip: scene.None, Run: anim.NewRun(model, DefaultSeed), Speed: 1, poser: anim.NewPoser(model),
		problems: slices.Concat(entry.Catalog.Diagnostics, model.Diagnostics),
	}
	s.poser.Placement = up.turn().Mul4(s.Run.Placement(nil))
	s.follow(&model.Setup)
	return s
}

// autoplay triggers the first state or, with none, loops the first clip.
func (s *Subject) autoplay() {
	s.Run.KeepDecisions, s.Loop = keptDecisions, true
	if len(s.Run.States()) > 0 {
		s.restart()
	} else if s.Playing = true; len(s.Model.Clips) > 0 {
		s.Clip = 0
	}
	s.repose()
}

// restart forgets the triggers, and enters the first state.
func (s *Subject) restart() {
	s.Run.Reset()
	s.Clip, s.Time, s.Reached, s.Playing = scene.None, 0, 0, true
	s.Reverse, s.Range, s.SelectedInput = false, Range{}, scene.None
	if timing := s.Run.Timing(); timing != nil && len(timing.Entries) > 0 {
		_ = s.Run.Trigger(timing.Entries[0].State, 0) // it exists
	} else if states := s.Run.States(); len(states) > 0 {
		_ = s.Run.Trigger(states[0].Name, 0) // it exists
	}
}

// resume carries on where an earlier version of the model stood, as far as names still fit.
func (s *Subject) resume(before *Subject) {
	s.outline, s.Materials.Reflection = before.outline, before.Materials.Reflection
	s.Run.Adopt(before.Run)
	s.Time, s.Reached, s.Playing, s.Loop, s.Speed = before.Time, before.Reached, before.Playing, before.Loop, before.Speed
	if s.Clip = scene.None; before.Clip != scene.None {
		s.Clip = s.Model.FindClip(before.Model.ClipName(before.Clip))
	}
	if old := before.Materials.Variant; old != scene.None && len(s.Model.Variants) > 0 {
		s.Materials.Variant = max(0, s.Model.FindVariant(before.Model.Variants[old].Name))
	}
	s.Reverse, s.Range, s.SelectedInput = before.Reverse, before.Range, before.SelectedInput
	for i, part := range s.Model.Parts[:min(len(s.Model.Parts), len(before.Model.Parts))] {
		if part.Optional && before.Model.Parts[i].Optional {
			s.Materials.Hidden[i] = before.Materials.Hidden[i]
		}
	}
	s.showDetail(before.Detail)
	if len(before.Run.States()) == 0 && len(s.Run.States()) > 0 { // a sidecar has come
		s.restart()
	}
	s.resumeInspection(before)
	s.repose()
	s.gather(before.Copies())
}

func (s *Subject) showDetail(level int) {
	s.Detail = level
	anim.ShowDetail(s.Model, s.Materials, level)
	hidden := s.Model.HiddenBy(&s.Draft.Setup)
	for i, part := range s.Model.Parts {
		s.Materials.Hidden[i] = s.Materials.Hidden[i] || hidden[part.Mesh]
	}
}

// Pose returns the model as it stands.
func (s *Subject) Pose() *scene.Pose { return s.poser.Pose() }

// Measure counts and bounds the model as it stands.
func (s *Subject) Measure() anim.Measurement { return anim.Measure(s.Model, s.Pose(), s.Materials) }

func (s *Subject) repose() {
	s.poseBent()
	if s.Run.Dress(s.Materials); s.Clip != scene.None {
		s.Materials.Time = float32(s.Time)
	} else {
		s.Reached = max(s.Reached, s.Time)
	}
	s.Revision++
}

// lacks returns the error for a name that the model does not have.
func (s *Subject) lacks(kind, name string, known []string) error {
	if len(known) == 0 {
		return fmt.Errorf("%s: there is no %s %q; it has none", s.Model.Name, kind, name)
	}
	return fmt.Errorf("%s: there is no %s %q; it has %s", s.Model.Name, kind, name, strings.Join(known, ", "))
}

// change applies an edit to the model on view, and poses it again.
func (v *Viewer) change(edit func(s *Subject) error) error {
	if v.Subject == nil {
		return errNoModel
	}
	err := edit(v.Subject)
	v.Subject.repose()
	return err
}

// SetDetail picks a level of detail, from 0 to scene.MaxDetail.
type SetDetail struct{ Level int }

func (c SetDetail) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		s.showDetail(c.Level)
		return nil
	})
}

// SetSkin picks a variant of the materials, by name or "@N", for a model that has no passes.
type SetSkin struct{ Skin string }

func (c SetSkin) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		variant := s.Model.FindVariant(c.Skin)
		if variant == scene.None || len(s.Model.Passes) > 0 {
			var names []string
			for _, known := range s.Skins() {
				names = append(names, known.Name)
			}
			return s.lacks("skin", c.Skin, names)
		}
		s.Materials.Variant = variant
		return nil
	})
}

// Skins returns the variants that SetSkin chooses among.
func (s *Subject) Skins() []scene.Variant {
	if len(s.Model.Passes) > 0 {
		return nil
	}
	return s.Model.Variants
}

// ShowAttachments shows the optional parts, such as a weapon.
type ShowAttachments struct{}

func (ShowAttachments) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		for i, part := range s.Model.Parts {
			s.Materials.Hidden[i] = s.Materials.Hidden[i] && !part.Optional
		}
		return nil
	})
}
