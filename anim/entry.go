package anim

import "plinth/scene"

// An entry is a sequence that plays, waits or fades away.
type entry struct {
	scene.Sequence
	state, index int // which sequence of which state; scene.None if a script started it
	clip, node   int

	time, runtime, duration float64 // in seconds of the clip
	began                   float64 // in the run's time
	held                    bool
	// yields is set once it has led to its state's next one, whose sequences then need no priority over it.
	yields bool
	reason string // why it waits, or why it started
	clock  clock
	// serial tells an entry from one that a script has put in its place.
	serial int
}

func (e *entry) reached(time float64) bool { return time >= e.duration-slack }

// timeAfter returns the entry's time, some seconds after the latest tic.
func (e *entry) timeAfter(seconds float64) float64 {
	if e.Looping {
		return wrap(e.time+seconds*e.Speed, e.duration)
	}
	return min(e.time+seconds*e.Speed, e.duration)
}

// clipTime follows rule 19: a duration longer than the clip repeats it.
func (e *entry) clipTime(sinceTic, clipLength float64) float64 {
	time := e.timeAfter(sinceTic)
	if !e.Looping {
		time = max(0, min(time, e.duration-endMargin))
	}
	return wrap(time, clipLength)
}

// weight returns how far the entry has faded in, from 0 to 1.
func (e *entry) weight(now float64) float64 {
	if now-e.began >= e.Blend-slack {
		return 1
	}
	return (now - e.began) / e.Blend
}
