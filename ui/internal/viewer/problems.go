package viewer

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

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

// Relink loads the model on view again, with images in the place of textures that could not be had. It changes no file.
type Relink struct {
	Images []string
	// Texture, if set, gets the image if there is only one. Otherwise each goes to the texture of its name, or to the only one.
	Texture string
}

func (c Relink) apply(v *Viewer) error {
	if v.Subject == nil {
		return fmt.Errorf("%s is an image; open a model first, and then drop it on a missing texture", filepath.Base(c.Images[0]))
	}
	var wanted []string
	for _, problem := range v.Problems() {
		if problem.Texture != "" && !slices.Contains(wanted, problem.Texture) {
			wanted = append(wanted, problem.Texture)
		}
	}
	links := c.match(wanted)
	if len(wanted) == 0 {
		return fmt.Errorf("%s is an image, and %s misses no texture", filepath.Base(c.Images[0]), v.Subject.Model.Name)
	} else if len(links) == 0 {
		return fmt.Errorf("no missing texture is named like %s; drop it on the one that it is for, in the Problems panel", filepath.Base(c.Images[0]))
	}
	// A load that is under way has the old maps, so they are replaced and never changed.
	key := v.Subject.Draft.key
	all := map[string]string{}
	maps.Copy(all, v.relinked[key])
	maps.Copy(all, links)
	others := v.relinked
	v.relinked = map[draftKey]map[string]string{}
	maps.Copy(v.relinked, others)
	v.relinked[key] = all
	return Reload{}.apply(v)
}

func (c Relink) match(wanted []string) map[string]string {
	if len(c.Images) == 1 && c.Texture != "" {
		return map[string]string{c.Texture: c.Images[0]}
	}
	if len(c.Images) == 1 && len(wanted) == 1 {
		return map[string]string{wanted[0]: c.Images[0]}
	}
	stem := func(name string) string {
		base := path.Base(strings.ReplaceAll(name, `\`, "/"))
		return strings.ToLower(strings.TrimSuffix(base, path.Ext(base)))
	}
	links := map[string]string{}
	for _, texture := range wanted {
		if i := slices.IndexFunc(c.Images, func(image string) bool { return stem(image) == stem(texture) }); i >= 0 {
			links[texture] = c.Images[i]
		}
	}
	return links
}
