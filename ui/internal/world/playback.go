package world

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"plinth/anim"
	"plinth/scene"
)

// DefaultSeed is the seed of the state animator until another is set.
const DefaultSeed = 1

// keptDecisions is how many of the animator's decisions the window can scroll back through.
const keptDecisions = 2000

// A Playback is what animates an instance: one clip, or its states.
type Playback struct {
	// Clip is the clip that plays on its own. With scene.None, Run poses the model.
	Clip int
	Loop bool // of the clip
	// ClipStart is the time at which the clip begins. It is 0 unless other instances are going through their states.
	ClipStart float64
	Run       *anim.Run
	// Furthest is the latest time that the run has had.
	Furthest float64
	// SelectedInput is an index into the run's log, or scene.None.
	SelectedInput int

	model     *scene.Model
	lookahead *anim.Run
}

// autoplay triggers the first state or, with none, loops the first clip.
func (p *Playback) autoplay(now float64) {
	p.Run.KeepDecisions, p.Loop = keptDecisions, true
	if len(p.Run.States()) > 0 {
		p.enterFirstState(now)
	} else if len(p.model.Clips) > 0 {
		p.Clip = 0
	}
}

// enterFirstState also forgets the triggers.
func (p *Playback) enterFirstState(seconds float64) {
	p.Run.Reset()
	p.Clip, p.Furthest, p.SelectedInput = scene.None, 0, scene.None
	// A blend space is entered with no trigger.
	if first := p.Run.FirstState(); first != "" && (first != scene.MovementState || p.Run.BlendSpace() == nil) {
		_ = p.Run.Trigger(first, seconds) // it exists
	}
}

// restart plays an instance's first state from time 0.
func (w *World) restart(in *Instance) {
	in.Playback.enterFirstState(0)
	w.Clock = Clock{Playing: true, Speed: w.Clock.Speed}
	w.Instances.startClipsAtZero()
}

// beginStates plays an instance that has just got its first states. It does not rewind other models.
func beginStates(w *World, in *Instance) {
	if len(w.Instances) == 1 || w.Comparison != nil {
		w.restart(in)
		return
	}
	in.Playback.enterFirstState(w.Clock.Time)
	w.Clock.Playing = true
}

// settleClips comes after a change to the instances, which may have left the clock to the clips alone.
func (w *World) settleClips() {
	if w.onlyClips() && slices.ContainsFunc(w.Instances, func(in *Instance) bool { return in.Playback.ClipStart > 0 }) {
		w.Instances.startClipsAtZero()
		w.Clock.Time = 0
	}
}

// clipTime returns how far the clip is at a time of the clock.
func (p *Playback) clipTime(seconds float64) float64 {
	seconds -= p.ClipStart
	if seconds < 0 && p.Loop && p.end() > 0 {
		return Range{0, p.end()}.wrap(seconds)
	}
	return seconds
}

// remap takes over the log and the clip of an earlier version of the model.
func (p *Playback) remap(before *Playback) {
	p.Run.KeepDecisions = before.Run.KeepDecisions
	p.Run.Adopt(before.Run)
	if before.Clip != scene.None {
		p.Clip = p.model.FindClip(before.model.ClipName(before.Clip))
	}
}

// poseAt poses the model at a time, without its springs.
func (p *Playback) poseAt(poser *anim.Poser, seconds float64) *scene.Pose {
	if p.Clip != scene.None {
		poser.PlayClip(p.Clip, max(0, p.clipTime(seconds)), p.Loop)
	} else {
		p.Run.Seek(seconds)
		poser.PlayRun(p.Run)
	}
	return poser.Pose()
}

// end returns the length of the clip, or the latest time that the run has had or has an input for.
func (p *Playback) end() float64 {
	if p.Clip != scene.None {
		return p.model.Clips[p.Clip].Duration
	}
	end := p.Furthest
	for time := range p.Run.Inputs() {
		end = max(end, time)
	}
	return end
}

