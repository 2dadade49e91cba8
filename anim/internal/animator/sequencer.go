package animator

import (
	"fmt"
	"slices"

	"plinth/scene"
)

// A Sequencer decides which of the sequences that it is offered play, wait or give way, and moves them on. It enters no
// state and runs no script.
type Sequencer struct {
	rules
	trackSet
	Blender Blender

	clock     *clock
	decisions *reporter
}

// offer starts a sequence that has been taken, makes it wait or passes it over (rules 6 to 8).
func (s *Sequencer) offer(t Track) (started bool) {
	if reason := s.barredByRoot(&t); reason != "" {
		s.reportTrack(Skip, &t, "%s", reason)
		return false
	}
	reason := "nothing was playing"
	if i := FindLayer(s.active, t.Layer()); i >= 0 && s.active[i].yields {
		reason = s.whyItYields(&s.active[i], &t)
	} else if i >= 0 {
		playing := &s.active[i]
		if playing.mixes() && t.Blended {
			s.reportTrack(Skip, &t, "the blend space is playing already")
			return false
		}
		if sameClip(playing, &t) && !t.AlwaysTrigger {
			s.reportTrack(Skip, &t, "it is the current clip already, and alwaysTrigger is off")
			return false
		}
		var interrupts bool
		interrupts, reason = s.canInterrupt(&t, playing)
		if !interrupts {
			t.Reason = reason
			s.pending = append(deleteLayer(s.pending, t.Layer()), t)
			s.reportTrack(Queue, &t, "%s", reason)
			return false
		}
	}
	s.pending = deleteLayer(s.pending, t.Layer())
	return s.start(t, reason)
}

// start follows rule 9. As in the engine, a sequence that cannot start has already cleared its layer.
func (s *Sequencer) start(t Track, reason string) bool {
	t.rootNode = scene.None
	if t.Node != "" {
		t.rootNode = s.model.FindNode(t.Node)
	}
	if t.ClipIndex == scene.None || t.Node != "" && t.rootNode == scene.None {
		s.active = deleteLayer(s.active, t.Layer())
		s.fading = deleteLayer(s.fading, t.Layer())
		if t.ClipIndex == scene.None {
			s.reportTrack(Skip, &t, "the model has only %d clips", len(s.model.Clips))
		} else {
			s.reportTrack(Skip, &t, "the model has no node %q", t.Node)
		}
		return false
	}
	t.Length = t.Duration
	if t.Length < 0 {
		t.Length = s.model.Clips[t.ClipIndex].Duration
		t.loopStart = s.model.Clips[t.ClipIndex].LoopStart
	}
	if t.Blended {
		t.loopStart = 0
		s.Blender.refreshMix(&t, s.clock.Now())
	}
	if !s.hasPoseToFadeFrom(&t) {
		t.Blend = 0
	}
	s.fadeOutTrack(t.Layer())
	s.lastID++
	t.ID = s.lastID
	t.playhead = playhead{timeline: t.Timeline}
	t.startTime = s.clock.Now()
	t.Reason = reason
	if t.Blended {
		s.reportMix(Start, &t, reason+"; ")
	} else {
		s.reportTrack(Start, &t, "%s", reason)
	}
	if t.Layer() == (Layer{}) {
		s.stopLowerLayers(&t)
	}
	s.active = append(s.active, t)
	s.dropHiddenFades(s.clock.Now())
	return true
}

// stopLowerLayers lets a death take over the whole body from an attack on the upper half. An additive layer plays on over
// anything but the states that it names.
func (s *Sequencer) stopLowerLayers(base *Track) {
	for i := len(s.active) - 1; i >= 0; i-- {
		t := &s.active[i]
		stops, reason := s.ruleOnInterruption(t, base)
		if reason == "" && !t.Additive && t.Priority < base.Priority {
			stops = true
			reason = fmt.Sprintf("%s takes the whole model, with priority %d above its %d", s.ClipName(base), base.Priority, t.Priority)
		}
		if stops {
			s.reportTrack(Finish, t, "%s", reason)
			s.pending = deleteLayer(s.pending, t.Layer())
			s.fadeOutLayer(*t, s.clock.Now(), base.Blend)
		}
	}
}

