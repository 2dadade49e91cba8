package viewer

import (
	"slices"

	"plinth/anim"
	"plinth/scene"
)

// A placedCue is a cue and its place in the run's log, or scene.None for one that is not there.
type placedCue struct {
	Cue
	index int
}

func (s *Subject) cueAt(index int) placedCue {
	i := 0
	for seconds, input := range s.Run.Inputs() {
		if i++; i-1 == index {
			return placedCue{Cue{input, seconds}, index}
		}
	}
	return placedCue{index: scene.None}
}

// find returns where a cue is now. Triggers since may have pushed it along.
func (s *Subject) find(cue placedCue) placedCue {
	found, i := placedCue{index: scene.None}, 0
	for seconds, input := range s.Run.Inputs() {
		if cue.Cue == (Cue{input, seconds}) && found.index < cue.index {
			found = placedCue{cue.Cue, i}
		}
		i++
	}
	return found
}

// otherCue reverses the moving or the removal of one input. It leaves the rest of the log alone, since triggering is no
// step.
type otherCue struct{ now, other placedCue }

func (r *otherCue) swap(v *Viewer) {
	s := v.Subject
	now := s.find(r.now)
	s.Run.RemoveInput(now.index)
	if s.SelectedInput = scene.None; r.other.index != scene.None {
		s.SelectedInput = s.Run.InsertInput(r.other.index, r.other.Input, r.other.Seconds)
	}
	r.now, r.other = s.cueAt(s.SelectedInput), now
}

// MoveInput moves one of the run's inputs, by its place in the log, to another time.
type MoveInput struct {
	Index   int
	Seconds float64
	Gesture int // as for Edit
}

func (c MoveInput) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		before := s.cueAt(c.Index)
		s.SelectedInput = s.Run.MoveInput(c.Index, c.Seconds)
		if after := s.cueAt(s.SelectedInput); after != before {
			record(&s.Draft.history, "moving a trigger", c.Gesture, &otherCue{other: before}).now = after
		}
		return nil
	})
}

// SelectInput picks one of the run's inputs, or scene.None.
type SelectInput struct{ Index int }

func (c SelectInput) apply(v *Viewer) error {
	if v.Subject != nil {
		v.Subject.SelectedInput = c.Index
	}
	return nil
}

// RemoveInput takes the selected input out of the log.
type RemoveInput struct{}

func (RemoveInput) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		if removed := s.cueAt(s.SelectedInput); removed.index != scene.None {
			record(&s.Draft.history, "deleting a trigger", 0, &otherCue{now: placedCue{index: scene.None}, other: removed})
			s.Run.RemoveInput(removed.index)
		}
		s.SelectedInput = scene.None
		return nil
	})
}

// otherLog reverses a change to the whole log. The next trigger drops it: the artist has gone on, and it would take
// that trigger away.
type otherLog struct {
	cues          []Cue
	time, reached float64
}

func (s *Subject) logNow() otherLog {
	now := otherLog{time: s.Run.Time(), reached: s.Reached}
	for seconds, input := range s.Run.Inputs() {
		now.cues = append(now.cues, Cue{input, seconds})
	}
	return now
}

func (s *Subject) setLog(log otherLog) {
	s.Run.Reset()
	for _, cue := range log.cues {
		s.Run.Log(cue.Input, cue.Seconds)
	}
	s.Run.Seek(log.time)
	if s.Reached, s.SelectedInput = log.reached, scene.None; s.Clip == scene.None {
		s.Time = log.time
	}
}

func (r *otherLog) swap(v *Viewer) {
	now := v.Subject.logNow()
	v.Subject.setLog(*r)
	*r = now
}

// rewriteLog makes a step of a change to the whole log, unless that leaves it as it was.
func (s *Subject) rewriteLog(name string, change func()) {
	before := s.logNow()
	if change(); !slices.Equal(before.cues, s.logNow().cues) {
		forget[*otherCue](&s.Draft.history)
		record(&s.Draft.history, name, 0, &before)
	}
}

func triesPass(input anim.Input) bool {
	switch input.(type) {
	case anim.SwitchPass, anim.SetMaterial, anim.SetValue:
		return true
	default:
		return false
	}
}

// PassesTried reports whether a pass or a variable has been set by hand, so that it may differ from its file.
func (s *Subject) PassesTried() bool {
	for _, input := range s.Run.Inputs() {
		if triesPass(input) {
			return true
		}
	}
	return false
}

// RevertPasses leaves the passes and the variables to the package again. Triggers stay.
type RevertPasses struct{}

func (RevertPasses) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		s.rewriteLog("reverting the passes", func() {
			log := s.logNow()
			log.cues = slices.DeleteFunc(log.cues, func(cue Cue) bool { return triesPass(cue.Input) })
			s.setLog(log)
		})
		return nil
	})
}
