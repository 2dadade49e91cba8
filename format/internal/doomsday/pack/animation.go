package pack

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/script"
	"plinth/format/internal/doomsday/info"
	"plinth/format/internal/reading"
	"plinth/scene"
)

var (
	unknownClip     = reading.Error("clip-unknown", "Use the clip's exact name, or @N.")
	unknownNode     = reading.Error("node-unknown", "Use the exact name of a bone.")
	unknownTimeline = reading.Warning("timeline-unknown", "Name a timeline of the asset's animation block.")
	unknownState    = reading.Warning("state-unknown", "Name a state of the asset's animation block.")
	noClips         = reading.Warning("clips-absent", "Export the model with its animations.")
)

// A stateReader reads an animation block. It needs no model.
type stateReader struct{ timelines []*scene.Timeline }

// readStates returns the states in source order, and the timelines that have names.
func readStates(animation block) (states []scene.State, timelines []*scene.Timeline) {
	var r stateReader
	for _, b := range animation.ofKind("timeline") {
		r.timelines = append(r.timelines, readTimeline(b.name, b))
	}
	movement := animation.Record.Record(scene.MovementState)
	isState := func(record *script.Record) bool {
		return record.Kind == "state" || record == movement && record.Kind == "group"
	}
	for _, b := range animation.descendants(isState, false) {
		b.warnIfDotted()
		state := scene.State{Name: b.name, Origin: info.OriginOf(b.Place), Timeline: r.timelineOf(b)}
		readStateKeys(&state, b)
		for _, sequence := range b.ofKind("sequence") {
			state.Sequences = append(state.Sequences, r.sequence(state.NewSequence(sequence.name), sequence))
		}
		states = append(states, state)
	}
	return states, r.timelines
}

func readStateKeys(state *scene.State, b block) {
	keys := block{&script.Record{Place: b.Place}, b.name, b.report}
	for name, member := range b.All() {
		if _, isBlock := member.Value.(*script.Record); !isBlock { // a sequence may have a key's name
			keys.Set(name, member.Value).Place = member.Place
		}
	}
	state.Next = keys.text("next", "")
	state.Final = keys.flag("final", false)
	state.InterruptedBy = keys.texts("interruptedBy")
	state.EndedBy = keys.texts("endedBy")
	state.Damping = keys.within("damping", 0, 0, scene.LongestBlend)
	state.Key = keys.text("key", "")
	state.Button = keys.text("button", "")
}

// readVelocity reports false for an empty list, which undoes an inherited velocity.
func readVelocity(b block) (velocity mgl64.Vec2, given bool) {
	items := b.items("velocity")
	if len(items) != len(velocity) {
		if len(items) > 0 {
			b.report.Add(badValue, b.whereIs("velocity"), "velocity must be a list of two numbers, rightward and forward, so it is ignored")
		}
		return velocity, false
	}
	return mgl64.Vec2{b.toNumber("velocity", items[0]), b.toNumber("velocity", items[1])}, true
}

func (r *stateReader) sequence(s scene.Sequence, b block) scene.Sequence {
	s.Origin, s.Node, s.Timeline = info.OriginOf(b.Place), b.text("node", ""), r.timelineOf(b)
	s.Chance = b.number("prob", s.Chance)
	s.Priority = b.integer("priority", s.Priority)
	s.Duration = b.number("duration", s.Duration)
	s.Looping = b.flag("looping", s.Looping)
	s.AlwaysTrigger = b.flag("alwaysTrigger", false)
	s.MustFinish = b.flag("mustFinish", false)
	s.Blend = b.within("blend", 0, 0, scene.LongestBlend)
	s.MinSpeed = b.within("minSpeed", 0, 0, math.MaxFloat32)
	s.Speed = b.within("speed", 1, scene.SlowestSpeed, scene.FastestSpeed)
	s.Velocity, s.HasVelocity = readVelocity(b)
	s.Phase = b.within("phase", 0, 0, 1)
	s.Additive = b.flag("additive", false)
	return s
}

