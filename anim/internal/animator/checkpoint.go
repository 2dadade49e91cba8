package animator

import (
	"slices"

	"plinth/anim/script"
	"plinth/scene"
)

// A Checkpoint is all that an animator was at one tic. An animator's parts point into it, so only that one can return.
type Checkpoint struct {
	animator Animator

	stateTimeline playhead
	timelines     []playhead
	machine       script.Machine
	values        *script.Snapshot
	tweens        []tween
	passes        [][2]script.Value // whether each is enabled, and its material
	problems      []scene.Diagnostic
}

// Tic returns when it was made.
func (c *Checkpoint) Tic() int { return c.animator.tic }

// Size returns how many of the scripts' values it covers, which is most of its cost.
func (c *Checkpoint) Size() int { return c.values.Size() }

// detached returns a copy that shares no list of tracks.
func (a *Animator) detached() Animator {
	copied := *a
	copied.Sequencer.trackSet = a.Sequencer.clone()
	return copied
}

// Checkpoint saves the animator.
func (a *Animator) Checkpoint() *Checkpoint {
	h := a.Scripts
	c := &Checkpoint{animator: a.detached(), stateTimeline: h.stateTimeline, machine: h.machine, values: h.snapshot(), problems: slices.Clip(h.problems)}
	for _, p := range h.timelines {
		c.timelines = append(c.timelines, *p)
	}
	for _, v := range h.tweens {
		c.tweens = append(c.tweens, *v)
	}
	for _, pass := range h.passes {
		c.passes = append(c.passes, [2]script.Value{pass.enabled.Value, pass.material.Value})
	}
	return c
}

// snapshot takes a new one only if a script has run since the last.
func (h *ScriptHost) snapshot() *script.Snapshot {
	if h.latestSnapshot == nil {
		h.latestSnapshot = script.TakeSnapshot(h.firstSnapshot, h.record, h.asset)
	}
	if h.firstSnapshot == nil {
		h.firstSnapshot = h.latestSnapshot
	}
	return h.latestSnapshot
}

// Restore goes back, or on, to one of its own checkpoints.
func (a *Animator) Restore(c *Checkpoint) {
	*a = c.animator.detached()
	h := a.Scripts
	h.stateTimeline, h.timelines = c.stateTimeline, nil
	for _, p := range c.timelines {
		h.timelines = append(h.timelines, &p)
	}
	h.machine = c.machine
	h.problems = c.problems
	if h.latestSnapshot != c.values {
		c.values.Restore()
		h.latestSnapshot = c.values
	}
	for i, v := range h.tweens {
		*v = c.tweens[i]
	}
	for i, pass := range h.passes {
		pass.enabled.Value = c.passes[i][0]
		pass.material.Value = c.passes[i][1]
	}
}
