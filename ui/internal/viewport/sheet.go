package viewport

import (
	"image"
	"slices"

	"plinth/renderer"
)

// A sheet is a 2D view of a texture, and what it was drawn from.
type sheet struct {
	target *renderer.Target
	model  *renderer.Model
	shown  renderer.Sheet
	meshes []int
}

// Sheet draws a map or an atlas page of a model, unless it is as before, and returns its texture. Each slot keeps one
// picture.
func (v *Viewport) Sheet(slot string, model *renderer.Model, size image.Point, wanted renderer.Sheet, meshes []int) (texture uint32, err error) {
	kept := v.sheets[slot]
	wanted.Progressive = true
	if kept.target.Size() != size {
		kept.target.Release()
		delete(v.sheets, slot)
		kept = sheet{}
		kept.target, err = renderer.NewTarget(size.X, size.Y, 0)
		if err != nil {
			return 0, err
		}
	}
	if kept.model != model || kept.shown != wanted || !slices.Equal(kept.meshes, meshes) {
		v.sheets[slot] = sheet{kept.target, model, wanted, slices.Clone(meshes)}
		err = v.Renderer.DrawSheet(kept.target, model, wanted, meshes)
	}
	return kept.target.Texture(), err
}

// invalidateSheets follows each upload and release, since those can move any model's tiles in the atlas.
func (v *Viewport) invalidateSheets() {
	for slot, kept := range v.sheets {
		v.sheets[slot] = sheet{target: kept.target}
	}
}
