package viewer

import (
	"cmp"
	"slices"

	"plinth/anim"
	"plinth/scene"
)

// stateProblems holds what is wrong with the states as they are edited.
type stateProblems struct {
	of    []scene.State
	found []scene.Diagnostic
}

// Problems returns the diagnostics of the model on view, and of the file that it is from, the gravest first.
func (v *Viewer) Problems() []scene.Diagnostic {
	s := v.Subject
	if s == nil {
		return nil
	}
	if states := s.Draft.Setup.States; v.config.Options.Thorough && !slices.EqualFunc(states, s.checked.of, scene.State.Equal) {
		s.checked = stateProblems{states, anim.CheckStates(s.Model, states)}
	}
	problems := slices.Concat(s.bending.rig.Problems, s.problems, s.checked.found)
	for _, failure := range s.Run.Problems() {
		if !slices.Contains(problems, failure) { // trying the scripts out may have found it first
			problems = append(problems, failure)
		}
	}
	if !s.showsAnything() && (len(s.Model.Parts) > 0 || s.Model.BoneCount() == 0) {
		problems = slices.Insert(problems, 0, scene.Diagnostic{
			Severity: scene.Warning, Code: "nothing-visible", Where: s.Model.Name, Message: "no mesh is on view",
			Remedy: "It has none, or all are hidden, at another detail level, or in passes that are off.",
		})
	}
	slices.SortStableFunc(problems, func(a, b scene.Diagnostic) int { return cmp.Compare(b.Severity, a.Severity) })
	return problems
}

// showsAnything is asked in every frame, so it walks the whole model only where passes make that needed.
func (s *Subject) showsAnything() bool {
	if len(s.Model.Passes) == 0 {
		return slices.Contains(s.Materials.Hidden, false)
	}
	return slices.Contains(anim.VisibleParts(s.Model, s.Materials), true)
}
