package world

import (
	"cmp"
	"math"
	"slices"

	"plinth/anim"
	"plinth/scene"
)

const (
	// maxSeconds keeps the state animator, which steps through every tic, from running for ever.
	maxSeconds = 3 * scene.MaxClipSeconds
	maxSpeed   = 1000
)

// A Clock is the one time that all instances are posed at.
type Clock struct {
	Time    float64 // seconds
	Playing bool
	Reverse bool
	Speed   float64
	// Range, unless it is empty, is the stretch of time that plays over and over.
	Range Range
}

// A Range is a stretch of time, in seconds.
type Range struct{ From, To float64 }

// Empty reports whether it holds no time.
func (r Range) Empty() bool { return r.To <= r.From }

// wrap brings a time into a range that is not empty.
func (r Range) wrap(time float64) float64 {
	length := r.To - r.From
	return time - length*math.Floor((time-r.From)/length)
}

// Moving reports whether time passing changes the picture.
func (w *World) Moving() bool {
	return w.Clock.Playing && slices.ContainsFunc(w.Instances, func(in *Instance) bool {
		switch p := &in.Playback; {
		case p.Clip != scene.None:
			return p.end() > 0
		case w.Clock.Reverse || !w.Clock.Range.Empty() || w.Steering.On():
			return true
		default:
			return !p.Run.Settled() || !in.springs.flexer.Settled()
		}
	})
}

// Advance lets real time pass.
func (w *World) Advance(seconds float64) {
	if !w.Moving() {
		return
	}
	clock := &w.Clock
	seconds *= clock.Speed
	if clock.Reverse {
		seconds = -seconds
	}
	clock.Time += seconds
	for _, in := range w.Instances {
		in.springs.advance(seconds)
	}
	switch loop := w.loopRange(); {
	case !loop.Empty():
		clock.Time = loop.wrap(clock.Time)
	case clock.Time <= 0 && clock.Reverse:
		clock.Time, clock.Playing = 0, false
	case w.onlyClips() && clock.Time >= w.End():
		clock.Time, clock.Playing = w.End(), false
	}
	w.updatePoses()
	w.updatePlacements()
}

// onlyClips reports whether no instance is left to its states, so that time has an end.
func (w *World) onlyClips() bool {
	playsClip := func(in *Instance) bool { return in.Playback.Clip != scene.None }
	if len(w.Instances) > 0 && !slices.ContainsFunc(w.Instances, playsClip) {
		return false
	}
	// A prop has no say, and nor has a version that lacks the other's clip.
	return w.Comparison != nil || !slices.ContainsFunc(w.Instances, func(in *Instance) bool {
		return !playsClip(in) && (len(in.Playback.Run.States()) > 0 || in.Model.Game != nil || in.HasFlexes())
	})
}

// loopRange returns the stretch of time that the clock repeats, if any. With clips alone, that is the longest of them.
func (w *World) loopRange() Range {
	loops := slices.ContainsFunc(w.Instances, func(in *Instance) bool { return in.Playback.Loop })
	if w.Clock.Range.Empty() && loops && w.onlyClips() {
		return Range{0, w.End()}
	}
	return w.Clock.Range
}

// End returns the time that scrubbing reaches.
func (w *World) End() (end float64) {
	onlyClips := w.onlyClips()
	for _, in := range w.Instances {
		if p := &in.Playback; p.Clip != scene.None {
			end = max(end, p.ClipStart+p.end())
		} else if !onlyClips {
			end = max(end, p.end())
		}
	}
	if !onlyClips {
		end = max(end, w.Clock.Range.To)
	}
	return end
}

// FrameRate returns the frames a second of the active instance's clip or, for the states of a package, the game's tics.
func (w *World) FrameRate() float64 {
	if in := w.Active(); in != nil {
		return in.Playback.frameRate()
	}
	return anim.TicsPerSecond
}

// Frame returns the number of the frame that the time falls in.
func (w *World) Frame() int { return int(w.Clock.Time*w.FrameRate() + 1e-3) }

// checkTime takes one before 0 as 0.
func checkTime(seconds float64) error {
	return checkRange("a time, in seconds,", max(0, seconds), 0, maxSeconds)
}

// SetPlaying plays, either way, or pauses. At the end of its way, it plays from the other end.
type SetPlaying struct{ On, Reverse bool }

func (c SetPlaying) apply(w *World) error {
	return w.changeActive(func(*Instance) error {
		clock := &w.Clock
		clock.Playing, clock.Reverse = c.On, c.Reverse
		switch {
		case !c.On:
		case c.Reverse && clock.Time <= 0:
			clock.Time = w.End()
		case !c.Reverse && w.onlyClips() && clock.Time >= w.End():
			clock.Time = 0
		}
		return nil
	})
}

// SetRange picks the stretch of time that plays over and over. An empty one is none.
type SetRange struct{ Range Range }

func (c SetRange) apply(w *World) error {
	if err := cmp.Or(checkTime(c.Range.From), checkTime(c.Range.To)); err != nil {
		return err
	}
	return w.changeActive(func(*Instance) error {
		w.Clock.Range = Range{max(0, c.Range.From), max(0, c.Range.To)}
		if w.onlyClips() {
			w.Clock.Range.To = min(w.Clock.Range.To, w.End())
		}
		return nil
	})
}

// Seek goes to a time, and pauses there.
type Seek struct{ Seconds float64 }

func (c Seek) apply(w *World) error {
	if err := checkTime(c.Seconds); err != nil {
		return err
	}
	return w.changeActive(func(*Instance) error {
		w.Clock.Time, w.Clock.Playing = max(0, c.Seconds), false
		for _, in := range w.Instances {
			in.springs.live = false
		}
		return nil
	})
}

// Step goes forward or back by whole frames, and pauses there. A clip wraps around.
type Step struct{ Frames int }

func (c Step) apply(w *World) error {
	return w.changeActive(func(*Instance) error {
		rate := w.FrameRate()
		frame := math.Floor(w.Clock.Time*rate+1e-3) + float64(c.Frames)
		if w.onlyClips() {
			frame = Range{0, math.Floor(w.End()*rate+1e-3) + 1}.wrap(frame)
		}
		if err := checkTime(frame / rate); err != nil {
			return err
		}
		w.Clock.Time, w.Clock.Playing = max(0, frame/rate), false
		return nil
	})
}

// SetSpeed sets how many seconds play in one.
type SetSpeed struct{ Factor float64 }

func (c SetSpeed) apply(w *World) error {
	if err := checkRange("the play rate", c.Factor, 0, maxSpeed); err != nil {
		return err
	}
	w.Clock.Speed = c.Factor
	return nil
}
