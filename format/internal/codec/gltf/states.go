package gltf

import (
	"encoding/json"

	"plinth/format/internal/codec/states"
	"plinth/format/internal/reading"
	"plinth/scene"
)

var badStates = reading.Warning("states-unreadable", "Export the model again, or give it a sidecar.")

// outExtras carries the states where other readers pass over them. three.js shows them as userData.
type outExtras struct {
	Plinth *states.Document `json:"plinth"`
}

func (w *writer) addStates() {
	states.ReportLosses(w.job)
	if len(w.model.States) > 0 {
		w.Extras = &outExtras{states.NewDocument(w.model)}
	}
}

// readStates takes them out of the document's extras.
func (r *reader) readStates() {
	var extras map[string]json.RawMessage
	if json.Unmarshal(r.Extras, &extras) != nil || extras["plinth"] == nil { // extras may be anything
		return
	}
	document := extras["plinth"]
	delete(extras, "plinth")
	r.Extras = nil
	if len(extras) > 0 {
		r.Extras, _ = json.Marshal(extras) // it has just been read
	}
	var err error
	r.model.States, err = states.Read(document, scene.Origin{File: r.job.File.String()})
	if err != nil {
		r.job.Add(badStates, r.job.At("extras.plinth"), "it is shown without its states: %v", err)
	}
}
