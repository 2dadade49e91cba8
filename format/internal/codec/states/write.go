package states

import (
	_ "embed"
	"encoding/json"
	"slices"

	"plinth/format/internal/fault"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// player is the module's code, which follows anim/internal/animator rule by rule.
//
//go:embed player.mjs
var player []byte

// ReportLosses tells of what belongs to the states, but is not in a Document.
func ReportLosses(job *writing.Job) {
	model := job.Source
	scripted := func(state scene.State) bool {
		return state.Timeline != nil || slices.ContainsFunc(state.Sequences, func(s scene.Sequence) bool { return s.Timeline != nil })
	}
	hasCallback := func(name string) bool { return model.Game.Globals.Record(model.Game.ID).Member(name) != nil }
	if len(model.Timelines) > 0 || slices.ContainsFunc(model.States, scripted) ||
		model.Game != nil && slices.ContainsFunc([]string{"onInit", "onStateChange", "onDamage"}, hasCallback) {
		job.ReportLoss("the states are written without their timelines and scripts")
	}
	if model.Game != nil && model.Game.Timing != nil {
		job.ReportLoss("the game's timing is left out, so each state lasts until the next is triggered")
	}
	if len(model.Spinners) > 0 {
		job.ReportLoss("rotation variables are left out")
	}
	if len(model.Scenarios) > 0 {
		job.ReportLoss("saved scenarios are left out")
	}
}

// WriteJSON is a writing.Func.
func WriteJSON(job *writing.Job) ([]byte, error) {
	if len(job.Source.States) == 0 {
		return nil, fault.Unsupported("%s holds only states, and the model has none", job.Title)
	}
	ReportLosses(job)
	if deformers := job.Source.Deformers; len(deformers.Flexes)+len(deformers.Splines) > 0 {
		job.ReportLoss("flex springs and spline bones are left out")
	}
	data, err := json.MarshalIndent(NewDocument(job.Source), "", "  ")
	return append(data, '\n'), err
}

// WriteModule is a writing.Func. Names stay text, since JSON is a JavaScript expression, and Go escapes what would end a
// script element.
func WriteModule(job *writing.Job) ([]byte, error) {
	document, err := WriteJSON(job)
	if err != nil {
		return nil, err
	}
	return slices.Concat(player, []byte("\n/** The states, as `plinth convert MODEL OUT.json` writes them. */\nexport const setup = "), document), nil
}
