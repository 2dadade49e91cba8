// Package states writes a model's states as JSON, and as a JavaScript module that plays them. It also reads that JSON,
// which a GLB carries in its extras. docs/states-export.md describes it.
package states

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

const (
	formatName = "plinth-states"
	// version changes only when a key changes its meaning. New keys may come without that.
	version       = 1
	ticsPerSecond = 35
)

// A Document is the JSON. Its keys are a promise to other programs.
type Document struct {
	Format        string      `json:"format"`
	Version       int         `json:"version"`
	TicsPerSecond int         `json:"ticsPerSecond"`
	Clips         []clipJSON  `json:"clips"`
	States        []stateJSON `json:"states"`
}

type clipJSON struct {
	Name     string  `json:"name"`
	Duration float64 `json:"duration"`
}

type stateJSON struct {
	Name          string         `json:"name"`
	Next          string         `json:"next"`
	Final         bool           `json:"final"`
	InterruptedBy []string       `json:"interruptedBy"`
	EndedBy       []string       `json:"endedBy"`
	Damping       float64        `json:"damping"`
	Key           string         `json:"key"`
	Button        string         `json:"button"`
	Sequences     []sequenceJSON `json:"sequences"`
	BlendSpace    *spaceJSON     `json:"blendSpace,omitempty"`
}

type sequenceJSON struct {
	Clip          string      `json:"clip"`
	ClipIndex     int         `json:"clipIndex"`
	Prob          *float64    `json:"prob"`
	Priority      *int        `json:"priority"`
	Looping       *bool       `json:"looping"`
	AlwaysTrigger bool        `json:"alwaysTrigger"`
	MustFinish    bool        `json:"mustFinish"`
	Additive      bool        `json:"additive"`
	Node          string      `json:"node"`
	Duration      *float64    `json:"duration,omitempty"`
	Blend         float64     `json:"blend"`
	Speed         *float64    `json:"speed"`
	MinSpeed      float64     `json:"minSpeed"`
	Velocity      *mgl64.Vec2 `json:"velocity,omitempty"`
	Phase         float64     `json:"phase"`
}

// A spaceJSON's edges and triangles index its points, which index the state's sequences.
type spaceJSON struct {
	Points    []int    `json:"points"`
	Edges     [][2]int `json:"edges"`
	Triangles [][3]int `json:"triangles"`
}

// listed makes an empty list of nil, which JSON would write as null.
func listed[T any](items []T) []T { return append([]T{}, items...) }

// NewDocument describes a model's states.
func NewDocument(model *scene.Model) *Document {
	d := &Document{Format: formatName, Version: version, TicsPerSecond: ticsPerSecond, Clips: []clipJSON{}}
	for _, clip := range model.Clips {
		d.Clips = append(d.Clips, clipJSON{clip.Name, clip.Duration})
	}
	for i := range model.States {
		d.States = append(d.States, describeState(model, &model.States[i]))
	}
	return d
}

func describeState(model *scene.Model, state *scene.State) stateJSON {
	described := stateJSON{
		Name: state.Name, Next: state.Next, Final: state.Final, InterruptedBy: listed(state.InterruptedBy), EndedBy: listed(state.EndedBy),
		Damping: state.Damping, Key: state.Key, Button: state.Button, Sequences: []sequenceJSON{},
	}
	for _, s := range state.Sequences {
		sequence := sequenceJSON{
			Clip: s.Clip, ClipIndex: model.FindClip(s.Clip), Prob: &s.Chance, Priority: &s.Priority, Looping: &s.Looping,
			AlwaysTrigger: s.AlwaysTrigger, MustFinish: s.MustFinish, Additive: s.Additive, Node: s.Node,
			Blend: s.Blend, Speed: &s.Speed, MinSpeed: s.MinSpeed, Phase: s.Phase,
		}
		if s.Duration >= 0 {
			sequence.Duration = &s.Duration
		}
		if s.HasVelocity {
			sequence.Velocity = &s.Velocity
		}
		described.Sequences = append(described.Sequences, sequence)
	}
	if space := scene.NewBlendSpace(model, state); space != nil {
		described.BlendSpace = &spaceJSON{Edges: listed(space.Edges), Triangles: listed(space.Triangles)}
		for _, point := range space.Points {
			described.BlendSpace.Points = append(described.BlendSpace.Points, point.Sequence)
		}
	}
	return described
}

