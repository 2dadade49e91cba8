package classic

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"plinth/anim/script"
	"plinth/format/internal/doomsday/ded"
	"plinth/format/internal/fault"
	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/scene"
)

const (
	ticsPerSecond = 35
	// usualTics is how long a state lasts without the game's definitions.
	usualTics = 4
)

// A loader makes the model of one thing.
type loader struct {
	*Thing
	job    *reading.Job
	model  *scene.Model
	states []*state
	byName map[string]*state
	files  map[string]*modelFile // by their names in lower case; nil for one that cannot be had
	parts  []*part
	bodies map[bool]int // by whether they spin
	// worldTimeStates are those that follow the world's clock and have a clip of their own.
	worldTimeStates []*state
	// shown holds what each Model draws, by submodel.
	shown map[*ded.Model][]shownFrame
	// failure is why the first file could not be had.
	failure error
	// numbers counts those of the keys and the frames, of which a short text can ask for many.
	numbers int64
}

// Load makes the thing's model. Its states get their timing from the first of the sources that has any of them.
func (t *Thing) Load(job *reading.Job, sources iter.Seq[ded.Source]) (*scene.Model, error) {
	l := &loader{Thing: t, job: job, byName: map[string]*state{}, files: map[string]*modelFile{}, shown: map[*ded.Model][]shownFrame{}, bodies: map[bool]int{}}
	l.model = &scene.Model{
		Name: t.Name, Format: "ded", Orientation: geometry.QuakeAxes(),
		Nodes: []scene.Node{scene.NewNode("", scene.None, scene.Identity())},
		Game:  &scene.GameAsset{ID: t.Name, Origin: t.models[0].Origin, Globals: &script.Record{}},
	}
	l.addTiming(sources)
	if err := l.addParts(); err != nil {
		return nil, err
	}
	if len(l.parts) == 0 {
		return nil, cmp.Or(l.failure, fault.Corrupt("%s: none of the Models of %s names a file", t.models[0].Origin, t.Name))
	}
	l.rest(l.states[0].models[0])
	for _, s := range l.states {
		if err := l.addState(s); err != nil {
			return nil, err
		}
	}
	return l.model, geometry.Check(job, l.model)
}

func (l *loader) spend(numbers int) error {
	l.numbers += int64(numbers)
	if err := cmp.Or(l.job.Limits.CheckExpansion(l.numbers, 1<<26, "numbers in its frames and keys"), l.job.Context.Err()); err != nil {
		return l.job.Fail("", "%w", err)
	}
	return nil
}

// addTiming also puts first the state that the thing begins in.
func (l *loader) addTiming(sources iter.Seq[ded.Source]) {
	game, first := ded.New(), strings.Split(l.Name, ":")[0]
	var from string
	for source := range sources {
		definitions := ded.New().Read(&reading.Report{}, source.Chosen()...)
		if slices.ContainsFunc(l.models, func(m ded.Model) bool { return definitions.Defines(m.State) }) {
			game, from = definitions, source.Name
			break
		}
	}
	l.states = l.Thing.states(game)
	names := reading.NamesOf(l.states, func(s *state) string { return s.name })
	timing := game.Timing(game.ThingOf(names), names)
	for i, s := range l.states {
		l.byName[s.name] = s
		s.tics = usualTics
		if timing != nil {
			if known, has := timing.States[s.name]; has {
				s.tics, s.next = known.Tics, known.Next
			}
		} else if i+1 < len(names) && numberless(names[i+1]) == numberless(s.name) {
			s.next = names[i+1]
		}
	}
	if timing == nil {
		l.job.Add(ded.NoTiming, l.job.At(""), "no definitions at hand have the states of %s, so each lasts %d tics, and leads to the next of its name", l.Name, usualTics)
	} else {
		timing.Source = from
		l.model.Game.Timing = timing
		if len(timing.Entries) > 0 {
			first = timing.Entries[0].State
		}
	}
	if i := slices.Index(names, first); i > 0 {
		l.states = slices.Concat(l.states[i:i+1], l.states[:i], l.states[i+1:])
	}
}

func numberless(name string) string { return strings.TrimRight(name, "+0123456789") }

func (l *loader) addState(s *state) error {
	sequence := scene.NewSequence(s.name)
	// States that go by the world's clock share one loop, which then runs on from each to the next.
	if shared := l.worldTimeTwin(s); shared != nil {
		sequence.Clip = shared.name
	} else {
		clip, err := l.clip(s)
		if err != nil {
			return err
		}
		l.model.Clips = append(l.model.Clips, clip)
	}
	sequence.AlwaysTrigger = !s.followsWorldTime()
	sequence.Looping = s.followsWorldTime() || s.next == s.name && s.tics > 0
	made := scene.State{Name: s.name, Origin: s.models[0].Origin, Sequences: []scene.Sequence{sequence}}
	if l.model.Game.Timing == nil {
		made.Next = s.next
	}
	l.model.States = append(l.model.States, made)
	return nil
}

// worldTimeTwin returns an earlier state that follows the world's clock and draws the same, or nil.
func (l *loader) worldTimeTwin(s *state) *state {
	const maxCompared = 64
	if !s.followsWorldTime() {
		return nil
	}
	for _, other := range l.worldTimeStates {
		if slices.EqualFunc(s.models, other.models, (*ded.Model).DrawsLike) {
			return other
		}
	}
	if len(l.worldTimeStates) < maxCompared {
		l.worldTimeStates = append(l.worldTimeStates, s)
	}
	return nil
}
