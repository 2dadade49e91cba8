package viewer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"plinth/scene"
)

// usualBlend is the fade of a new sequence, outside packages: the engine has none.
const usualBlend = 0.15

// loopingWords are those in the names of clips that are usually made to repeat.
var loopingWords = []string{"idle", "stand", "walk", "run", "sprint", "jog", "crawl", "swim", "fly", "hover", "loop", "cycle", "dance"}

// checkNames refuses what could not be saved, unless the setup had it already.
func (s *Subject) checkNames(setup *scene.Setup) error {
	for i, state := range setup.States {
		switch isNew := s.Draft.Setup.FindState(state.Name) == scene.None; {
		case setup.FindState(state.Name) != i || isNew && s.namesOtherBlock(state.Name):
			return fmt.Errorf("%s: the name %q is taken", s.Model.Name, state.Name)
		case isNew && !scene.IsBlockName(state.Name):
			return fmt.Errorf("%s: a state cannot be called %q; it needs a name with no dot and no quotation mark", s.Model.Name, state.Name)
		}
		for k, sequence := range state.Sequences {
			if slices.ContainsFunc(state.Sequences[:k], func(other scene.Sequence) bool { return other.Clip == sequence.Clip }) {
				return fmt.Errorf("%s: the state %s has the clip %s already", s.Model.Name, state.Name, sequence.Clip)
			}
		}
	}
	return nil
}

// namesOtherBlock reports whether something else in the animation block has the name.
func (s *Subject) namesOtherBlock(name string) bool {
	return s.Model.FindTimeline(name) != nil || slices.ContainsFunc(s.Model.Spinners, func(spinner scene.Spinner) bool { return spinner.Name == name })
}

// freeName makes a name of letters, digits and underscores, with a number after it if need be.
func freeName(wanted, fallback string, taken func(string) bool) string {
	words := strings.FieldsFunc(wanted, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	stem := cmp.Or(strings.Join(words, "_"), fallback)
	name := stem
	for n := 2; taken(name) || !scene.IsBlockName(name); n++ {
		name = fmt.Sprint(stem, "_", n)
	}
	return name
}

func (s *Subject) newSequence(state *scene.State, clip int) scene.Sequence {
	sequence, name := state.NewSequence(s.Model.ClipRef(clip)), strings.ToLower(s.Model.Clips[clip].Name)
	if s.Model.Game == nil {
		sequence.Blend = usualBlend
	}
	sequence.Looping = sequence.Looping || slices.ContainsFunc(loopingWords, func(word string) bool { return strings.Contains(name, word) })
	sequence.AlwaysTrigger = !sequence.Looping // or a second attack in a row would do nothing
	return sequence
}

// AddStates adds a state for each of some clips, named after it.
type AddStates struct{ Clips []int }

func (c AddStates) apply(v *Viewer) error {
	s := v.Subject
	return Edit{Name: "adding states", Change: func(setup *scene.Setup) {
		for _, clip := range c.Clips {
			name := s.Model.Clips[clip].Name
			name = freeName(strings.ToUpper(name[strings.LastIndexByte(name, '|')+1:]), "STATE", func(name string) bool {
				return setup.FindState(name) != scene.None || s.namesOtherBlock(name)
			})
			state := scene.State{Name: name}
			state.Sequences = append(state.Sequences, s.newSequence(&state, clip))
			setup.States = append(setup.States, state)
		}
	}}.apply(v)
}

// ClipsWithoutState returns the clips that no sequence plays.
func (s *Subject) ClipsWithoutState() (clips []int) {
	used := map[int]bool{}
	for _, state := range s.Draft.Setup.States {
		for _, sequence := range state.Sequences {
			used[s.Model.FindClip(sequence.Clip)] = true
		}
	}
	for clip := range s.Model.Clips {
		if !used[clip] {
			clips = append(clips, clip)
		}
	}
	return clips
}

// AddSequence gives a state one more. The movement state is made if need be, and its new one is for a higher speed.
type AddSequence struct {
	State string
	Clip  int
}

func (c AddSequence) apply(v *Viewer) error {
	return Edit{Name: "adding a sequence", Change: func(setup *scene.Setup) {
		if setup.FindState(c.State) == scene.None {
			setup.States = append(setup.States, scene.State{Name: c.State})
		}
		state := &setup.States[setup.FindState(c.State)]
		sequence := v.Subject.newSequence(state, c.Clip)
		for _, other := range state.Sequences {
			if state.Name == scene.MovementState {
				sequence.MinSpeed = max(sequence.MinSpeed, other.MinSpeed+2)
			}
		}
		state.Sequences = append(state.Sequences, sequence)
	}}.apply(v)
}

// RenameState also renames it where it is another's next state, and in the triggers. With no new name, it is deleted.
type RenameState struct{ From, To string }

func (c RenameState) apply(v *Viewer) error {
	name := "renaming a state"
	if c.To == "" {
		name = "deleting a state"
	} else if c.From != c.To && (c.From == scene.MovementState || c.To == scene.MovementState) {
		return fmt.Errorf("the name %q is kept for the sequences that the speed chooses", scene.MovementState)
	}
	return Edit{Name: name, Change: func(setup *scene.Setup) {
		for i := range setup.States {
			for _, use := range []*string{&setup.States[i].Name, &setup.States[i].Next} {
				if *use == c.From {
					*use = c.To
				}
			}
		}
		setup.States = slices.DeleteFunc(setup.States, func(state scene.State) bool { return state.Name == "" })
	}}.apply(v)
}