// Read returns the states of a document. It ignores what follows from the rest: the clips, their indices and the blend
// space's triangles.
func Read(data []byte, origin scene.Origin) ([]scene.State, error) {
	var d Document
	if err := json.Unmarshal(data, &d); err != nil {
		return nil, err
	}
	if d.Format != formatName || d.Version != version {
		return nil, fmt.Errorf("they are %q in version %d, and Plinth reads %q in version %d", d.Format, d.Version, formatName, version)
	}
	const most = 10000 // states, and sequences of each; looking names up takes their square
	if len(d.States) > most || slices.ContainsFunc(d.States, func(s stateJSON) bool { return len(s.Sequences) > most }) {
		return nil, fmt.Errorf("there are over %d states, or sequences in one", most)
	}
	var setup scene.Setup
	for i := range d.States {
		state, err := d.States[i].read(origin)
		if err == nil && setup.FindState(state.Name) != scene.None {
			err = errors.New("an earlier one has its name")
		}
		if err != nil {
			return nil, fmt.Errorf("the state %q is wrong: %w", d.States[i].Name, err)
		}
		setup.States = append(setup.States, state)
	}
	return setup.States, nil
}

func (s *stateJSON) read(origin scene.Origin) (scene.State, error) {
	state := scene.State{
		Name: s.Name, Origin: origin, Next: s.Next, Final: s.Final, InterruptedBy: s.InterruptedBy, EndedBy: s.EndedBy,
		Damping: s.Damping, Key: s.Key, Button: s.Button,
	}
	if s.Name == "" {
		return state, errors.New("it has no name")
	}
	err := within("damping", s.Damping, 0, scene.LongestBlend)
	for i := range s.Sequences {
		sequence := s.Sequences[i].read(&state)
		state.Sequences = append(state.Sequences, sequence)
		err = cmp.Or(err, within("blend", sequence.Blend, 0, scene.LongestBlend), within("phase", sequence.Phase, 0, 1),
			within("speed", sequence.Speed, scene.SlowestSpeed, scene.FastestSpeed), within("minSpeed", sequence.MinSpeed, 0, math.MaxFloat32),
			within("duration", sequence.Duration, -1, math.MaxFloat32), within("the length of velocity", sequence.Velocity.Len(), 0, math.MaxFloat32))
	}
	return state, err
}

func (s *sequenceJSON) read(state *scene.State) scene.Sequence {
	sequence := state.NewSequence(s.Clip)
	sequence.Origin = state.Origin
	sequence.AlwaysTrigger = s.AlwaysTrigger
	sequence.MustFinish = s.MustFinish
	sequence.Additive = s.Additive
	sequence.Node = s.Node
	sequence.Blend = s.Blend
	sequence.MinSpeed = s.MinSpeed
	sequence.Phase = s.Phase
	sequence.HasVelocity = s.Velocity != nil
	take(&sequence.Velocity, s.Velocity)
	take(&sequence.Chance, s.Prob)
	take(&sequence.Priority, s.Priority)
	take(&sequence.Looping, s.Looping)
	take(&sequence.Duration, s.Duration)
	take(&sequence.Speed, s.Speed)
	return sequence
}

// take leaves the default where a key is absent.
func take[T any](dst, given *T) {
	if given != nil {
		*dst = *given
	}
}

func within(key string, number, least, most float64) error {
	if number < least || number > most {
		return fmt.Errorf("%s is %g, and must be from %g to %g", key, number, least, most)
	}
	return nil
}
