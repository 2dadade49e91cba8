package world

import (
	"cmp"
	"slices"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/undo"
)

// A logEntry is an input and its index in the run's log, or scene.None for one that is not there.
type logEntry struct {
	TimedInput
	index int
}

var absent = logEntry{index: scene.None}

func (p *Playback) inputs() (all []TimedInput) {
	for seconds, input := range p.Run.Inputs() {
		all = append(all, TimedInput{input, seconds})
	}
	return all
}

func (p *Playback) entryAt(index int) logEntry {
	if inputs := p.inputs(); index >= 0 && index < len(inputs) {
		return logEntry{inputs[index], index}
	}
	return absent
}

// find returns where an entry is now. Triggers since may have pushed it along.
func (p *Playback) find(entry logEntry) logEntry {
	found := absent
	for i, timed := range p.inputs() {
		if timed == entry.TimedInput && found.index < entry.index {
			found = logEntry{timed, i}
		}
	}
	return found
}

func (p *Playback) checkInput(index int) error {
	return checkIndex(p.model, "trigger", index, len(p.inputs()))
}

// An inputStep undoes the moving or the removal of one input. It leaves the rest of the log alone, since triggering is
// no step.
type inputStep struct {
	instanceRef
	current, other logEntry
}

func (s *inputStep) Swap() {
	p := &s.instance().Playback
	current := p.find(s.current)
	p.Run.RemoveInput(current.index)
	p.SelectedInput = scene.None
	if s.other != absent {
		p.SelectedInput = p.Run.InsertInput(s.other.index, s.other.Input, s.other.Seconds)
	}
	s.current, s.other = p.entryAt(p.SelectedInput), current
	s.refresh()
}

// MoveInput moves one of the run's inputs, by its index in the log, to another time.
type MoveInput struct {
	Index   int
	Seconds float64
	Gesture int // as for undo.Record
}

func (c MoveInput) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		p := &in.Playback
		if err := cmp.Or(p.checkInput(c.Index), checkTime(c.Seconds)); err != nil {
			return err
		}
		before := p.entryAt(c.Index)
		p.SelectedInput = p.Run.MoveInput(c.Index, c.Seconds)
		if after := p.entryAt(p.SelectedInput); after != before {
			step := undo.Record(in.History, "moving a trigger", c.Gesture, &inputStep{instanceRef: instanceRef{w, in.ID}, other: before})
			step.current = after
		}
		return nil
	})
}

// SelectInput picks one of the run's inputs, or scene.None.
type SelectInput struct{ Index int }

func (c SelectInput) apply(w *World) error {
	in := w.Active()
	if in == nil {
		return nil
	}
	if err := in.Playback.checkInput(c.Index); err != nil && c.Index != scene.None {
		return err
	}
	in.Playback.SelectedInput = c.Index
	return nil
}

// RemoveInput takes the selected input out of the log.
type RemoveInput struct{}

func (RemoveInput) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		p := &in.Playback
		if removed := p.entryAt(p.SelectedInput); removed != absent {
			undo.Record(in.History, "deleting a trigger", 0, &inputStep{instanceRef{w, in.ID}, absent, removed})
			p.Run.RemoveInput(removed.index)
		}
		p.SelectedInput = scene.None
		return nil
	})
}

// A logSnapshot is a run's whole log, and how far it has played.
type logSnapshot struct {
	inputs         []TimedInput
	time, furthest float64
}

func (p *Playback) snapshotLog() logSnapshot {
	return logSnapshot{p.inputs(), p.Run.Time(), p.Furthest}
}

func (w *World) restoreLog(p *Playback, log logSnapshot) {
	p.Run.Reset()
	for _, timed := range log.inputs {
		p.Run.Log(timed.Input, timed.Seconds)
	}
	p.Run.Seek(log.time)
	p.Furthest, p.SelectedInput = log.furthest, scene.None
	if p.Clip == scene.None {
		w.Clock.Time = log.time
	}
}

// A logStep undoes a change to the whole log. The next trigger drops it: the artist has gone on, and it would take that
// trigger away.
type logStep struct {
	instanceRef
	log logSnapshot
}

func (s *logStep) Swap() {
	p := &s.instance().Playback
	current := p.snapshotLog()
	s.world.restoreLog(p, s.log)
	s.log = current
	s.refresh()
}

// rewriteLog makes an undo step of a change to the whole log, unless that leaves it as it was.
func (w *World) rewriteLog(in *Instance, name string, change func()) {
	before := in.Playback.snapshotLog()
	change()
	if !slices.Equal(before.inputs, in.Playback.inputs()) {
		removeSteps[*inputStep](in)
		undo.Record(in.History, name, 0, &logStep{instanceRef{w, in.ID}, before})
	}
}

func overridesPass(input anim.Input) bool {
	switch input.(type) {
	case anim.SwitchPass, anim.SetMaterial, anim.SetValue:
		return true
	default:
		return false
	}
}

// HasPassOverrides reports whether a pass or a variable has been set by hand, so that it may differ from its file.
func (p *Playback) HasPassOverrides() bool {
	for _, input := range p.Run.Inputs() {
		if overridesPass(input) {
			return true
		}
	}
	return false
}

// RevertPasses leaves the passes and the variables to the package again. Triggers stay.
type RevertPasses struct{}

func (RevertPasses) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		w.rewriteLog(in, "reverting the passes", func() {
			log := in.Playback.snapshotLog()
			log.inputs = slices.DeleteFunc(log.inputs, func(timed TimedInput) bool { return overridesPass(timed.Input) })
			w.restoreLog(&in.Playback, log)
		})
		return nil
	})
}