// barredByRoot returns why the whole model's sequence keeps one on a node from starting, or nothing.
func (s *Sequencer) barredByRoot(t *Track) string {
	root := FindLayer(s.active, Layer{})
	if root < 0 || t.Node == "" || t.Additive || s.active[root].state == t.state {
		return ""
	}
	if interrupts, reason := s.ruleOnInterruption(&s.active[root], t); !interrupts {
		return reason
	}
	return ""
}

// clearLayers forgets what waits, fades out all but the whole model's sequence, and lets any sequence replace that one.
func (s *Sequencer) clearLayers(fade float64, reason string) {
	s.pending = s.pending[:0]
	for i := len(s.active) - 1; i >= 0; i-- {
		if t := &s.active[i]; t.Layer() == (Layer{}) {
			t.yields = true
		} else {
			s.reportTrack(Finish, t, "%s", reason)
			s.fadeOutLayer(*t, s.clock.Now(), fade)
		}
	}
}

// advanceTrack follows rules 11 and 12.
func (s *Sequencer) advanceTrack(t *Track) (looped bool) {
	t.time += TicSeconds * t.Speed
	t.elapsed += TicSeconds * t.Speed
	if !t.Looping || !t.reachesEnd(t.time) {
		return false
	}
	t.time = t.loopStart + max(0, t.time-t.Length)
	if t.Speed > 1 {
		t.time = t.wrap(t.time) // it may have looped more than once
	}
	t.playhead.rewind(t.time)
	s.reportTrack(Loop, t, "it reached its end, at %.3g s", t.Length)
	return true
}

func (s *Sequencer) reportTrack(event string, t *Track, format string, args ...any) {
	s.decisions.report(Decision{
		Event: event, State: s.StateName(t), Clip: s.ClipName(t), Node: t.Node, Priority: t.Priority, Reason: fmt.Sprintf(format, args...),
	})
}

func sameClip(x, y *Track) bool { return x.ClipIndex == y.ClipIndex && !x.Blended && !y.Blended }

// leavesLayer reports whether a track that finishes gives its nodes back, rather than hold its last pose.
func (s *Sequencer) leavesLayer(t *Track) bool {
	return t.Additive || t.Node != "" && slices.ContainsFunc(s.active, func(other Track) bool { return other.ID != t.ID && !other.Additive })
}

// releaseEnded returns the IDs of the tracks that a trigger ends. They stay for now, so that its sequences can fade in
// over them, and need no priority for that.
func (s *Sequencer) releaseEnded(trigger string) (ids []int) {
	s.pending = slices.DeleteFunc(s.pending, func(t Track) bool { return s.endedBy(&t, trigger) })
	for i := range s.active {
		if t := &s.active[i]; !t.held && s.endedBy(t, trigger) {
			t.yields = true
			ids = append(ids, t.ID)
		}
	}
	return ids
}

// holdYielding stops the whole model's sequence where it is, if a final state has not replaced it.
func (s *Sequencer) holdYielding(final string) {
	if i := FindLayer(s.active, Layer{}); i >= 0 && s.active[i].yields && !s.active[i].held {
		s.reportTrack(Finish, &s.active[i], "%s is final, so it holds its pose", final)
		s.active[i].stop()
		s.active[i].held = true
	}
}

// settled reports whether the tracks will stay as they are. After a final state, several can.
func (s *Sequencer) settled(final bool) bool {
	busy := func(t Track) bool { return !t.held || !t.playhead.exhausted() }
	return len(s.pending) == 0 && (len(s.active) <= 1 || final) && !s.crossfading(s.clock.Now()) && !slices.ContainsFunc(s.active, busy)
}
