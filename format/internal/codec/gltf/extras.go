package gltf

import (
	"bytes"
	"encoding/json"

	"plinth/scene"
)

// extrasOf returns extras without their white space. It leaves out what is empty, or not strictly JSON.
func extrasOf(source json.RawMessage) scene.Extras {
	var compact bytes.Buffer
	if source == nil || json.Compact(&compact, source) != nil || compact.String() == "{}" || compact.String() == "null" {
		return ""
	}
	return scene.Extras(compact.String())
}
