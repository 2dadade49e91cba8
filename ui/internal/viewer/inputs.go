package viewer

import (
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
