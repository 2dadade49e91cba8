package anim

import (
	"fmt"
	"slices"

	"plinth/anim/internal/tessellate"
	"plinth/scene"
)

// How many pieces each edge of a patch is cut into.
const (
	DefaultDivisions = 8
	MaxDivisions     = 64
)

// A Tessellation says how curved surfaces become triangles.
type Tessellation struct {
	Divisions int // the same for all patches, or shared edges would crack
	// Smooth makes every triangle a curved PN triangle too, by the normals at its vertices.
	Smooth bool
}

// Check refuses divisions that are out of range.
func (t Tessellation) Check() error {
	if t.Divisions < 1 || t.Divisions > MaxDivisions {
		return fmt.Errorf("divisions is %d, and must be from 1 to %d", t.Divisions, MaxDivisions)
	}
	return nil
}

// Changes reports whether the model has anything to tessellate.
func (t Tessellation) Changes(model *scene.Model) bool {
	return tessellate.VertexCount(model, 1, t.Smooth) > 0
}

// Tessellate returns a model whose patches are triangles, or the model itself if it has none. The meshes and parts keep
// their indices. Where the divisions would take too much memory it uses fewer, and says so in a diagnostic.
func Tessellate(model *scene.Model, how Tessellation) (*scene.Model, error) {
	if err := how.Check(); err != nil || !how.Changes(model) {
		return model, err
	}
	made := *model
	n := tessellate.DivisionsWithinLimit(model, how.Divisions, how.Smooth)
	if n < how.Divisions {
		made.Diagnostics = append(slices.Clone(model.Diagnostics), scene.Diagnostic{
			Severity: scene.Warning, Code: "divisions-lowered", Where: model.Name, Remedy: "Ask for fewer divisions.",
			Message: fmt.Sprintf("%d divisions are over the limit of %d tessellated vertices, so it has %d", how.Divisions, tessellate.MaxVertices, n),
		})
	}
	smooth := how.Smooth && n > 1
	made.Meshes = tessellate.Meshes(model, n, smooth)
	if smooth {
		made.DMF = nil // its corners are no longer the meshes' vertices
	}
	return &made, nil
}
