package gltf

import (
	"encoding/json"

	"plinth/format/internal/codec/states"
	"plinth/format/internal/reading"
	"plinth/scene"
)

var badStates = reading.Warning("states-unreadable", "Export the model again, or give it a sidecar.")

// statesKey is where the extras carry the states. Other readers pass over them, and three.js shows them as userData.
const statesKey = "plinth"

func (w *writer) addStates() {
	states.ReportLosses(w.job)
	if len(w.model.States) > 0 {
		document, err := json.Marshal(states.NewDocument(w.model))
		if err != nil {
			w.job.ReportLoss("the states are left out: %v", err)
			return
		}
		w.Extras = json.RawMessage(withMember(scene.Extras(w.Extras), statesKey, document))
	}
}

// takeStates removes them from the document's extras.
func takeStates(in *input) []scene.State {
	var extras map[string]json.RawMessage
	if json.Unmarshal(in.Extras, &extras) != nil || extras[statesKey] == nil { // extras may be anything
		return nil
	}
	document := extras[statesKey]
	delete(extras, statesKey)
	in.Extras = nil
	if len(extras) > 0 {
		in.Extras, _ = json.Marshal(extras) // it has just been read
	}
	found, err := states.Read(document, scene.Origin{File: in.job.File.String()})
	if err != nil {
		in.job.Add(badStates, in.job.At("extras.plinth"), "it is shown without its states: %v", err)
	}
	return found
}
