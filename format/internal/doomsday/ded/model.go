package ded

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/limit"
	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

const maxSubmodels, maxModels = 32, 100_000

// A Model says how one state of the game is drawn, from the fraction Inter of its tics on.
type Model struct {
	Origin scene.Origin
	Source vfs.Path // the file that defines it

	State         string
	Off, Selector int
	Inter         float32
	Range         [2]float32 // the part of the blend toward the next Model that it covers
	Scale, Offset mgl32.Vec3 // along the model file's axes
	Resize        float32
	SkinTics      int // how long each skin of a range shows
	Flags         Flags
	Submodels     []Submodel
}

// A Submodel is one frame of one file.
type Submodel struct {
	File, Frame, SkinFile string
	Skin, SkinRange       int
	Transparency, Shine   float32
	ShinySkin             string
	ShinyColor, Offset    mgl32.Vec3
	Flags                 Flags // to be XORed with the Model's
}

// Flags are those that change how a model looks.
type Flags uint32

// The flags, in the order of flagNames.
const (
	Fullbright Flags = 1 << iota
	TwoSided
	NoInterpolation
	Autoscale
	Shadow1
	Shadow2
	BrightShadow
	BrightShadow2
	Spin
	WorldTime
	Specular
	LitShiny
	IDSkin
)

var flagNames = strings.Fields("fullbright twosided nointerpol autoscale shadow1 shadow2 brightshadow brightshadow2 spin worldtime specular litshiny idskin")

func newModel() Model { return Model{Range: [2]float32{0, 1}, Scale: mgl32.Vec3{1, 1, 1}} }

// DrawsLike reports whether two Models differ only in their states and their places.
func (m *Model) DrawsLike(other *Model) bool {
	return m.Inter == other.Inter && m.Range == other.Range && m.Scale == other.Scale && m.Offset == other.Offset &&
		m.Resize == other.Resize && m.SkinTics == other.SkinTics && m.Flags == other.Flags && slices.Equal(m.Submodels, other.Submodels)
}

// A property is a key, in lower case, with the value after its equals sign or all that its braces hold.
type property struct {
	key   string
	value []token
}

// properties needs no semicolons. The tokens' braces are balanced.
func properties(tokens []token) (all []property) {
	var words []string
	for i := 0; i < len(tokens); i++ {
		start := i + 1
		switch t := tokens[i]; {
		case t.is(";"):
			words = nil
			continue
		case t.is("{"):
			for depth := 1; depth > 0 && i+1 < len(tokens); {
				i++
				if tokens[i].is("{") {
					depth++
				} else if tokens[i].is("}") {
					depth--
				}
			}
			all = append(all, property{strings.Join(words, " "), tokens[start:max(start, i)]})
		case t.is("=") && (start == len(tokens) || tokens[start].is("{")):
			continue
		case t.is("="):
			i++
			for i+1 < len(tokens) && (strings.HasSuffix(tokens[i].text, "|") || strings.HasPrefix(tokens[i+1].text, "|")) {
				i++
			}
			all = append(all, property{strings.Join(words, " "), tokens[start : i+1]})
		default:
			words = append(words, strings.ToLower(t.text))
			continue
		}
		words = nil
	}
	return all
}

func (p property) text() string {
	if len(p.value) == 0 || p.value[0].text == "-" {
		return ""
	}
	return p.value[0].text
}

// number is 0 for what is none, as in the engine.
func (p property) number(i int) float32 {
	if i >= len(p.value) {
		return 0
	}
	if number, ok := text.Number([]byte(p.value[i].text)); ok && math.Abs(number) < 1e9 {
		return float32(number)
	}
	return 0
}

// vector takes the engine's order, in which the height comes second.
func (p property) vector() mgl32.Vec3 { return mgl32.Vec3{p.number(0), p.number(2), p.number(1)} }

func (p property) flags() (flags Flags) {
	for _, t := range p.value {
		for _, name := range strings.Fields(strings.ToLower(strings.ReplaceAll(t.text, "|", " "))) {
			if bit := slices.Index(flagNames, strings.TrimPrefix(name, "df_")); bit >= 0 {
				flags |= 1 << bit
			}
		}
	}
	return flags
}

