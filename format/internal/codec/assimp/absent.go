//go:build noassimp

package assimp

import (
	"plinth/format/internal/reading"
	"plinth/scene"
)

// Linked says whether this build has the library.
const Linked = false

// Read refuses every file.
func Read(job *reading.Job, _ []byte, _ string) (*scene.Model, error) {
	return nil, job.Unsupported("", "its format is read through Assimp, and this Plinth was built without it (the tag noassimp)")
}
