package document

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"plinth/scene"
	"plinth/ui/internal/undo"
)

// A Command is one edit. It checks its arguments against the model that shows the document, and changes nothing if it
// fails.
type Command interface {
	Apply(d *Document, model *scene.Model) error
}

// Edit changes the setup in any way, as one undo step.
type Edit struct {
	// Name completes "Undo ...".
	Name string
	// Change gets a copy of the setup.
	Change func(setup *scene.Setup)
	// Edits in a row that have the same Gesture, other than 0, are undone together: those of one drag.
	Gesture int
}

// Apply refuses a setup that could not be saved.
func (c Edit) Apply(d *Document, model *scene.Model) error {
	if c.Change == nil {
		return errors.New("the edit has no change")
	}
	setup := d.Setup.Clone()
	c.Change(&setup)
	if setup.Equal(d.Setup) {
		return nil
	}
	if err := cmp.Or(checkStates(&setup, d.Setup, model), checkFlexes(&setup), checkAttachments(&setup)); err != nil {
		return fmt.Errorf("%s: %w", model.Name, err)
	}
	undo.Record(&d.History, c.Name, c.Gesture, &setupStep{document: d, setup: d.Setup})
	d.Setup = new(setup.Identified(&scene.Setup{}))
	return nil
}

// checkStates refuses names that could not be saved, unless the setup had them before.
func checkStates(setup, before *scene.Setup, model *scene.Model) error {
	for i, state := range setup.States {
		switch isNew := before.FindState(state.Name) == scene.None; {
		case setup.FindState(state.Name) != i || isNew && namesOtherBlock(model, state.Name):
			return fmt.Errorf("the name %q is taken", state.Name)
		case isNew && !scene.IsBlockName(state.Name):
			return fmt.Errorf("a state cannot be called %q; it needs a name with no dot and no quotation mark", state.Name)
		}
		for k, sequence := range state.Sequences {
			if slices.ContainsFunc(state.Sequences[:k], func(other scene.Sequence) bool { return other.Clip == sequence.Clip }) {
				return fmt.Errorf("the state %s has the clip %s already", state.Name, sequence.Clip)
			}
			if !finite(sequence.Chance, sequence.Duration, sequence.Blend, sequence.Speed, sequence.MinSpeed, sequence.Velocity.Len(), sequence.Phase, state.Damping) {
				return fmt.Errorf("the sequence %s of the state %s needs finite numbers", sequence.Clip, state.Name)
			}
		}
	}
	return nil
}

func checkFlexes(setup *scene.Setup) error {
	for _, flex := range setup.Deformers.Flexes {
		if err := flex.Check(); err != nil {
			return fmt.Errorf("flex %q: %w", flex.Name, err)
		}
	}
	return nil
}

func checkAttachments(setup *scene.Setup) error {
	for _, a := range setup.Attachments {
		if !finite(a.Offset[:]...) || !finite(a.Turn[:]...) || !finite(a.Scale) || a.Scale <= 0 {
			return fmt.Errorf("the attachment %q needs a finite offset and rotation, and a scale above 0", a.Name)
		}
	}
	return nil
}

func finite[T float32 | float64](values ...T) bool {
	return !slices.ContainsFunc(values, func(value T) bool { return math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) })
}

// checkIndices refuses an index that a list of the model does not have.
func checkIndices(model *scene.Model, kind string, count int, indices ...int) error {
	for _, index := range indices {
		if index < 0 || index >= count {
			return fmt.Errorf("%s: there is no %s @%d; it has %d", model.Name, kind, index, count)
		}
	}
	return nil
}

// uniqueName makes a name of letters, digits and underscores, with a number after it if need be.
func uniqueName(wanted, fallback string, taken func(string) bool) string {
	words := strings.FieldsFunc(wanted, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	stem := cmp.Or(strings.Join(words, "_"), fallback)
	name := stem
	for n := 2; taken(name) || !scene.IsBlockName(name); n++ {
		name = fmt.Sprint(stem, "_", n)
	}
	return name
}

// ShowMeshes takes meshes off the setup's list of hidden ones, or puts them on it. An optional mesh, which is hidden
// until asked for, is never listed.
type ShowMeshes struct {
	Meshes []int
	On     bool
}

// Apply implements Command.
func (c ShowMeshes) Apply(d *Document, model *scene.Model) error {
	if err := checkIndices(model, "mesh", len(model.Meshes), c.Meshes...); err != nil {
		return err
	}
	chosen, optional := make([]bool, len(model.Meshes)), make([]bool, len(model.Meshes))
	for _, mesh := range c.Meshes {
		chosen[mesh] = true
	}
	for _, part := range model.Parts {
		optional[part.Mesh] = optional[part.Mesh] || part.Optional
	}
	return Edit{Name: "hiding or showing meshes", Change: func(setup *scene.Setup) {
		var hidden []string
		for _, ref := range setup.Hidden {
			meshes := model.MeshesNamed(ref)
			if !slices.ContainsFunc(meshes, func(mesh int) bool { return chosen[mesh] }) {
				hidden = append(hidden, ref)
				continue
			}
			for _, mesh := range meshes { // a name that several share gives way to those of the others
				if !chosen[mesh] {
					hidden = append(hidden, model.MeshRef(mesh))
				}
			}
		}
		for mesh := range model.Meshes {
			if chosen[mesh] && !c.On && !optional[mesh] {
				hidden = append(hidden, model.MeshRef(mesh))
			}
		}
		setup.Hidden = hidden
	}}.Apply(d, model)
}