// InTics reports whether time is counted in the game's tics, rather than in a clip's frames.
func (p *Playback) InTics() bool { return p.Clip == scene.None && p.model.Game != nil }

// leadingClip returns the one that plays on its own or on the whole model, or else the first, or scene.None.
func (p *Playback) leadingClip() int {
	if p.Clip != scene.None {
		return p.Clip
	}
	return min(max(0, p.Run.RootClip()), len(p.model.Clips)-1)
}

func (p *Playback) frameRate() float64 {
	if clip := p.leadingClip(); clip != scene.None && !p.InTics() && p.model.Clips[clip].FrameRate > 0 {
		return p.model.Clips[clip].FrameRate
	}
	return anim.TicsPerSecond
}

// ClipTime returns how far the clip that the states play on the whole model has got. Of a blend space, that is the
// heaviest one.
func (p *Playback) ClipTime() (seconds float64, playing bool) {
	clip := p.Run.RootClip()
	if clip == scene.None {
		return 0, false
	}
	lane, length := p.Run.Lanes()[0], p.model.Clips[clip].Duration
	seconds = lane.Playing.Time
	if lane.Playing.Blended && lane.Playing.Duration > 0 {
		heaviest := slices.MaxFunc(lane.Weights[:], func(a, b anim.ClipWeight) int { return cmp.Compare(a.Weight, b.Weight) })
		states := p.Run.States()
		movement := slices.IndexFunc(states, func(s scene.State) bool { return s.Name == scene.MovementState })
		seconds = (seconds/lane.Playing.Duration + states[movement].Sequences[heaviest.Sequence].Phase) * length
	}
	if seconds > length {
		seconds = Range{0, max(length, 1e-9)}.wrap(seconds)
	}
	return seconds, true
}

// ScenarioEnd returns a time by which what was triggered last has played through once.
func (p *Playback) ScenarioEnd() float64 {
	last, tail := 0.0, 0.5
	for time := range p.Run.Inputs() {
		last = time
	}
	for _, span := range p.Run.Follow(nil, last).Spans() {
		if !span.Waiting && math.IsInf(span.End, 1) {
			tail = max(tail, span.Start+min(span.Duration/span.Speed, scene.MaxClipSeconds)-last+0.5)
		}
	}
	return math.Ceil(10*(last+tail)) / 10
}

// RunUntil returns a run that has gone at least as far as a time, with all that was triggered.
func (p *Playback) RunUntil(seconds float64) *anim.Run {
	if seconds <= p.Run.Time() {
		return p.Run
	}
	p.lookahead = p.Run.Follow(p.lookahead, seconds)
	return p.lookahead
}

// trigger also takes the purpose of one of the game's states, such as "see".
func (p *Playback) trigger(run *anim.Run, state string, seconds float64) error {
	if timing := run.Timing(); timing != nil && !slices.ContainsFunc(run.States(), func(known scene.State) bool { return known.Name == state }) {
		for _, entry := range timing.Entries {
			if strings.EqualFold(entry.Purpose, state) {
				state = entry.State
			}
		}
	}
	if run.Trigger(state, seconds) == nil {
		return nil
	}
	var names []string
	for _, known := range run.States() {
		names = append(names, known.Name)
	}
	return unknownName(p.model, "state", state, names)
}

// resumeRun brings the run of an instance that plays a clip to where its states would go on. Alone, it goes on from
// where it was left, and takes the clock there. Among others it joins their time.
func (w *World) resumeRun(p *Playback) {
	if p.Clip != scene.None && len(w.Instances) > 1 {
		p.Run.Seek(w.Clock.Time)
	}
}

// PlayClip plays one clip, by name or "@N", from its beginning. With no name, it leaves the model to its states.
type PlayClip struct{ Clip string }

