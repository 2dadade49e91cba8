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
	switch {
	case s.Clip != scene.None:
		return s.Model.Clips[s.Clip].Duration > 0
	case s.Reverse || !s.Range.Empty():
		return true
	default:
		return !s.Run.Settled() || !s.bending.flexer.Settled()
	}
}

// A Range is a stretch of time, in seconds.
type Range struct{ From, To float64 }

// Empty reports whether it holds no time.
func (r Range) Empty() bool { return r.To <= r.From }

// Advance lets real time pass.
func (v *Viewer) Advance(seconds float64) {
	if !v.Moving() {
		return
	}
	s := v.Subject
	if s.Reverse {
		seconds = -seconds
	}
	s.Time += seconds * s.Speed
	s.passTime(seconds * s.Speed)
	lap := s.lap()
	switch length := lap.To - lap.From; {
	case !lap.Empty():
		s.Time -= length * math.Floor((s.Time-lap.From)/length)
	case s.Time <= 0 && s.Reverse:
		s.Time, s.Playing = 0, false
	case s.Clip != scene.None && s.Time >= s.End():
		s.Time, s.Playing = s.End(), false
	}
	s.repose()
	v.place()
}

// lap returns the stretch of time that repeats, if any.
func (s *Subject) lap() Range {
	if s.Range.Empty() && s.Clip != scene.None && s.Loop {
		return Range{0, s.End()}
	}
	return s.Range
}

// End returns the time that scrubbing reaches.
func (s *Subject) End() float64 {
	if s.Clip != scene.None {
		return s.Model.Clips[s.Clip].Duration
	}
	end := max(s.Reached, s.Range.To)
	for time := range s.Run.Inputs() {
		end = max(end, time)
	}
	return end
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
		if s.Range = (Range{}); c.Clip == "" {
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

// Trigger enters a state now, and plays on. Triggers that lie ahead, after scrubbing back, stay.
type Trigger struct{ State string }

func (c Trigger) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		if s.Clip != scene.None {
			s.Range = Range{}
		}
		s.Clip, s.Time, s.Playing, s.Reverse, s.SelectedInput = scene.None, s.Run.TicTime(), true, false, scene.None
		s.Run.Seek(s.Time)
		forget[*otherLog](&s.Draft.history)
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
		s.rewriteLog("resetting the states", s.restart)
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

// SetPlaying plays, either way, or pauses. At the end of its way, it plays from the other end.
type SetPlaying struct{ On, Reverse bool }

func (c SetPlaying) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		switch s.Playing, s.Reverse = c.On, c.Reverse; {
		case !c.On:
		case c.Reverse && s.Time <= 0:
			s.Time = s.End()
		case !c.Reverse && s.Clip != scene.None && s.Time >= s.End():
			s.Time = 0
		}
		return nil
	})
}

// SetRange picks the stretch of time that plays over and over. An empty one is none.
type SetRange struct{ Range Range }

func (c SetRange) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		if s.Range = c.Range; s.Clip != scene.None {
			s.Range.To = min(s.Range.To, s.End())
		}
		return nil
	})
}

// Seek goes to a time, and pauses there.
type Seek struct{ Seconds float64 }

func (c Seek) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		s.Time, s.Playing, s.bending.live = max(0, c.Seconds), false, false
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
