// Package animator is the state machine that decides which sequences play. It steps in tics and only forward. It samples
// nothing and keeps no history: its output is a list of layers, a material state, and a report of each decision.
//
//	a := animator.New(model, model.States, seed, nil, report)
//	a.Trigger("WALK")
//	a.Advance()
//	layers = a.Sequencer.AppendLayers(layers[:0], a.Now())
//
// Rule numbers in comments are those of docs/states.md.
package animator

import (
	"math/rand/v2"

	"plinth/scene"
)

// An Animator is the state machine of one object. It enters states and steps the tics, and leaves the rest to its parts.
type Animator struct {
	clock
	rules

	Sequencer Sequencer
	Body      Body
	Scripts   *ScriptHost

	movement  movementState
	game      gameState
	random    rand.PCG
	decisions reporter

	// layered is set when sequences play on more than one node. The engine shows only one such layer, so the
	// rules for combining them are Plinth's own.
	layered bool

	current int  // state
	final   int  // the final state that has been entered, or scene.None
	ending  bool // one state is ending another
}

// New returns an animator at tic 0 that has run onInit. Timing may be nil.
func New(model *scene.Model, states []scene.State, seed uint64, timing *scene.Timing, report func(Decision)) *Animator {
	a := &Animator{rules: rules{model, states}, Body: Body{Thing: defaultThing(model)}, game: gameState{timing: timing}, current: scene.None, final: scene.None}
	a.decisions = reporter{clock: &a.clock, receiver: report}
	a.Sequencer = Sequencer{rules: a.rules, clock: &a.clock, decisions: &a.decisions}
	// The seed is mixed into both words, so that neighbouring seeds share no early draws.
	a.random.Seed(seed*0x9e3779b97f4a7c15+1, seed^0xda942042e4dd58b5)
	a.movement = movementState{state: a.findState(scene.MovementState), gait: noGait}
	if index := a.movement.state; index != scene.None {
		state := &states[index]
		a.movement.sequences = state.Sequences
		a.Sequencer.Blender = Blender{model: model, state: state, index: index, space: scene.NewBlendSpace(model, state)}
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

// CurrentState returns the index of the state that was entered last, or scene.None.
func (a *Animator) CurrentState() int { return a.current }

// Settled reports whether nothing will change from that time on, until there is an input.
func (a *Animator) Settled(seconds float64) bool {
	return a.Sequencer.settled(a.final != scene.None) && a.game.ticsLeft <= 0 && a.Body.Offset.finished(seconds) && a.Scripts.settled(seconds)
}

// draw returns a random number from 0 up to 1.
func (a *Animator) draw() float64 { return float64(a.random.Uint64()>>11) / (1 << 53) }
