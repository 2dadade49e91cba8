package pack

import (
	"cmp"
	"slices"
	"strconv"

	"plinth/format/internal/doomsday/info"
	"plinth/scene"
)

// This file says how a setup is written. Each function for keys lists all of them, always in one order.

// unset lists the values that say what leaving the key out says.
var unset = []string{`""`, "-1", "<>"}

func key(name, value string) info.Key { return info.Key{Name: name, Value: value} }

func sequenceKeys(s scene.Sequence) []info.Key {
	var velocity []float64
	if s.HasVelocity {
		velocity = s.Velocity[:]
	}
	return []info.Key{
		key("velocity", info.List(velocity, info.Number)), key("phase", info.Number(s.Phase)), key("additive", info.Flag(s.Additive)),
		key("minSpeed", info.Number(s.MinSpeed)), key("prob", info.Number(s.Chance)), key("priority", strconv.Itoa(s.Priority)),
		key("looping", info.Flag(s.Looping)), key("alwaysTrigger", info.Flag(s.AlwaysTrigger)), key("mustFinish", info.Flag(s.MustFinish)),
		key("node", info.Word(s.Node)), key("duration", info.Number(s.Duration)), key("blend", info.Number(s.Blend)), key("speed", info.Number(s.Speed)),
	}
}

func stateKeys(s scene.State) []info.Key {
	return []info.Key{
		key("next", info.Word(s.Next)), key("final", info.Flag(s.Final)), key("damping", info.Number(s.Damping)),
		key("interruptedBy", info.List(s.InterruptedBy, info.Word)), key("endedBy", info.List(s.EndedBy, info.Word)),
		key("key", info.Word(s.Key)), key("button", info.Word(s.Button)),
	}
}

func assetKeys(s scene.Setup) []info.Key {
	var relinks []string
	for _, link := range s.Relinks {
		relinks = append(relinks, link.Texture, link.Path)
	}
	return []info.Key{
		key("animations", info.List(s.Animations, info.Quoted)), key("hidden", info.List(s.Hidden, info.Word)), key("relink", info.List(relinks, info.Quoted)),
	}
}

func attachmentKeys(a scene.Attachment) []info.Key {
	return []info.Key{
		key("path", info.Quoted(a.Path)), key("node", info.Word(a.Node)), key("offset", info.List(a.Offset[:], info.Number)),
		key("turn", info.List(a.Turn[:], info.Number)), key("scale", info.Number(a.Scale)),
	}
}

func keysOfSurface(s scene.Surface) []info.Key {
	keys := []info.Key{key("opacity", info.Number(s.Opacity))}
	for kind, set := range s.UVSets {
		keys = append(keys, key(surfaceKeys[kind], strconv.Itoa(set)))
	}
	return keys
}

// changed returns the keys whose values differ from those of an earlier list.
func changed(keys, before []info.Key) []info.Key {
	return slices.DeleteFunc(keys, func(k info.Key) bool { return slices.Contains(before, k) })
}

func timelineBlock(t *scene.Timeline) info.Block {
	b := info.Block{Name: "timeline"}
	if t.Name != "" {
		b = info.Block{Kind: "timeline", Name: t.Name}
	}
	for _, due := range t.Scripts {
		b.Blocks = append(b.Blocks, info.Block{Keys: []info.Key{key("at", info.Number(due.At))}, Script: cmp.Or(due.Source, " ")})
	}
	return b
}

func withTimeline(b info.Block, t *scene.Timeline) info.Block {
	switch {
	case t == nil:
	case t.Name != "":
		b.Keys = append(b.Keys, key("timeline", info.Word(t.Name)))
	default:
		b.Blocks = append(b.Blocks, timelineBlock(t))
	}
	return b
}

func sequenceBlock(state *scene.State, s scene.Sequence) info.Block {
	return withTimeline(info.Block{Kind: "sequence", Name: s.Clip, Keys: changed(sequenceKeys(s), sequenceKeys(state.NewSequence("")))}, s.Timeline)
}

func stateBlock(state scene.State) info.Block {
	b := info.Block{Kind: "state", Name: state.Name, Keys: changed(stateKeys(state), stateKeys(scene.State{}))}
	if state.Name == scene.MovementState {
		b.Kind = ""
	}
	for _, s := range state.Sequences {
		b.Blocks = append(b.Blocks, sequenceBlock(&state, s))
	}
	return withTimeline(b, state.Timeline)
}

// AnimationBlock writes states, and the named timelines that they may use.
func AnimationBlock(states []scene.State, timelines []*scene.Timeline) info.Block {
	b := info.Block{Name: "animation"}
	for _, timeline := range timelines {
		b.Blocks = append(b.Blocks, timelineBlock(timeline))
	}
	for _, state := range states {
		b.Blocks = append(b.Blocks, stateBlock(state))
	}
	return b
}

func attachmentBlock(a scene.Attachment) info.Block {
	return info.Block{Kind: "attach", Name: a.Name, Keys: changed(attachmentKeys(a), attachmentKeys(scene.Attachment{Scale: 1}))}
}
