package world

import (
	"slices"

	"plinth/anim"
	"plinth/scene"
)

// A Performance is what an instance has been told to play. It holds nothing of the model.
type Performance struct {
	Inputs  []TimedInput
	Seed    uint64
	Untimed bool
	Clip    string // empty for the states
	Time    float64
}

// Performance returns what has been played. It is worth keeping if anything was triggered beyond the first state.
func (p *Playback) Performance() (performance Performance, worthKeeping bool) {
	performance = Performance{Inputs: p.inputs(), Seed: p.Run.Seed(), Untimed: p.untimed(), Time: p.Run.Time()}
	if p.Clip != scene.None {
		performance.Clip = p.model.ClipName(p.Clip)
	}
	if len(performance.Inputs) == 0 {
		return performance, false
	}
	first := Playback{Run: anim.NewRun(p.model, DefaultSeed)}
	first.Run.SetStates(p.Run.States())
	first.enterFirstState(0)
	sameInput := func(a, b TimedInput) bool { return a.Input == b.Input }
	return performance, !slices.EqualFunc(performance.Inputs, first.inputs(), sameInput)
}

// untimed reports whether the game's timing has been switched off.
func (p *Playback) untimed() bool {
	return p.model.Game != nil && p.model.Game.Timing != nil && p.Run.Timing() == nil
}

// Resume takes up a performance where it was left, as far as the active instance still has its states.
type Resume struct{ Performance Performance }

func (c Resume) apply(w *World) error {
	from := c.Performance
	if err := checkTime(from.Time); err != nil {
		return err
	}
	return w.changeActive(func(in *Instance) error {
		p := &in.Playback
		p.Run.Reset()
		p.Run.SetSeed(from.Seed)
		p.Run.SetTimed(!from.Untimed)
		for _, timed := range from.Inputs {
			_ = p.log(p.Run, timed) // its state may be gone
		}
		p.Run.Seek(from.Time)
		p.Clip, p.Furthest, p.SelectedInput = scene.None, from.Time, scene.None
		w.Clock.Time = from.Time
		if clip := in.Model.FindClip(from.Clip); from.Clip != "" && clip != scene.None {
			p.Clip, w.Clock.Time = clip, 0
		}
		return nil
	})
}
