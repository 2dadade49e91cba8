package scene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/script"
)

// MovementState names the state whose sequences the object's velocity chooses, or mixes as a [BlendSpace].
const MovementState = "movement"

// A State is something the game does with an object, and the sequences that it may start.
type State struct {
	Name      string
	Origin    Origin
	Serial    Serial
	Sequences []Sequence
	Next      string    // entered when one of its sequences finishes and nothing waits
	Timeline  *Timeline // runs from entering the state; may be nil

	// Final makes it clear every layer, and refuse all other states until a reset.
	Final bool
	// InterruptedBy, unless empty, lists the only states that may interrupt it, whatever their priority. EndedBy lists
	// those whose trigger finishes its sequences. Neither list is ever changed in place.
	InterruptedBy, EndedBy []string
	// Damping, in MovementState, is the time constant in seconds by which a blend space follows the velocity.
	Damping float64
	// Key and Button trigger it in play mode: one of the keyboard's, and one of a gamepad's.
	Key, Button string
}

// A Sequence is a clip and the rules for playing it.
type Sequence struct {
	Clip   string // a name or "@N", as written: a wrong one changes what the engine does
	Origin Origin
	Serial Serial

	Chance        float64 // the probability of being chosen when it is tried, 0 to 1
	Priority      int
	Looping       bool
	AlwaysTrigger bool      // restart even if it is playing
	MustFinish    bool      // equal priority cannot interrupt the first run
	Node          string    // the root of the subtree that it plays on, which names its layer; empty for the whole model
	Duration      float64   // seconds of the clip until it ends or loops; negative for the clip's own length
	Timeline      *Timeline // may be nil

	Blend    float64 // the crossfade: seconds to fade in, and on a node's layer also to fade out
	Speed    float64 // the playback rate
	MinSpeed float64 // in MovementState: the minimum speed of the object that it is for

	// HasVelocity places it, in MovementState, in the blend space: at Velocity, which is rightward and forward, in the
	// model's units a second.
	HasVelocity bool
	Velocity    mgl64.Vec2
	// Phase, in a blend space, is the fraction of the clip at which it is when the shared cycle begins.
	Phase float64
	// Additive adds the clip's difference from its first pose to whatever else plays.
	Additive bool
}

// LongestBlend is the most seconds that a crossfade or a damping takes.
const LongestBlend = 60

// The range of a sequence's speed.
const (
	SlowestSpeed = 0.01
	FastestSpeed = 100
)

// NewSequence returns a sequence with the engine's defaults.
func NewSequence(clip string) Sequence {
	return Sequence{Clip: clip, Chance: 1, Priority: 1, Duration: -1, Speed: 1}
}

// NewSequence returns a sequence with the defaults of this state, where movement loops.
func (s *State) NewSequence(clip string) Sequence {
	sequence := NewSequence(clip)
	sequence.Looping = s.Name == MovementState
	return sequence
}

// A Timeline holds animation events: scripts that are due at set times.
type Timeline struct {
	Name    string // empty for one written inside a sequence or a state
	Scripts []TimedScript
}

// A TimedScript is a script and the second at which it is due.
type TimedScript struct {
	At      float64
	Source  string
	Program *script.Program
}

// Equal reports whether two timelines, either of which may be nil, are written the same where they are used.
func (t *Timeline) Equal(other *Timeline) bool {
	if t == nil || other == nil {
		return t == other
	}
	return t.Name == other.Name && (t.Name != "" ||
		slices.EqualFunc(t.Scripts, other.Scripts, func(a, b TimedScript) bool { return a.At == b.At && a.Source == b.Source }))
}

// Equal compares the keys of two sequences.
func (s Sequence) Equal(other Sequence) bool {
	sameTimeline := s.Timeline.Equal(other.Timeline)
	s.Origin = other.Origin
	s.Serial = other.Serial
	s.Timeline = other.Timeline
	return sameTimeline && s == other
}

// Equal compares the keys and the sequences of two states.
func (s State) Equal(other State) bool {
	return s.Name == other.Name && s.Next == other.Next && s.Timeline.Equal(other.Timeline) &&
		s.Final == other.Final && s.Damping == other.Damping && s.Key == other.Key && s.Button == other.Button &&
		slices.Equal(s.InterruptedBy, other.InterruptedBy) && slices.Equal(s.EndedBy, other.EndedBy) &&
		slices.EqualFunc(s.Sequences, other.Sequences, Sequence.Equal)
}

// A Spinner is a rotation variable: an extra rotation of one node.
type Spinner struct {
	Name  string
	Node  int
	Axis  mgl32.Vec3
	Angle float64 // degrees
	Speed float64 // degrees a second
}
