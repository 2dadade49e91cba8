package animator

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"plinth/anim/script"
	"plinth/scene"
)

// finalStateName matches the states that an object is not meant to leave, by the names that games give them.
var finalStateName = regexp.MustCompile(`(?i)die|dea[dt]|corpse|gib|bexp|(^|_)x?d(th)?\d*$`)

// CheckStates reports the sequences and scripts that the animator's rules keep from ever running.
func CheckStates(model *scene.Model, states []scene.State) []scene.Diagnostic {
	c := stateChecker{model: model, states: states}
	for i := range states {
		state := &states[i]
		c.checkDeath(state)
		if space := scene.NewBlendSpace(model, state); space != nil {
			c.checkSpace(state, space)
			continue
		}
		for k := range state.Sequences {
			c.checkReachable(state, k)
			c.checkLoop(state, &state.Sequences[k])
		}
	}
	return c.found
}

type stateChecker struct {
	model  *scene.Model
	states []scene.State
	found  []scene.Diagnostic
}

func (c *stateChecker) add(severity scene.Severity, code string, s *scene.Sequence, remedy, format string, args ...any) {
	where := s.Origin.String()
	if where == "" {
		where = c.model.Name
	}
	c.found = append(c.found, scene.Diagnostic{Severity: severity, Code: code, Where: where, Message: fmt.Sprintf(format, args...), Remedy: remedy})
}

// canBeBlocked reports whether any sequence can make this one wait (rule 7).
func (c *stateChecker) canBeBlocked(s *scene.Sequence) bool {
	return slices.ContainsFunc(c.states, func(state scene.State) bool {
		return slices.ContainsFunc(state.Sequences, func(other scene.Sequence) bool {
			return other.Node == s.Node && (other.Priority > s.Priority || other.Priority == s.Priority && other.MustFinish)
		})
	})
}

// checkReachable asks whether a trigger ever gets as far as a sequence (rules 4 to 8).
func (c *stateChecker) checkReachable(state *scene.State, index int) {
	const code, remedy = "sequence-unreachable", "Give the earlier sequence a prob below 1, or put this one first."
	s := &state.Sequences[index]
	if s.Chance <= 0 {
		c.add(scene.Warning, code, s, "Give it a prob above 0, or remove it.", "%s can never start in %s, since its prob is %g", s.Clip, state.Name, s.Chance)
		return
	}
	var certain *scene.Sequence
	for i := range state.Sequences[:index] {
		earlier := &state.Sequences[i]
		_, numbered := scene.IndexRef(earlier.Clip)
		switch known := c.model.FindClip(earlier.Clip) != scene.None; {
		case earlier.Chance < 1 || state.Name == scene.MovementState && earlier.MinSpeed != s.MinSpeed:
		case !known && !numbered:
			c.add(scene.Warning, code, s, "Correct the earlier sequence's name.", "%s can never start in %s, since the unknown clip %q before it ends the trigger", s.Clip, state.Name, earlier.Clip)
			return
		case !known:
		case earlier.AlwaysTrigger && !c.canBeBlocked(earlier):
			c.add(scene.Warning, code, s, remedy, "%s can never start in %s, since %s before it has prob 1 and alwaysTrigger", s.Clip, state.Name, earlier.Clip)
			return
		case earlier.AlwaysTrigger && s.Priority <= earlier.Priority:
			c.add(scene.Warning, code, s, remedy, "%s can never start on a trigger of %s, but at most after waiting, since %s before it has prob 1 and alwaysTrigger",
				s.Clip, state.Name, earlier.Clip)
			return
		case !earlier.AlwaysTrigger && !earlier.Looping:
			certain = earlier
		}
	}
	if certain != nil {
		c.add(scene.Note, "sequence-shadowed", s, remedy, "%s gets its turn only if %s is triggered again while %s, which has prob 1, is the current clip", s.Clip, state.Name, certain.Clip)
	}
}

// checkLoop reports what follows from a loop's never finishing.
func (c *stateChecker) checkLoop(state *scene.State, s *scene.Sequence) {
	clip := c.model.FindClip(s.Clip)
	if !s.Looping || clip == scene.None {
		return
	}
	period := s.Duration
	if period < 0 {
		period = c.model.Clips[clip].Duration
	}
	if s.Timeline != nil && len(s.Timeline.Scripts) > 0 && s.Timeline.Name == "" { // a named one may be meant for longer clips too
		if last := s.Timeline.Scripts[len(s.Timeline.Scripts)-1].At; last > period+TicSeconds {
			c.add(scene.Warning, "script-unreachable", s, "Move the script to within the loop.", "the script at %g s never runs, since %s loops after %.3g s", last, s.Clip, period)
		}
	}
	var waiting []string
	for _, other := range c.states {
		lower := func(o scene.Sequence) bool {
			return o.Node == s.Node && !o.Additive && !s.Additive && o.Priority < s.Priority
		}
		needsNoPriority := other.Final || slices.Contains(state.InterruptedBy, other.Name) || slices.Contains(state.EndedBy, other.Name)
		if !needsNoPriority && slices.ContainsFunc(other.Sequences, lower) {
			waiting = append(waiting, other.Name)
		}
	}
	if len(waiting) > 0 && !state.Final && len(state.EndedBy) == 0 && !finalStateName.MatchString(state.Name) {
		c.add(scene.Warning, "sequence-blocked", s, "Give loops that follow one another the same priority.",
			"%s loops at priority %d in %s, and a loop never finishes, so while it plays the lower sequences of %s can never start", s.Clip, s.Priority, state.Name, strings.Join(waiting, ", "))
	}
}

// CheckScripts runs every timeline and callback, and reports those that fail.
func CheckScripts(model *scene.Model) []scene.Diagnostic {
	timelines := slices.Clone(model.Timelines)
	for _, state := range model.States {
		timelines = append(timelines, state.Timeline)
		for _, s := range state.Sequences {
			timelines = append(timelines, s.Timeline)
		}
	}
	h := New(model, model.States, 1, nil, func(Decision) {}).Scripts
	atStart := slices.Clone(h.problems)
	// Only the second round counts, since one script may use what another sets.
	for range 2 {
		h.problems = slices.Clone(atStart)
		done := map[*scene.Timeline]bool{nil: true}
		for _, timeline := range timelines {
			for i := 0; !done[timeline] && i < len(timeline.Scripts); i++ {
				h.run(timeline.Scripts[i].Program)
			}
			done[timeline] = true
		}
		for _, state := range model.States {
			h.notifyStateChange(state.Name)
		}
		h.call("onDamage", script.Number(1), h.record.Get("__thing__"))
	}
	return h.problems
}
