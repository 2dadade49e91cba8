package animator

import (
	"errors"
	"fmt"
	"slices"

	"plinth/anim/internal/vecmath"
	"plinth/anim/script"
	"plinth/scene"
)

// A ScriptHost runs an animator's scripts, and holds the variables that they can change.
type ScriptHost struct {
	animator *Animator
	machine  script.Machine
	record   *script.Record // the animator as scripts see it
	asset    *script.Record // in this animator's own copy of the package

	shared   []uniform // those of all passes
	passes   []passVariables
	spinners []spinnerVariables
	values   map[string]*tween // by the path that a script would write
	tweens   []*tween          // all of them
	problems []scene.Diagnostic

	stateTimeline playhead
	timelines     []*playhead // those that scripts began

	// firstSnapshot is of the scripts' values at the first checkpoint. The latest is nil once a script has run since.
	firstSnapshot, latestSnapshot *script.Snapshot
}

type spinnerVariables struct{ angle, speed tween }

func newScriptHost(a *Animator) *ScriptHost {
	model := a.model
	h := &ScriptHost{animator: a, record: &script.Record{}, values: map[string]*tween{}}
	h.machine = script.Machine{Random: a.draw, Print: func(line string) { h.report("print: %s", line) }}
	h.spinners = make([]spinnerVariables, len(model.Spinners))
	for i, spinner := range model.Spinners {
		h.spinners[i] = spinnerVariables{angle: tween{to: spinner.Angle}, speed: tween{to: spinner.Speed}}
		record := h.record.Subrecord(spinner.Name)
		h.expose(&h.spinners[i].angle, record, "angle", spinner.Name+".angle")
		h.expose(&h.spinners[i].speed, record, "speed", spinner.Name+".speed")
	}
	for i := range model.Passes {
		h.addPass(&model.Passes[i])
	}
	if game := model.Game; game != nil {
		h.shared = h.addUniforms(game.Variables, h.record, "")
		if game.Globals != nil {
			globals, _ := game.Globals.Clone()
			h.asset = globals.Record(game.ID)
		}
		h.machine.Import = func(name string) *script.Record {
			if module := game.Modules[name]; module != nil {
				copied, _ := module.Clone()
				return copied
			}
			return nil
		}
		h.record.Set("ID", script.Text(game.ID))
	}
	h.addBindings()
	return h
}

// run runs a timeline's script, whose globals are the animator's variables.
func (h *ScriptHost) run(program *script.Program) {
	h.latestSnapshot = nil
	_, err := h.machine.Run(program, h.record, nil)
	h.reportError(err)
}

// call calls one of the asset's callbacks, if it has it.
func (h *ScriptHost) call(callback string, arguments ...script.Value) {
	if h.asset.Member(callback) != nil {
		h.latestSnapshot = nil
		h.reportError(h.machine.Call(h.asset, callback, append([]script.Value{h.record}, arguments...)...))
	}
}

// notifyStateChange follows rule 1.
func (h *ScriptHost) notifyStateChange(state string) {
	notified := []script.Value{h.record.Get("notifiedStates")}
	if list, isList := notified[0].(*script.Array); isList {
		notified = list.Items
	}
	if slices.Contains(notified, script.Value(script.Text("*"))) || slices.Contains(notified, script.Value(script.Text(state))) {
		h.call("onStateChange", script.Text(state))
	}
}

// Damage takes points off the thing's health, and calls onDamage.
func (h *ScriptHost) Damage(points float64) {
	h.animator.Body.Thing.Health -= points
	h.report("damage of %g leaves a health of %g", points, h.animator.Body.Thing.Health)
	h.call("onDamage", script.Number(points), nil)
}

// report leaves out what floods a tic, since a script can print in a loop on every one.
func (h *ScriptHost) report(format string, args ...any) {
	if a := h.animator; !a.decisions.flooded() {
		a.decisions.report(Decision{Event: Script, State: a.game.name, Reason: fmt.Sprintf(format, args...)})
	}
}

func (h *ScriptHost) reportError(err error) {
	const maxProblems = 100
	failure, failed := errors.AsType[*script.Error](err)
	if !failed {
		return
	}
	h.report("error: %v", failure)
	problem := scene.Diagnostic{
		Severity: scene.Error, Code: "script-error", Message: failure.Message, Remedy: "Correct the script; the others are not affected.",
		Where: scene.Origin{File: failure.Place.File, Line: failure.Place.Line}.String(),
	}
	if len(h.problems) < maxProblems && !slices.Contains(h.problems, problem) {
		h.problems = append(h.problems, problem)
	}
}

// Problems returns the errors that scripts have had so far.
func (h *ScriptHost) Problems() []scene.Diagnostic { return h.problems }

// advanceSpinners follows rule 10.
func (h *ScriptHost) advanceSpinners(now float64) {
	for i := range h.spinners {
		s := &h.spinners[i]
		angle := s.angle.at(now)
		s.angle.add(vecmath.Wrap(angle+s.speed.at(now)*TicSeconds, 360) - angle)
	}
}

// SpinnerAngles writes each spinner's angle, in degrees, at a moment between the latest tic and the next.
func (h *ScriptHost) SpinnerAngles(dst []float64, seconds float64) {
	for i, s := range h.spinners {
		dst[i] = s.angle.at(seconds) + s.speed.at(seconds)*h.animator.sinceTic(seconds)
	}
}

// settled reports whether no value is changing, and no timeline of its own has a script left.
func (h *ScriptHost) settled(now float64) bool {
	if len(h.timelines) > 0 || !h.stateTimeline.exhausted() {
		return false
	}
	for _, v := range h.values {
		if v.at(now) != v.to {
			return false
		}
	}
	return !slices.ContainsFunc(h.spinners, func(s spinnerVariables) bool { return s.speed.to != 0 })
}
