package anim

import (
	"errors"
	"fmt"
	"slices"

	"plinth/anim/script"
	"plinth/scene"
)

// An object is an animator as its scripts see it: its variables, its passes and its methods.
type object struct {
	animator *animator
	machine  script.Machine
	record   *script.Record
	asset    *script.Record // in this run's own copy of the package

	shared   []variable
	passes   []objectPass
	spinners []objectSpinner
	values   map[string]*animatedValue // by the path that a script would write
	thing    Thing
	problems []scene.Diagnostic
}

type variable struct {
	*scene.Variable
	components [4]animatedValue
}

type objectPass struct {
	enabled, material *script.Member
	variables         []variable
}

type objectSpinner struct{ angle, speed animatedValue }

var componentNames = [4]string{"x", "y", "z", "w"}

func newObject(a *animator) *object {
	model := a.model
	o := &object{animator: a, record: &script.Record{}, values: map[string]*animatedValue{}, thing: defaultThing(model)}
	o.machine = script.Machine{Random: a.draw, Print: func(line string) { a.noteScript("print: %s", line) }}
	o.spinners = make([]objectSpinner, len(model.Spinners))
	for i, spinner := range model.Spinners {
		s, record := &o.spinners[i], o.record.Subrecord(spinner.Name)
		s.angle.to, s.speed.to = spinner.Angle, spinner.Speed
		o.expose(&s.angle, record, "angle", spinner.Name+".angle")
		o.expose(&s.speed, record, "speed", spinner.Name+".speed")
	}
	for i := range model.Passes {
		o.addPass(&model.Passes[i])
	}
	if game := model.Game; game != nil {
		o.shared = o.addVariables(game.Variables, o.record, "")
		if game.Globals != nil {
			globals, _ := game.Globals.Clone()
			o.asset = globals.Record(game.ID)
		}
		o.machine.Import = func(name string) *script.Record {
			if module := game.Modules[name]; module != nil {
				copied, _ := module.Clone()
				return copied
			}
			return nil
		}
		o.record.Set("ID", script.Text(game.ID))
	}
	o.addMembers()
	return o
}

// addPass keeps the one pass of an asset that declares none in the animator's own record.
func (o *object) addPass(pass *scene.Pass) {
	model, record, prefix := o.animator.model, o.record, ""
	made := objectPass{enabled: &script.Member{Value: script.Bool(pass.Enabled)}}
	if pass.Name != "" {
		record, prefix = o.record.Subrecord(pass.Name), pass.Name+"."
		made.enabled = record.Set("enabled", script.Bool(pass.Enabled))
	}
	name := ""
	if pass.Variant != scene.None && pass.Variant < len(model.Variants) {
		name = model.Variants[pass.Variant].Name
	}
	made.material = record.Set("material", script.Text(name))
	made.material.Guard = func(value script.Value) error {
		if model.FindVariant(script.AsText(value)) == scene.None {
			return fmt.Errorf("there is no material %q", script.AsText(value))
		}
		return nil
	}
	made.variables = o.addVariables(pass.Variables, record, prefix)
	o.passes = append(o.passes, made)
}

func (o *object) addVariables(declared []scene.Variable, in *script.Record, prefix string) []variable {
	variables := make([]variable, len(declared))
	for i := range declared {
		v, name := &variables[i], declared[i].Name
		v.Variable = &declared[i]
		for c, first := range v.Value {
			if v.components[c].to = float64(first); len(v.Value) == 1 {
				o.expose(&v.components[c], in, name, prefix+name)
			} else {
				o.expose(&v.components[c], in.Subrecord(name), componentNames[c], prefix+name+"."+componentNames[c])
				in.Member(name).Guard = refuseAssignment
			}
		}
	}
	return variables
}

func (o *object) addMembers() {
	a, owner := o.animator, o.newOwner()
	method := func(name string, parameters []string, defaults []script.Value, call func(arguments []script.Value) (script.Value, error)) {
		o.record.Set(name, &script.Native{Parameters: parameters, Defaults: defaults, Call: call})
	}
	var thing script.Value
	if game := a.model.Game; game != nil && game.Weapon {
		o.record.Set("__player__", owner)
	} else {
		thing = owner
		o.record.Set("__thing__", owner)
	}
	if o.asset != nil {
		o.record.Set("__asset__", o.asset)
	}
	if o.record.Member("material") == nil {
		o.record.Set("material", script.Text("default")) // which has no effect where there are passes
	}
	o.record.Set("notifiedStates", o.asset.Get("notifiedStates"))
	method("thing", nil, nil, func([]script.Value) (script.Value, error) { return thing, nil })
	method("playingSequences", nil, nil, func([]script.Value) (script.Value, error) {
		clips := &script.Array{}
		for i := range a.active {
			clips.Items = append(clips.Items, script.Number(a.active[i].clip))
		}
		return clips, nil
	})
	method("startSequence", []string{"sequence", "priority", "looping", "node"}, []script.Value{script.Number(0), script.Bool(false), script.Text("")},
		func(arguments []script.Value) (script.Value, error) { return nil, a.startByScript(arguments) })
	for name, start := range map[string]bool{"startTimeline": true, "stopTimeline": false} {
		method(name, []string{"name"}, nil, func(arguments []script.Value) (script.Value, error) {
			return nil, a.controlTimeline(script.AsText(arguments[0]), start)
		})
	}
}

// run runs a timeline's script, whose globals are the animator's variables.
func (o *object) run(program *script.Program) {
	_, err := o.machine.Run(program, o.record, nil)
	o.report(err)
}

// call calls one of the asset's callbacks, if it has it.
func (o *object) call(callback string, arguments ...script.Value) {
	if o.asset.Member(callback) != nil {
		o.report(o.machine.Call(o.asset, callback, append([]script.Value{o.record}, arguments...)...))
	}
}

// stateChanged follows rule 1.
func (o *object) stateChanged(state string) {
	notified := []script.Value{o.record.Get("notifiedStates")}
	if list, isList := notified[0].(*script.Array); isList {
		notified = list.Items
	}
	if slices.Contains(notified, script.Value(script.Text("*"))) || slices.Contains(notified, script.Value(script.Text(state))) {
		o.call("onStateChange", script.Text(state))
	}
}

func (o *object) report(err error) {
	const mostProblems = 100
	failure, failed := errors.AsType[*script.Error](err)
	if !failed {
		return
	}
	o.animator.noteScript("error: %v", failure)
	problem := scene.Diagnostic{
		Severity: scene.Error, Code: "script-error", Message: failure.Message, Remedy: "Correct the script; the others are not affected.",
		Where: scene.Origin{File: failure.Place.File, Line: failure.Place.Line}.String(),
	}
	if len(o.problems) < mostProblems && !slices.Contains(o.problems, problem) {
		o.problems = append(o.problems, problem)
	}
}

// spin follows rule 10.
func (o *object) spin(now float64) {
	for i := range o.spinners {
		s := &o.spinners[i]
		angle := s.angle.at(now)
		s.angle.shift(wrap(angle+s.speed.at(now)*ticSeconds, 360) - angle)
	}
}

// settled reports whether no value is on its way.
func (o *object) settled(now float64) bool {
	for _, v := range o.values {
		if v.at(now) != v.to {
			return false
		}
	}
	return !slices.ContainsFunc(o.spinners, func(s objectSpinner) bool { return s.speed.to != 0 })
}
