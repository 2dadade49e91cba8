package document

import (
	"fmt"
	"slices"
	"strings"

	"plinth/anim"
	"plinth/scene"
)

// defaultBlend is the cross-fade of a new sequence, outside packages: the engine has none.
const defaultBlend = 0.15

// loopingWords are those in the names of clips that are usually made to repeat.
var loopingWords = []string{"idle", "stand", "walk", "run", "sprint", "jog", "crawl", "swim", "fly", "hover", "loop", "cycle", "dance"}

// namesOtherBlock reports whether something else in the animation block has the name.
func namesOtherBlock(model *scene.Model, name string) bool {
	return model.FindTimeline(name) != nil || slices.ContainsFunc(model.Spinners, func(spinner scene.Spinner) bool { return spinner.Name == name })
}

func newSequence(model *scene.Model, state *scene.State, clip int) scene.Sequence {
	sequence := state.NewSequence(model.ClipRef(clip))
	if model.Game == nil {
		sequence.Blend = defaultBlend
	}
	name := strings.ToLower(model.Clips[clip].Name)
	sequence.Looping = sequence.Looping || slices.ContainsFunc(loopingWords, func(word string) bool { return strings.Contains(name, word) })
	sequence.Looping = sequence.Looping && (state.Name == scene.MovementState || !anim.NamedLikeDeath(name))
	sequence.AlwaysTrigger = !sequence.Looping // or a second attack in a row would do nothing
	return sequence
}

// ClipsWithoutState returns the clips that no sequence plays.
func (d *Document) ClipsWithoutState(model *scene.Model) (clips []int) {
	used := map[int]bool{}
	for _, state := range d.Setup.States {
		for _, sequence := range state.Sequences {
			used[model.FindClip(sequence.Clip)] = true
		}
	}
	for clip := range model.Clips {
		if !used[clip] {
			clips = append(clips, clip)
		}
	}
	return clips
}

// AddStates adds a state for each of some clips, named after it. Outside packages, a death is final.
type AddStates struct{ Clips []int }

// Apply implements Command.
func (c AddStates) Apply(d *Document, model *scene.Model) error {
	if err := checkIndices(model, "clip", len(model.Clips), c.Clips...); err != nil {
		return err
	}
	return Edit{Name: "adding states", Change: func(setup *scene.Setup) {
		taken := func(name string) bool { return setup.FindState(name) != scene.None || namesOtherBlock(model, name) }
		for _, clip := range c.Clips {
			name := model.Clips[clip].Name
			state := scene.State{Name: uniqueName(strings.ToUpper(name[strings.LastIndexByte(name, '|')+1:]), "STATE", taken)}
			state.Sequences = append(state.Sequences, newSequence(model, &state, clip))
			state.Final = model.Game == nil && anim.NamedLikeDeath(name)
			if movement := setup.FindState(scene.MovementState); movement != scene.None && isBlendSpace(&setup.States[movement]) {
				returnToMovement(model, &state)
			}
			setup.States = append(setup.States, state)
		}
	}}.Apply(d, model)
}

// AddSequence gives a state one more. The movement state is made if need be: a blend space, except in a package. Where
// the speed switches its sequences, the new one is for a higher speed.
type AddSequence struct {
	State string
	Clip  int
}

// Apply implements Command.
func (c AddSequence) Apply(d *Document, model *scene.Model) error {
	if err := checkIndices(model, "clip", len(model.Clips), c.Clip); err != nil {
		return err
	}
	if c.State == scene.MovementState {
		state := d.Setup.FindState(c.State)
		isNew := state == scene.None || len(d.Setup.States[state].Sequences) == 0
		if isNew && model.Game == nil || !isNew && isBlendSpace(&d.Setup.States[state]) {
			return BlendClips{Clips: []int{c.Clip}}.Apply(d, model)
		}
	}
	return Edit{Name: "adding a sequence", Change: func(setup *scene.Setup) {
		if setup.FindState(c.State) == scene.None {
			setup.States = append(setup.States, scene.State{Name: c.State})
		}
		state := &setup.States[setup.FindState(c.State)]
		sequence := newSequence(model, state, c.Clip)
		for _, other := range state.Sequences {
			if state.Name == scene.MovementState {
				sequence.MinSpeed = max(sequence.MinSpeed, other.MinSpeed+2)
			}
		}
		state.Sequences = append(state.Sequences, sequence)
	}}.Apply(d, model)
}

// RenameState also renames it wherever another state or a saved run names it, and in the triggers. With no new name, it is deleted.
type RenameState struct{ From, To string }

// Apply implements Command.
func (c RenameState) Apply(d *Document, model *scene.Model) error {
	name := "renaming a state"
	switch {
	case d.Setup.FindState(c.From) == scene.None:
		return fmt.Errorf("%s: there is no state %q", model.Name, c.From)
	case c.To == "":
		name = "deleting a state"
	case c.From != c.To && (c.From == scene.MovementState || c.To == scene.MovementState):
		return fmt.Errorf("the name %q is kept for the sequences that the speed chooses", scene.MovementState)
	}
	return Edit{Name: name, Change: func(setup *scene.Setup) {
		for i := range setup.States {
			for _, use := range []*string{&setup.States[i].Name, &setup.States[i].Next} {
				if *use == c.From {
					*use = c.To
				}
			}
			setup.States[i].InterruptedBy = c.renamed(setup.States[i].InterruptedBy)
			setup.States[i].EndedBy = c.renamed(setup.States[i].EndedBy)
		}
		for i, scenario := range setup.Scenarios {
			setup.Scenarios[i] = anim.RenameTriggers(scenario, c.From, c.To)
		}
		setup.States = slices.DeleteFunc(setup.States, func(state scene.State) bool { return state.Name == "" })
	}}.Apply(d, model)
}

func (c RenameState) renamed(names []string) (renamed []string) {
	for _, name := range names {
		if name == c.From {
			name = c.To
		}
		if name != "" {
			renamed = append(renamed, name)
		}
	}
	return renamed
}
