package world

import (
	"errors"
	"slices"

	"plinth/scene"
)

var errGone = errors.New("that model is no longer on view")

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
		w.Instances.selectOnly(in)
	}
	if selected := w.Instances.Selected(); in != nil && in.Selected {
		w.activate(in)
	} else if len(selected) > 0 {
		w.activate(selected[len(selected)-1])
	}
	return nil
}

// A router takes a command to the instances that it is for.
type router struct{ world *World }

// route applies a command. Among several instances, one that sets something playing may go to more than the active one.
// Two versions that are compared need none of that, since one follows the other.
func (r router) route(command Command) error {
	w := r.world
	if len(w.Instances) < 2 || w.Comparison != nil {
		return command.apply(w)
	}
	selected := w.Instances.Selected()
	switch c := command.(type) {
	case Trigger:
		if len(selected) == 0 {
			selected = w.Instances
		}
		return r.applyToEach(selected, c)
	case PlayClip:
		if len(selected) > 1 {
			return r.playOnEach(selected, c)
		}
	case ResetStates: // it takes the one clock back to 0
		return r.applyToEach(w.Instances.withStates(), c)
	}
	return command.apply(w)
}

// applyAs applies a command as if another instance were the active one.
func (r router) applyAs(in *Instance, command Command) error {
	w := r.world
	defer func(active InstanceID) { w.activeID = active }(w.activeID)
	w.activeID = in.ID
	return command.apply(w)
}

// applyToEach fails only if all of the instances refuse the command, as they do a name that they lack.
func (r router) applyToEach(instances []*Instance, command Command) error {
	var refusals []error
	for _, in := range instances {
		if err := r.applyAs(in, command); err != nil {
			refusals = append(refusals, err)
		}
	}
	if len(refusals) < len(instances) {
		return nil
	}
	return errors.Join(refusals...)
}

// playOnEach plays the active instance's clip, and those of its name on the others.
func (r router) playOnEach(instances []*Instance, c PlayClip) error {
	w := r.world
	if err := c.apply(w); err != nil {
		return err
	}
	active := w.Active()
	if clip := active.Playback.Clip; clip != scene.None {
		c.Clip = active.Model.ClipName(clip)
	}
	for _, in := range instances {
		if in != active {
			_ = r.applyAs(in, c) // one that lacks it plays on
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
	w.Instances.selectOnly(nil)
	w.Clock.Time = 0
	w.Instances.startClipsAtZero()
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
	return router{w}.broadcastAll(slices.Insert(slices.Clone(c.Commands), timed, Command(LineUp{})))
}

func (r router) broadcastAll(commands []Command) error {
	for _, command := range commands {
		if err := r.broadcast(command); err != nil {
			return err
		}
		r.world.updatePlacements()
	}
	return nil
}

func (r router) broadcast(command Command) error {
	w := r.world
	switch c := command.(type) {
	case Schedule:
		return r.scheduleAll(c.Inputs)
	case PlayClip, PlayScenario, SetSeed, SetDetail, SetSkin, ShowOptionalParts, SelectNamed:
		return r.applyToEach(w.Instances, c)
	default:
		return c.apply(w)
	}
}

// scheduleAll gives each instance the inputs, less the triggers of states that it lacks.
func (r router) scheduleAll(inputs []TimedInput) error {
	w := r.world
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
		if err := r.applyAs(in, own); err != nil {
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
