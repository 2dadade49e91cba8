// Package ded reads the things, the states and the Models of Doomsday's game definitions, and skips all other blocks.
package ded

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// Extension ends the name of a file of definitions.
const Extension = ".ded"

// A Source is the files of one game, or one file.
type Source struct {
	Name  string
	Files []vfs.Path
	// Given marks one that was opened for its timing.
	Given bool
}

// Chosen returns the files to read. A game's archive also has the changes of its variants, such as Chex Quest, so where
// there is an objects.ded only the uppermost one counts.
func (s Source) Chosen() []vfs.Path {
	objects := slices.DeleteFunc(slices.Clone(s.Files), func(f vfs.Path) bool { return !strings.EqualFold(f.Base(), "objects.ded") })
	if len(objects) == 0 {
		return s.Files
	}
	return []vfs.Path{slices.MinFunc(objects, func(a, b vfs.Path) int { return cmp.Compare(len(a.String()), len(b.String())) })}
}

// A block holds values by their keys, in lower case.
type block map[string]string

// Definitions are things and states, by their IDs in upper case.
type Definitions struct {
	things, states map[string]block
	order          []string        // of the states
	files          map[string]bool // that have been read

	Models     []Model
	ModelPaths []string
}

// New returns no definitions.
func New() *Definitions {
	return &Definitions{things: map[string]block{}, states: map[string]block{}, files: map[string]bool{}}
}

type token struct {
	text   string
	quoted bool
	line   int
}

func (t token) is(symbol string) bool { return !t.quoted && t.text == symbol }

func tokenize(source string) (tokens []token, err error) {
	for at, line := 0, 1; at < len(source); {
		rest, length := source[at:], 1
		switch c := rest[0]; {
		case strings.HasPrefix(rest, "#>"):
			comment, _, _ := strings.Cut(rest, "<#")
			length = min(len(rest), len(comment)+2)
		case c == '#':
			comment, _, _ := strings.Cut(rest, "\n")
			length = len(comment)
		case c == '"':
			for length < len(rest) && rest[length] != '"' {
				length++
				if rest[length-1] == '\\' {
					length++
				}
			}
			if length >= len(rest) {
				return nil, fmt.Errorf("line %d: a string has no closing quote", line)
			}
			tokens = append(tokens, token{rest[1:length], true, line})
			length++
		case c > ' ':
			for !strings.ContainsRune("{}=;*", rune(c)) && length < len(rest) && rest[length] > ' ' && !strings.ContainsRune(`{}=;#"`, rune(rest[length])) {
				length++
			}
			tokens = append(tokens, token{rest[:length], false, line})
		}
		line += strings.Count(rest[:length], "\n")
		at += length
	}
	return tokens, nil
}

// readBlock skips the blocks inside it.
func readBlock(tokens []token, line int) (values block, rest []token, err error) {
	values = block{}
	for depth, start, i := 1, 0, 0; i < len(tokens); i++ {
		t := tokens[i]
		if !t.is("{") && !t.is("}") && !t.is(";") {
			continue
		}
		statement := tokens[start:i]
		if equals := slices.IndexFunc(statement, func(t token) bool { return t.is("=") }); depth == 1 && equals > 0 && equals+1 < len(statement) {
			var words []string
			for _, word := range statement[:equals] {
				words = append(words, strings.ToLower(word.text))
			}
			values[strings.Join(words, " ")] = statement[equals+1].text
		}
		start = i + 1
		if t.is("{") {
			depth++
		} else if t.is("}") {
			depth--
			if depth == 0 {
				return values, tokens[i+1:], nil
			}
		}
	}
	return nil, nil, fmt.Errorf("line %d: the block that begins here has no closing brace", line)
}

// define takes a head such as State, Copy State, or State Mods "ID".
func (d *Definitions) define(head []token, values block, latest map[string]block) {
	copies := len(head) > 0 && (head[0].is("*") || strings.EqualFold(head[0].text, "Copy"))
	if copies {
		head = head[1:]
	}
	if len(head) == 0 {
		return
	}
	kind := strings.ToLower(head[0].text)
	all := map[string]map[string]block{"thing": d.things, "mobj": d.things, "state": d.states}[kind]
	if all == nil {
		return
	}
	made := block{}
	if len(head) > 2 && strings.EqualFold(head[1].text, "Mods") {
		made = all[strings.ToUpper(head[2].text)]
		if made == nil {
			return
		}
	} else if copies {
		maps.Copy(made, latest[kind])
	}
	const maxKeys = 100 // a thing has half as many, and each copy takes them all
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if _, known := made[key]; known || len(made) < maxKeys {
			made[key] = values[key]
		}
	}
	id := strings.ToUpper(made["id"])
	if kind == "state" && all[id] == nil {
		d.order = append(d.order, id)
	}
	all[id] = made
	latest[kind] = made
}

func (b block) number(key string) float64 {
	value, _ := text.Number([]byte(b[key]))
	return value
}

func (b block) state(key string) string {
	if strings.EqualFold(b[key], "NULL") {
		return ""
	}
	return b[key]
}

// Timing returns nil if the definitions have neither the thing nor any of the states.
func (d *Definitions) Timing(thingID string, states []string) *scene.Timing {
	thing, known := d.things[strings.ToUpper(thingID)], 0
	for _, name := range states {
		if d.states[strings.ToUpper(name)] != nil {
			known++
		}
	}
	// Two games may share a thing's ID, and then its states tell them apart.
	if known == 0 && (thing == nil || len(states) > 0) {
		return nil
	}
	timing := &scene.Timing{
		States: make(map[string]scene.GameState, len(d.states)),
		Health: thing.number("spawn health"), Height: thing.number("height"), Radius: thing.number("radius"),
	}
	for _, state := range d.states {
		timing.States[state["id"]] = scene.GameState{Tics: int(max(-1, min(state.number("tics"), 1e9))), Next: state.state("next state")}
	}
	for _, purpose := range []string{"Spawn", "See", "Pain", "Melee", "Missile", "Crash", "Death", "Xdeath", "Raise"} {
		state := thing.state(strings.ToLower(purpose) + " state")
		if _, defined := timing.States[state]; defined && state != "" {
			timing.Entries = append(timing.Entries, scene.Entry{Purpose: purpose, State: state})
		}
	}
	if thing == nil {
		timing.Entries = d.weaponEntries(states)
	}
	return timing
}
