// Package classic makes assets of the Model blocks in Doomsday's game definitions. Each state becomes a clip, which shows
// and blends frames of MD2 and DMD files as the engine does.
package classic

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"plinth/format/internal/doomsday/ded"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// maxSelectors bounds the assets that one group of Models makes.
const maxSelectors = 64

// A Thing is the Models of one of the game's objects, in one of its variants.
type Thing struct {
	// Name is what its states' names begin with, and any selector: "POSS", or "PLAY:2".
	Name string
	// Source is the file of its first Model.
	Source vfs.Path

	models     []ded.Model
	selector   int
	modelPaths []string
}

// family returns the part of a state's name that tells its thing: POSS for POSS_RUN1, and BAR for BAR2.
func family(state string) string {
	if before, _, found := strings.Cut(state, "_"); found && before != "" {
		return before
	}
	return cmp.Or(strings.TrimRight(state, "0123456789"), state)
}

// Things groups the Models without the game's own definitions, so that IDs do not depend on those. A family of states
// joins an earlier one of its file that begins with the same model and skin, as PISTOLUP joins PISTOL.
func Things(definitions *ded.Definitions) (things []*Thing) {
	type look struct {
		source, file, skinFile string
		skin                   int
	}
	byFamily, byLook := map[string]*Thing{}, map[look]*Thing{}
	var groups []*Thing
	for _, model := range definitions.Models {
		if len(model.Submodels) == 0 {
			continue
		}
		name, first := family(model.State), &model.Submodels[0]
		key := look{model.Origin.File, strings.ToLower(first.File), strings.ToLower(first.SkinFile), first.Skin}
		group := cmp.Or(byFamily[name], byLook[key])
		if group == nil {
			group = &Thing{Name: name, Source: model.Source, modelPaths: definitions.ModelPaths}
			groups = append(groups, group)
			byLook[key] = group
		}
		byFamily[name] = group
		group.models = append(group.models, model)
	}
	for _, group := range groups {
		things = append(things, group.variants()...)
	}
	return things
}

func (t *Thing) variants() (things []*Thing) {
	selectors := map[int]bool{}
	for i := range t.models {
		selectors[t.models[i].Selector] = true
	}
	for i, selector := range slices.Sorted(maps.Keys(selectors))[:min(len(selectors), maxSelectors)] {
		variant := *t
		variant.selector = selector
		if i > 0 {
			variant.Name = fmt.Sprint(t.Name, ":", selector)
		}
		things = append(things, &variant)
	}
	return things
}

// A state is one of the game's, with the Models that draw it in the order of their Inter.
type state struct {
	name   string
	models []*ded.Model
	tics   int
	next   string
}

// followsWorldTime reports whether the state's Models loop by the world's clock, and not once through its tics.
func (s *state) followsWorldTime() bool { return s.models[0].Flags&ded.WorldTime != 0 }

// seconds is the length of the state's clip. Under worldtime, Interpolate begins with the period.
func (s *state) seconds() float64 {
	if !s.followsWorldTime() {
		return float64(max(0, s.tics)) / ticsPerSecond
	}
	if period := float64(s.models[0].Range[0]); period > 0 {
		return min(max(period, 1.0/ticsPerSecond), scene.MaxClipSeconds)
	}
	return 1
}

// states takes the thing's selector where a state has it, and otherwise the state's lowest.
func (t *Thing) states(game *ded.Definitions) (states []*state) {
	byName := map[string]*state{}
	for i := range t.models {
		model := &t.models[i]
		name, known := game.StateAfter(model.State, model.Off)
		if !known {
			name = model.State
			if model.Off != 0 {
				name += fmt.Sprintf("%+d", model.Off)
			}
		}
		if byName[name] == nil {
			byName[name] = &state{name: name}
			states = append(states, byName[name])
		}
		byName[name].models = append(byName[name].models, model)
	}
	for _, s := range states {
		selector := t.selector
		if !slices.ContainsFunc(s.models, func(m *ded.Model) bool { return m.Selector == selector }) {
			selector = slices.MinFunc(s.models, func(a, b *ded.Model) int { return cmp.Compare(a.Selector, b.Selector) }).Selector
		}
		s.models = slices.DeleteFunc(s.models, func(m *ded.Model) bool { return m.Selector != selector })
		slices.Reverse(s.models) // so that the last of a kind stays
		slices.SortStableFunc(s.models, func(a, b *ded.Model) int { return cmp.Compare(a.Inter, b.Inter) })
		s.models = slices.CompactFunc(s.models, func(a, b *ded.Model) bool { return a.Inter == b.Inter })
	}
	return states
}
