package animator

import (
	"fmt"
)

// The kinds of decision, which anim.Event documents.
const (
	Trigger = "trigger"
	Start   = "start"
	Queue   = "queue"
	Skip    = "skip"
	Loop    = "loop"
	Finish  = "finish"
	Script  = "script"
	Blend   = "blend"
)

// A Decision is one thing that the animator did at its latest tic, and why.
type Decision struct {
	Time     float64
	Event    string
	State    string
	Clip     string
	Node     string
	Priority int
	Reason   string
	Routine  bool
	Weights  [3]ClipWeight
}

// A reporter passes decisions on, and counts those of the latest tic.
type reporter struct {
	report     func(Decision)
	tic, count int
}

func (a *Animator) report(decision Decision) {
	r := &a.decisions
	if r.tic != a.tic {
		r.tic = a.tic
		r.count = 0
	}
	r.count++
	decision.Time = a.Now()
	r.report(decision)
}

func (a *Animator) reportTrack(event string, t *Track, format string, args ...any) {
	a.report(Decision{
		Event: event, State: a.StateName(t), Clip: a.ClipName(t), Node: t.Node, Priority: t.Priority, Reason: fmt.Sprintf(format, args...),
	})
}

// reportScript leaves out what is past a generous count, since a script can print in a loop on every tic.
func (a *Animator) reportScript(format string, args ...any) {
	const maxPerTic = 64
	if a.decisions.tic != a.tic || a.decisions.count < maxPerTic {
		a.report(Decision{Event: Script, State: a.gameState, Reason: fmt.Sprintf(format, args...)})
	}
}
