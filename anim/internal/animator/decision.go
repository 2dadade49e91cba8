package animator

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
	clock      *clock
	receiver   func(Decision)
	tic, count int
}

func (r *reporter) report(decision Decision) {
	if r.tic != r.clock.tic {
		r.tic = r.clock.tic
		r.count = 0
	}
	r.count++
	decision.Time = r.clock.Now()
	r.receiver(decision)
}

// flooded reports whether the latest tic has had a generous count of decisions.
func (r *reporter) flooded() bool {
	const maxPerTic = 64
	return r.tic == r.clock.tic && r.count >= maxPerTic
}
