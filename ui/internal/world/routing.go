package world

import (
	"errors"
	"slices"

	"plinth/scene"
)

var errGone = errors.New("that model is no longer on view")

// Selected returns the instances that are singled out as a whole, in the world's order.
func (w *World) Selected() []*Instance {
	return slices.DeleteFunc(slices.Clone(w.Instances), func(in *Instance) bool { return !in.Selected })
}

// selectInstance selects one alone, or with nil none.
func (w *World) selectInstance(chosen *Instance) {
	for _, in := range w.Instances {
		in.Selected = in == chosen && len(w.Instances) > 1
	}
}

// SelectInstance makes one the active instance and selects it alone, or with ID 0 selects none.
type SelectInstance struct {
	ID InstanceID
	// Toggle adds it to the selected ones instead, or takes it out if it is there.
	Toggle bool
}

func (c SelectInstance) apply(w *World) error {
	in := w.Instance(c.ID)
	switch {
	case in == nil && c.ID != 0:
		return errGone
	case in != nil && c.Toggle && len(w.Instances) > 1:
		in.Selected = !in.Selected
	default:
		w.selectInstance(in)
	}
	if selected := w.Selected(); in != nil && in.Selected {
		w.activate(in)
	} else if len(selected) > 0 {
		w.activate(selected[len(selected)-1])
	}
	return nil
}

// pickInstance selects the instance that was clicked on, or none. Unless it adds to the selection, the other instances
// let go of their items.
func (w *World) pickInstance(picked *Instance, adding bool) {
	if !adding {
		w.selectInstance(picked)
		for _, in := range w.Instances {
			if in != picked {
				in.setSelection(nil)
			}
		}
	}
	if picked != nil {
		picked.Selected = len(w.Instances) > 1
		w.activate(picked)
	}
}

// route applies a command. Among several instances, one that sets something playing may go to more than the active one.
// Two versions that are compared need none of that, since one follows the other.
func (w *World) route(command Command) error {
	if len(w.Instances) < 2 || w.Comparison != nil {
		return command.apply(w)
	}
	selected := w.Selected()
	switch c := command.(type) {
	case Trigger:
		if len(selected) == 0 {
			selected = w.Instances
		}
		return w.applyToEach(selected, c)
	case PlayClip:
		if len(selected) > 1 {
			return w.playOnEach(selected, c)
		}
	case ResetStates: // it takes the one clock back to 0
		return w.applyToEach(w.withStates(), c)
	}
	return command.apply(w)
}

func (w *World) withStates() []*Instance {
	return slices.DeleteFunc(slices.Clone(w.Instances), func(in *Instance) bool { return len(in.Playback.Run.States()) == 0 })
}

// applyAs applies a command as if another instance were the active one.
func (w *World) applyAs(in *Instance, command Command) error {
	defer func(active InstanceID) { w.activeID = active }(w.activeID)
	w.activeID = in.ID
	return command.apply(w)
}

// applyToEach fails only if all of the instances refuse the command, as they do a name that they lack.
func (w *World) applyToEach(instances []*Instance, command Command) error {
	var refusals []error
	for _, in := range instances {
		if err := w.applyAs(in, command); err != nil {
			refusals = append(refusals, err)
		}
	}
	if len(refusals) < len(instances) {
		return nil
	}
	return errors.Join(refusals...)
}

// playOnEach plays the active instance's clip, and those of its name on the others.
func (w *World) playOnEach(instances []*Instance, c PlayClip) error {
	if err := c.apply(w); err != nil {
		return err
	}
	active := w.Active()
	if clip := active.Playback.Clip; clip != scene.None {
		c.Clip = active.Model.ClipName(clip)
	}
	for _, in := range instances {
		if in != active {
			_ = w.applyAs(in, c) // one that lacks it plays on
		}
	}
	return nil
}

// StartTogether starts instances that were added one by one from time 0, and lines them up with none selected and the
// first one active. Of its commands, those that pose or dress a model go to all that they fit.
type StartTogether struct{ Commands []Command }

func (c StartTogether) apply(w *World) error {
	if len(w.Instances) == 0 {
		return ErrNoModel
	}
	w.activate(w.Instances[0])
	w.selectInstance(nil)
	w.Clock.Time = 0
	w.startClipsAtZero()
	for _, in := range w.Instances {
		if w.config.Interactive {
			in.Playback.autoplay(0)
		}
	}
	w.updatePoses()
	// They line up once it is known what plays, and before that has moved on.
	timed := slices.IndexFunc(append(slices.Clip(c.Commands), FitView{}), func(command Command) bool {
		_, seeks := command.(Seek)
		_, fits := command.(FitView)
		return seeks || fits
	})
	return w.broadcastAll(slices.Insert(slices.Clone(c.Commands), timed, Command(LineUp{})))
}

func (w *World) broadcastAll(commands []Command) error {
	for _, command := range commands {
		if err := w.broadcast(command); err != nil {
			return err
		}
		w.updatePlacements()
	}
	return nil
}

func (w *World) broadcast(command Command) error {
	switch c := command.(type) {
	case Schedule:
		return w.scheduleAll(c.Inputs)
	case PlayClip, PlayScenario, SetSeed, SetDetail, SetSkin, ShowOptionalParts, SelectNamed:
		return w.applyToEach(w.Instances, c)
	default:
		return c.apply(w)
	}
}

// scheduleAll gives each instance the inputs, less the triggers of states that it lacks.
func (w *World) scheduleAll(inputs []TimedInput) error {
	refusals := make([][]error, len(inputs))
	for _, in := range w.Instances {
		var own Schedule
		trial := in.Playback.Run.Follow(nil, 0)
		for i, timed := range inputs {
			if err := in.Playback.log(trial, timed); err != nil {
				refusals[i] = append(refusals[i], err)
			} else {
				own.Inputs = append(own.Inputs, timed)
			}
		}
		if len(own.Inputs) == 0 {
			continue
		}
		if err := w.applyAs(in, own); err != nil {
			return err
		}
	}
	for _, errs := range refusals {
		if len(errs) == len(w.Instances) {
			return errors.Join(errs...)
		}
	}
	return nil
}

// PlayAll loops what each instance plays, and gives its first clip to one that has neither a clip nor a trigger.
type PlayAll struct{}

func (PlayAll) apply(w *World) error {
	for _, in := range w.Instances {
		p := &in.Playback
		p.Loop = true
		if p.Clip == scene.None && len(p.inputs()) == 0 && len(in.Model.Clips) > 0 {
			p.Clip = 0
		}
	}
	return SetPlaying{On: true}.apply(w)
}