func (r *stateReader) timelineOf(b block) *scene.Timeline {
	switch timeline := b.Get("timeline").(type) {
	case *script.Record:
		if timeline.Kind != "sequence" {
			return readTimeline("", b.inner("timeline"))
		}
	case script.Text:
		if i := slices.IndexFunc(r.timelines, func(t *scene.Timeline) bool { return t.Name == string(timeline) }); i >= 0 {
			return r.timelines[i]
		}
		if timeline != "" {
			b.report.Add(unknownTimeline, b.whereIs("timeline"), "there is no timeline %q, so %s has none%s", timeline, b.name,
				reading.DidYouMean(string(timeline), reading.NamesOf(r.timelines, func(t *scene.Timeline) string { return t.Name })))
		}
	}
	return nil
}

func readTimeline(name string, b block) *scene.Timeline {
	timeline := &scene.Timeline{Name: name}
	for _, stored := range b.descendants(isScript, false) {
		source := stored.Member(info.SourceKey)
		if source == nil {
			continue
		}
		text := script.AsText(source.Value)
		program, err := script.Parse(text, source.Place)
		info.ReportScript(b.report, err)
		if err == nil {
			timeline.Scripts = append(timeline.Scripts, scene.TimedScript{At: stored.number("at", 0), Source: text, Program: program})
		}
	}
	slices.SortStableFunc(timeline.Scripts, func(x, y scene.TimedScript) int { return cmp.Compare(x.At, y.At) })
	return timeline
}

// A stateLinker looks up the clips, nodes and states that the animation block names.
type stateLinker struct{ *assetLoader }

// checkStates holds the states against the model, and adds its rotation variables.
func (l stateLinker) checkStates() {
	animation := l.top.inner("animation")
	for _, b := range animation.ofKind("variable") {
		l.addSpinner(b)
	}
	for i := range l.model.States {
		state := &l.model.States[i]
		b := animation.inner(state.Name)
		l.checkStateNames(b, "next", state.Next)
		l.checkStateNames(b, "interruptedBy", state.InterruptedBy...)
		l.checkStateNames(b, "endedBy", state.EndedBy...)
		if len(l.model.Clips) == 0 && len(state.Sequences) > 0 && l.model.Game != nil {
			l.job.Add(noClips, l.top.where(), "the model has no clips, so all sequences are dropped")
			state.Sequences = nil
		}
		for _, s := range state.Sequences {
			if l.model.FindClip(s.Clip) == scene.None {
				l.job.Add(unknownClip, s.Origin.String(), "the model has no clip %q%s", s.Clip, l.suggest.clip(s.Clip))
			}
			if s.Node != "" && l.model.FindNode(s.Node) == scene.None {
				l.job.Add(unknownNode, b.inner(s.Clip).whereIs("node"), "the model has no node %q%s", s.Node, l.suggest.node(s.Node))
			}
		}
	}
}

func (l stateLinker) checkStateNames(b block, key string, names ...string) {
	for _, name := range names {
		if name != "" && l.model.FindState(name) == scene.None {
			l.job.Add(unknownState, b.whereIs(key), "there is no state %q%s", name, l.suggest.state(name))
		}
	}
}

func (l stateLinker) addSpinner(b block) {
	spinner := scene.Spinner{
		Name: b.name, Node: l.model.FindNode(b.text("node", "")),
		Axis: b.vector("axis", mgl32.Vec3{}), Angle: b.number("angle", 0), Speed: b.number("speed", 0),
	}
	switch {
	case b.Member("node") == nil || spinner.Axis == mgl32.Vec3{}:
		l.job.Add(badValue, b.where(), "the variable %s needs a node and an axis, so it is ignored", b.name)
	case spinner.Node == scene.None:
		l.job.Add(unknownNode, b.whereIs("node"), "the model has no node %q%s", b.text("node", ""), l.suggest.node(b.text("node", "")))
	default:
		l.model.Spinners = slices.DeleteFunc(l.model.Spinners, func(s scene.Spinner) bool { return s.Node == spinner.Node })
		l.model.Spinners = append(l.model.Spinners, spinner)
	}
}
