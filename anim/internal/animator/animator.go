// Package animator is the state machine that decides which sequences play. It steps in tics and only forward. It samples
// nothing and keeps no history: its output is a list of layers, a material state, and a report of each decision.
//
//	a := animator.New(model, model.States, seed, nil, report)
//	a.Trigger("WALK")
//	a.Advance()
//	layers = a.AppendLayers(layers[:0], a.Now())
//
// Rule numbers in comments are those of docs/states.md.
package animator

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

const (
	// TicsPerSecond is the rate at which the game steps.
	TicsPerSecond = 35
	// TicSeconds is the length of one step.
	TicSeconds = 1.0 / TicsPerSecond
	// Epsilon lets a sum of tics reach a duration that it equals on paper.
	Epsilon = 1e-6
)

// An Animator is the state machine of one object.
type Animator struct {
	rules
	trackSet
	// Thing stands in for the game's object, and Turn is how many degrees a second that turns to its left.
	Thing Thing
	Turn  float64

	Blender Blender
	Offset  OffsetTween
	Scripts *ScriptHost

	// layered is set when sequences play on more than one node. The engine shows only one such layer, so the
	// rules for combining them are Plinth's own.
	layered bool

	tic       int
	random    rand.PCG
	decisions reporter

	current int  // state
	final   int  // the final state that has been entered, or scene.None
	ending  bool // one state is ending another

	movement int     // the state, or scene.None
	begun    bool    // the movement has been updated once
	gait     float64 // the minSpeed of the movement sequences that fit the object's speed
	travel   Travel

	stateTimeline playhead
	timelines     []*playhead // those that scripts began

	timing    *scene.Timing // nil leaves each state until the next trigger
	gameState string
	ticsLeft  int // in it; 0 or less for ever
}

// A Thing has the fields of anim.Thing.
type Thing struct {
	Health   float64
	Height   float64
	Momentum mgl32.Vec3
}

// New returns an animator at tic 0 that has run onInit. Timing may be nil.
func New(model *scene.Model, states []scene.State, seed uint64, timing *scene.Timing, report func(Decision)) *Animator {
	a := &Animator{
		Thing: defaultThing(model), rules: rules{model, states}, timing: timing,
		decisions: reporter{report: report}, current: scene.None, gait: noGait, final: scene.None,
	}
	// The seed is mixed into both words, so that neighbouring seeds share no early draws.
	a.random.Seed(seed*0x9e3779b97f4a7c15+1, seed^0xda942042e4dd58b5)
	a.movement = a.findState(scene.MovementState)
	if a.movement != scene.None {
		state := &states[a.movement]
		a.Blender = Blender{model: model, state: state, index: a.movement, space: scene.NewBlendSpace(model, state)}
	}
	layers := map[Layer]bool{}
	for i, state := range states {
		for _, sequence := range state.Sequences {
			layers[layerOf(&sequence, i)] = true
		}
	}
	a.layered = len(layers) > 1
	a.Scripts = newScriptHost(a)
	a.Scripts.call("onInit")
	return a
}

// defaultThing takes what it can from the game's definitions. Otherwise it is like Doom's player.
func defaultThing(model *scene.Model) Thing {
	thing := Thing{Health: 100, Height: 56}
	if model.Game != nil && model.Game.Timing != nil {
		thing.Health = cmp.Or(model.Game.Timing.Health, thing.Health)
		thing.Height = cmp.Or(model.Game.Timing.Height, thing.Height)
	}
	return thing
}

// Tic returns how many tics have been stepped.
func (a *Animator) Tic() int { return a.tic }

// Now returns the time of the latest tic, in seconds.
func (a *Animator) Now() float64 { return float64(a.tic) * TicSeconds }

// CurrentState returns the index of the state that was entered last, or scene.None.
func (a *Animator) CurrentState() int { return a.current }

// Settled reports whether nothing will change from that time on, until there is an input.
func (a *Animator) Settled(seconds float64) bool {
	busy := func(t Track) bool { return !t.held || !t.playhead.exhausted() }
	return len(a.pending)+len(a.timelines) == 0 && (len(a.active) <= 1 || a.final != scene.None) && a.ticsLeft <= 0 && !a.crossfading(a.Now()) &&
		a.Offset.finished(seconds) && a.stateTimeline.exhausted() && !slices.ContainsFunc(a.active, busy) && a.Scripts.settled(seconds)
}

// draw returns a random number from 0 up to 1.
func (a *Animator) draw() float64 { return float64(a.random.Uint64()>>11) / (1 << 53) }
