package scene

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
)

// A State is something the game does with an object, and the sequences that it may start.
type State struct {
	Name      string
	Origin    Origin
	Sequences []Sequence
}

// A Sequence is a clip and the rules for playing it.
type Sequence struct {
	Clip   string // a name or "@N", as written: a wrong one changes what the engine does
	Origin Origin

	Chance        float64 // of being taken when its turn comes, 0 to 1
	Priority      int
	Looping       bool
	AlwaysTrigger bool    // restart even if it is playing
	MustFinish    bool    // equal priority cannot interrupt the first run
	Node          string  // the node it plays from, which is also its layer; empty for the whole model
	Duration      float64 // seconds until it ends or loops; negative for the clip's own length
	Timeline      int     // in Model.Timelines, or None
}

// NewSequence returns a sequence with the engine's defaults.
func NewSequence(clip string) Sequence {
	return Sequence{Clip: clip, Chance: 1, Priority: 1, Duration: -1, Timeline: None}
}

// A Timeline holds scripts that are due at set times.
type Timeline struct {
	Name    string // empty for one written inside a sequence
	Scripts []TimedScript
}

// A TimedScript is a script and the second at which it is due.
type TimedScript struct {
	At      float64
	Program *script.Program
}

// A Spinner is a rotation variable: an extra turn of one node.
type Spinner struct {
	Name  string
	Node  int
	Axis  mgl32.Vec3
	Angle float64 // degrees
	Speed float64 // degrees a second
}
