package animator

import (
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
	"plinth/scene"
)

// addBindings gives scripts the members and methods that the engine's animator has.
func (h *ScriptHost) addBindings() {
	a := h.animator
	owner := h.newThingRecord()
	method := func(name string, parameters []string, defaults []script.Value, call func(arguments []script.Value) (script.Value, error)) {
		h.record.Set(name, &script.Native{Parameters: parameters, Defaults: defaults, Call: call})
	}
	var thing script.Value
	if game := a.model.Game; game != nil && game.Weapon {
		h.record.Set("__player__", owner)
	} else {
		thing = owner
		h.record.Set("__thing__", owner)
	}
	if h.asset != nil {
		h.record.Set("__asset__", h.asset)
	}
	if h.record.Member("material") == nil {
		h.record.Set("material", script.Text("default")) // which has no effect where there are passes
	}
	h.record.Set("notifiedStates", h.asset.Get("notifiedStates"))
	method("thing", nil, nil, func([]script.Value) (script.Value, error) { return thing, nil })
	method("playingSequences", nil, nil, func([]script.Value) (script.Value, error) {
		clips := &script.Array{}
		for i := range a.Sequencer.active {
			clips.Items = append(clips.Items, script.Number(a.Sequencer.active[i].ClipIndex))
		}
		return clips, nil
	})
	method("startSequence", []string{"sequence", "priority", "looping", "node"}, []script.Value{script.Number(0), script.Bool(false), script.Text("")},
		func(arguments []script.Value) (script.Value, error) { return nil, a.startFromScript(arguments) })
	for name, start := range map[string]bool{"startTimeline": true, "stopTimeline": false} {
		method(name, []string{"name"}, nil, func(arguments []script.Value) (script.Value, error) {
			return nil, h.controlTimeline(script.AsText(arguments[0]), start)
		})
	}
}

// newThingRecord returns the game's object as scripts see it. It has the methods of both a thing and a player.
func (h *ScriptHost) newThingRecord() *script.Record {
	owner := &script.Record{}
	getter := func(name string, parameters []string, value func() script.Value) {
		owner.Set(name, &script.Native{Parameters: parameters, Call: func([]script.Value) (script.Value, error) { return value(), nil }})
	}
	vector := func(v mgl32.Vec3) script.Value {
		return &script.Array{Items: []script.Value{script.Number(v[0]), script.Number(v[1]), script.Number(v[2])}}
	}
	zero := func() script.Value { return script.Number(0) }
	getter("health", nil, func() script.Value { return script.Number(h.animator.Body.Thing.Health) })
	getter("height", nil, func() script.Value { return script.Number(h.animator.Body.Thing.Height) })
	getter("id", nil, func() script.Value { return script.Number(1) })
	getter("type", nil, func() script.Value {
		id := script.AsText(h.record.Get("ID"))
		return script.Text(strings.ToUpper(id[strings.LastIndexByte(id, '.')+1:]))
	})
	getter("state", nil, func() script.Value { return script.Text(h.animator.game.name) })
	getter("pos", nil, func() script.Value { return vector(mgl32.Vec3{}) })
	getter("mom", nil, func() script.Value { return vector(h.animator.Body.Thing.Momentum) })
	getter("armor", nil, zero)
	getter("power", []string{"type"}, zero)
	owner.Set("startSound", &script.Native{
		Parameters: []string{"id", "volume"}, Defaults: []script.Value{script.Number(1)},
		Call: func(arguments []script.Value) (script.Value, error) {
			h.report("sound: %s", script.AsText(arguments[0]))
			return nil, nil
		},
	})
	return owner
}

// startFromScript starts a sequence with no checks and no timeline. What waits goes on waiting.
func (a *Animator) startFromScript(arguments []script.Value) error {
	sequence := scene.NewSequence(script.AsText(arguments[0]))
	if _, numbered := arguments[0].(script.Number); numbered {
		sequence.Clip = "@" + sequence.Clip
	}
	priority, _ := script.AsNumber(arguments[1])
	sequence.Priority = int(priority)
	sequence.Looping = script.Truth(arguments[2])
	sequence.Node = script.AsText(arguments[3])
	t := Track{Sequence: sequence, state: scene.None, ClipIndex: a.model.FindClip(sequence.Clip)}
	if t.ClipIndex == scene.None {
		return fmt.Errorf("the model has no clip %q", sequence.Clip)
	}
	if a.final != scene.None {
		a.Sequencer.reportTrack(Skip, &t, "%s is final, so a script cannot start it", a.states[a.final].Name)
		return nil
	}
	a.layered = a.layered || sequence.Node != ""
	a.Sequencer.start(t, "a script started it")
	return nil
}
