package animator

import (
	"fmt"
	"slices"
	"strings"

	"plinth/scene"
)

// The rules are the states, and what follows from them whatever the time: names, and who may interrupt whom.
type rules struct {
	model  *scene.Model
	states []scene.State
}

func (r *rules) findState(name string) int {
	return slices.IndexFunc(r.states, func(s scene.State) bool { return s.Name == name })
}

// StateName returns the name of a track's state, which is empty if a script started it.
func (r *rules) StateName(t *Track) string {
	if t.state == scene.None {
		return ""
	}
	return r.states[t.state].Name
}

// ClipName returns the name of a track's clip or, if the model has no such clip, the name that was asked for.
func (r *rules) ClipName(t *Track) string {
	if t.ClipIndex == scene.None {
		return t.Clip
	}
	return r.model.ClipName(t.ClipIndex)
}

// firstFade returns how long a state takes to fade in.
func (r *rules) firstFade(state int) float64 {
	if state < 0 || len(r.states[state].Sequences) == 0 {
		return 0
	}
	return r.states[state].Sequences[0].Blend
}

// endedBy reports whether a trigger ends a track's state.
func (r *rules) endedBy(t *Track, trigger string) bool {
	return t.state != scene.None && slices.Contains(r.states[t.state].EndedBy, trigger)
}

// interrupters returns the only states that may interrupt a track, or nil if the priorities decide.
func (r *rules) interrupters(playing, incoming *Track) []string {
	ownLoop := playing.Looping && playing.state == incoming.state // its other sequences get their turns
	if playing.state == scene.None || incoming.state == scene.None || playing.held || playing.yields || ownLoop {
		return nil
	}
	return r.states[playing.state].InterruptedBy
}

// ruleOnInterruption applies a playing track's interruptedBy. The reason is empty if it has none.
func (r *rules) ruleOnInterruption(playing, incoming *Track) (interrupts bool, reason string) {
	switch allowed := r.interrupters(playing, incoming); {
	case len(allowed) == 0:
		return false, ""
	case slices.Contains(allowed, r.StateName(incoming)):
		return true, fmt.Sprintf("%s may interrupt %s", r.StateName(incoming), r.StateName(playing))
	default:
		return false, fmt.Sprintf("only %s may interrupt %s", strings.Join(allowed, " or "), r.StateName(playing))
	}
}

// canInterrupt follows rule 7.
func (r *rules) canInterrupt(incoming, playing *Track) (interrupts bool, reason string) {
	if interrupts, reason := r.ruleOnInterruption(playing, incoming); reason != "" {
		return interrupts, reason
	}
	other := r.ClipName(playing)
	switch {
	case incoming.Priority < playing.Priority:
		return false, fmt.Sprintf("priority %d is below %s's %d", incoming.Priority, other, playing.Priority)
	case incoming.Priority > playing.Priority:
		return true, fmt.Sprintf("priority %d is above %s's %d", incoming.Priority, other, playing.Priority)
	case playing.MustFinish && !playing.reachesEnd(playing.time) && !playing.reachesEnd(playing.elapsed):
		return false, fmt.Sprintf("%s has the same priority, %d, and must finish", other, playing.Priority)
	case sameClip(incoming, playing):
		return true, "alwaysTrigger restarts it"
	default:
		return true, fmt.Sprintf("priority %d equals %s's, so the newer one wins", incoming.Priority, other)
	}
}

// whyItYields returns the reason that a sequence needs no priority over another.
func (r *rules) whyItYields(playing, incoming *Track) string {
	name := r.StateName(incoming)
	switch {
	case r.states[incoming.state].Final:
		return name + " is final, so it needs no priority"
	case playing.held:
		return r.ClipName(playing) + " has finished"
	case r.endedBy(playing, name):
		return name + " ends " + r.StateName(playing)
	default:
		return "the object was reset"
	}
}
