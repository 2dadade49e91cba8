package viewer

import (
	"math"
	"slices"
	"strings"

	"plinth/anim"
	"plinth/scene"
)

// Moving reports whether time passing changes the picture.
func (v *Viewer) Moving() bool {
	s := v.Subject
	if s == nil || !s.Playing {
		return false
	}
	if s.Clip != scene.None {
		return s.Model.Clips[s.Clip].Duration > 0
	}
	return !s.Run.Settled()
}

// Advance lets real time pass.
func (v *Viewer) Advance(seconds float64) {
	if !v.Moving() {
		return
	}
	s := v.Subject
	s.Time += seconds * s.Speed
	if end := s.End(); s.Clip != scene.None && s.Time >= end {
		if s.Loop {
			s.Time = math.Mod(s.Time, end)
		} else {
			s.Time, s.Playing = end, false
		}
	}
	s.repose()
	v.place()
}

// End returns the time that scrubbing reaches.
func (s *Subject) End() float64 {
	if s.Clip != scene.None {
		return s.Model.Clips[s.Clip].Duration
	}
	return s.Reached
}

// FrameRate returns the frames a second of the clip, or the game's tics.
func (s *Subject) FrameRate() float64 {
	if s.Clip != scene.None && s.Model.Clips[s.Clip].FrameRate > 0 {
		return s.Model.Clips[s.Clip].FrameRate
	}
	return anim.TicsPerSecond
}

// Frame returns the number of the frame that the time falls in.
func (s *Subject) Frame() int { return int(s.Time*s.FrameRate() + 1e-3) }

// PlayClip plays one clip, by name or "@N", from its beginning. With no name, it leaves the model to its states.
type PlayClip struct{ Clip string }

func (c PlayClip) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		if c.Clip == "" {
			s.Clip, s.Time = scene.None, s.Run.Time()
			return nil
		}
		clip := s.Model.FindClip(c.Clip)
		if clip == scene.None {
			var names []string
			for i := range s.Model.Clips {
				names = append(names, s.Model.ClipName(i))
			}
			return s.lacks("clip", c.Clip, names)
		}
		s.Clip, s.Time, s.Playing = clip, 0, true
		return nil
	})
}

// Trigger enters a state now, and plays on. Triggers that lay ahead, after scrubbing back, are forgotten.
type Trigger struct{ State string }

func (c Trigger) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		s.Clip, s.Time, s.Playing = scene.None, s.Run.TicTime(), true
		s.Reached = s.Time
		s.Run.Seek(s.Time)
		s.Run.DropFuture()
		return s.trigger(c.State, s.Time)
	})
}

func (s *Subject) trigger(state string, seconds float64) error {
	if timing := s.Run.Timing(); timing != nil && !slices.ContainsFunc(s.Run.States(), func(known scene.State) bool { return known.Name == state }) {
		for _, entry := range timing.Entries {
			if strings.EqualFold(entry.Purpose, state) {
				state = entry.State
			}
		}
	}
	if s.Run.Trigger(state, seconds) == nil {
		return nil
	}
	var names []string
	for _, known := range s.Run.States() {
		names = append(names, known.Name)
	}
	return s.lacks("state", state, names)
}

// A Cue is an input and when it comes.
type Cue struct {
	Input   anim.Input
	Seconds float64
}

// Schedule replaces all triggers, and goes to time 0.
type Schedule struct{ Cues []Cue }

func (c Schedule) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		s.Run.Reset()
		s.Clip, s.Time, s.Reached = scene.None, 0, 0
		for _, cue := range c.Cues {
			if enter, isTrigger := cue.Input.(anim.EnterState); !isTrigger {
				s.Run.Log(cue.Input, cue.Seconds)
			} else if err := s.trigger(enter.State, cue.Seconds); err != nil {
				return err
			}
		}
		return nil
	})
}

// Reset forgets all triggers, and enters the first state again. Edits stay.
type Reset struct{}

func (Reset) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		s.restart()
		return nil
	})
}

// SetSeed replays the triggers with other random draws.
type SetSeed struct{ Seed uint64 }

func (c SetSeed) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		s.Run.SetSeed(c.Seed)
		return nil
	})
}

// EditSequence changes a sequence, and replays the triggers as if it had always been so.
type EditSequence struct {
	State, Index int
	Sequence     scene.Sequence
}

func (c EditSequence) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		s.Run.SetSequence(c.State, c.Index, c.Sequence)
		return nil
	})
}

// SetPlaying plays or pauses. A clip that has ended plays from its beginning.
type SetPlaying struct{ On bool }

func (c SetPlaying) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		if s.Playing = c.On; c.On && s.Clip != scene.None && s.Time >= s.End() {
			s.Time = 0
		}
		return nil
	})
}

// Seek goes to a time, and pauses there.
type Seek struct{ Seconds float64 }

func (c Seek) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		s.Time, s.Playing = max(0, c.Seconds), false
		return nil
	})
}

// Step goes forward or back by whole frames, and pauses there. A clip wraps around.
type Step struct{ Frames int }

func (c Step) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		frame, rate := s.Frame()+c.Frames, s.FrameRate()
		if s.Clip != scene.None {
			count := int(s.End()*rate+1e-3) + 1
			frame = (frame%count + count) % count
		}
		s.Time, s.Playing = max(0, float64(frame)/rate), false
		return nil
	})
}

// SetSpeed sets how many seconds play in one.
type SetSpeed struct{ Factor float64 }

func (c SetSpeed) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		s.Speed = c.Factor
		return nil
	})
}

// SetLoop says whether a clip that plays on its own repeats.
type SetLoop struct{ On bool }

func (c SetLoop) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		s.Loop = c.On
		return nil
	})
}