func (r *fileReader) defineModel(copies bool, body []token, origin scene.Origin) error {
	m := newModel()
	if copies {
		m = r.latestModel
		m.Submodels = slices.Clone(m.Submodels)
	}
	m.Origin = origin
	m.Source = r.file
	edited := 0
	for _, p := range properties(body) {
		if p.key != "sub" && p.key != "md2" {
			m.set(p, r.latestModel.State)
			continue
		}
		if edited == len(m.Submodels) {
			m.Submodels = append(m.Submodels, Submodel{ShinyColor: mgl32.Vec3{1, 1, 1}})
		}
		for _, inner := range properties(p.value) {
			m.Submodels[edited].set(inner)
		}
		edited++
	}
	if len(m.Submodels) > maxSubmodels || len(r.Models) == maxModels {
		return fmt.Errorf("line %d: it is %w of %d Models, each of %d submodels", origin.Line, limit.ErrExceeded, maxModels, maxSubmodels)
	}
	r.latestModel = m
	if m.State != "" { // the others are particles and sprites
		r.Models = append(r.Models, m)
	}
	return nil
}

func (m *Model) set(p property, previousState string) {
	switch p.key {
	case "state":
		m.State = strings.ToUpper(p.text())
		if len(p.value) > 0 && p.value[0].text == "-" {
			m.State = previousState
		}
	case "off":
		m.Off = int(p.number(0))
	case "selector":
		m.Selector = int(p.number(0))
	case "inter":
		m.Inter = mgl32.Clamp(p.number(0), 0, 1)
	case "interpolate":
		m.Range = [2]float32{p.number(0), p.number(1)}
	case "scale":
		m.Scale = mgl32.Vec3{1, 1, 1}.Mul(p.number(0))
	case "scale xyz":
		m.Scale = p.vector()
	case "offset":
		m.Offset[2] = p.number(0)
	case "offset xyz":
		m.Offset = p.vector()
	case "skin tics":
		m.SkinTics = int(p.number(0))
	case "resize":
		m.Resize = p.number(0)
	case "flags":
		m.Flags = p.flags()
	}
}

func (s *Submodel) set(p property) {
	switch p.key {
	case "file":
		s.File = p.text()
	case "frame":
		s.Frame = p.text()
	case "skin file":
		s.SkinFile = p.text()
	case "skin":
		s.Skin = int(p.number(0))
	case "skin range":
		s.SkinRange = int(p.number(0))
	case "transparent":
		s.Transparency = mgl32.Clamp(p.number(0), 0, 1)
	case "shiny":
		s.Shine = mgl32.Clamp(p.number(0), 0, 1)
	case "shiny skin":
		s.ShinySkin = p.text()
	case "shiny color":
		for i := range s.ShinyColor {
			s.ShinyColor[i] = mgl32.Clamp(p.number(i), 0, 1)
		}
	case "offset xyz":
		s.Offset = p.vector()
	case "flags":
		s.Flags = p.flags()
	}
}

// HasStates reports whether any of the game's states is defined.
func (d *Definitions) HasStates() bool { return len(d.states) > 0 }

// StateAfter returns the ID, as it is defined, of the state some places after another.
func (d *Definitions) StateAfter(id string, places int) (string, bool) {
	if d.states[id] != nil && places != 0 {
		index := slices.Index(d.order, id) + places
		if index < 0 || index >= len(d.order) {
			return "", false
		}
		id = d.order[index]
	}
	return d.states[id]["id"], d.states[id] != nil
}

// ThingOf returns the thing that the game sends to the most of some states, or "".
func (d *Definitions) ThingOf(states []string) (best string) {
	wanted, most := map[string]bool{}, 0
	for _, state := range states {
		wanted[strings.ToUpper(state)] = true
	}
	for id, thing := range d.things {
		count := 0
		for key, value := range thing {
			if strings.HasSuffix(key, " state") && wanted[strings.ToUpper(value)] {
				count++
			}
		}
		if count > most || count == most && id < best {
			best, most = id, count
		}
	}
	return best
}

// Defines reports whether there is a state with that ID, which is in upper case.
func (d *Definitions) Defines(state string) bool { return d.states[state] != nil }