func (c PlayClip) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		p, clock := &in.Playback, &w.Clock
		if c.Clip == "" {
			w.resumeRun(p)
			p.Clip = scene.None
			clock.Time, clock.Range = p.Run.Time(), Range{}
			return nil
		}
		clip := in.Model.FindClip(c.Clip)
		if clip == scene.None {
			var names []string
			for i := range in.Model.Clips {
				names = append(names, in.Model.ClipName(i))
			}
			return unknownName(in.Model, "clip", c.Clip, names)
		}
		p.Clip = clip
		if w.onlyClips() {
			w.Instances.startClipsAtZero()
			clock.Time, clock.Range = 0, Range{}
		}
		p.ClipStart, clock.Playing = clock.Time, true // going back would replay the others' triggers
		return nil
	})
}

// SetLoop says whether a clip that plays on its own repeats.
type SetLoop struct{ On bool }

func (c SetLoop) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		in.Playback.Loop = c.On
		return nil
	})
}

// Trigger enters a state now, and plays on. Triggers that lie ahead, after scrubbing back, stay.
type Trigger struct{ State string }

func (c Trigger) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		p, clock := &in.Playback, &w.Clock
		w.resumeRun(p)
		now := p.Run.TicTime()
		if err := p.trigger(p.Run, c.State, now); err != nil {
			return err
		}
		if p.Clip != scene.None {
			clock.Range = Range{}
		}
		p.Clip, p.SelectedInput = scene.None, scene.None
		clock.Time, clock.Playing, clock.Reverse = now, true, false
		removeSteps[*logStep](in)
		return nil
	})
}

// A TimedInput is an input of the state animator, and when it comes.
type TimedInput struct {
	Input   anim.Input
	Seconds float64
}

var errNoInput = errors.New("the input is empty")

// Schedule replaces all triggers, and goes to time 0.
type Schedule struct{ Inputs []TimedInput }

func (c Schedule) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		p := &in.Playback
		run := p.Run.Follow(nil, 0) // so that a wrong input leaves the log as it is
		run.Reset()
		for _, timed := range c.Inputs {
			if err := p.log(run, timed); err != nil {
				return err
			}
		}
		p.Run.Adopt(run)
		p.Clip, p.Furthest, p.SelectedInput = scene.None, 0, scene.None
		w.Clock.Time = 0
		return nil
	})
}

func (p *Playback) log(run *anim.Run, timed TimedInput) error {
	if err := checkTime(timed.Seconds); err != nil {
		return err
	}
	switch input := timed.Input.(type) {
	case nil:
		return errNoInput
	case anim.EnterState:
		return p.trigger(run, input.State, timed.Seconds)
	case anim.SetVelocity:
		if err := checkRange("a speed", math.Hypot(input.Right, input.Forward), 0, math.MaxFloat32); err != nil {
			return err
		}
		run.Log(input, timed.Seconds)
		return nil
	default:
		run.Log(input, timed.Seconds)
		return nil
	}
}

// SendInput gives the state animator an input now, such as damage or a switch of a pass.
type SendInput struct{ Input anim.Input }

func (c SendInput) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		p, clock := &in.Playback, &w.Clock
		w.resumeRun(p)
		if err := p.log(p.Run, TimedInput{c.Input, p.Run.TicTime()}); err != nil {
			return err
		}
		p.SelectedInput = scene.None
		removeSteps[*logStep](in)
		switch c.Input.(type) {
		case anim.Damage:
			clock.Playing = true
		case anim.SetPace, anim.SetVelocity, anim.ResetObject:
			p.Clip = scene.None
			clock.Time, clock.Playing, clock.Reverse = p.Run.Time(), true, false
		}
		return nil
	})
}

// ResetStates forgets all triggers, and enters the first state again. Edits stay.
type ResetStates struct{}

func (ResetStates) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		w.rewriteLog(in, "resetting the states", func() { w.restart(in) })
		return nil
	})
}

// SetSeed replays the triggers with other random draws.
type SetSeed struct{ Seed uint64 }

func (c SetSeed) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		in.Playback.Run.SetSeed(c.Seed)
		return nil
	})
}

// SetTimed says whether states run on by the game's timing.
type SetTimed struct{ On bool }

func (c SetTimed) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		in.Playback.Run.SetTimed(c.On)
		return nil
	})
}
