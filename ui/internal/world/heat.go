package world

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/diff"
)

// A Heat tells how far the later version's vertices are from the earlier one's, as both are posed.
type Heat struct {
	// Values holds fractions of Peak, by mesh and by vertex. A mesh that is new, or has another topology, has none.
	Values [][]float32
	// Peak is the greatest distance since the clip was chosen, in the world's units. It is 0 while nothing has moved.
	Peak float32
}

// A heatMap keeps a Heat until a pose changes.
type heatMap struct {
	models    [2]*scene.Model
	parts     []diff.Correspondence
	revisions [2]int
	clip      int
	values    [][]float32
	peak      float32

	earlier, later []mgl32.Vec3 // scratch
}

// Heat returns that of a comparison that shows one, and otherwise one with no values. It is good until the next call.
func (w *World) Heat() Heat {
	if w.Comparison == nil || !w.Comparison.Heat {
		return Heat{}
	}
	h, before, after := &w.Comparison.heat, w.Instances[0], w.Instances[1]
	if models := [2]*scene.Model{before.Model, after.Model}; models != h.models {
		if h.values != nil {
			h.peak = 0
		}
		h.models, h.parts = models, diff.Correspondences(before.Model, after.Model)
		h.values, h.revisions = make([][]float32, len(after.Model.Meshes)), [2]int{}
	}
	if after.Playback.Clip != h.clip {
		h.clip, h.peak = after.Playback.Clip, 0
	}
	if revisions := [2]int{before.Revision, after.Revision}; revisions != h.revisions {
		h.revisions = revisions
		h.measure(before, after, 1e-5*w.View.Floor.Radius)
	}
	return Heat{h.values, h.peak}
}

// measure takes distances up to noise as none.
func (h *heatMap) measure(before, after *Instance, noise float32) {
	// Side by side, the two stand apart.
	align := after.Stance.matrix().Mul4(before.Stance.matrix().Inv())
	for _, c := range h.parts {
		part := after.Model.Parts[c.Parts.After]
		h.earlier = anim.Deform(h.earlier[:0], before.Model, before.Pose(), before.Model.Parts[c.Parts.Before])
		h.later = anim.Deform(h.later[:0], after.Model, after.Pose(), part)
		distances := h.values[part.Mesh][:0]
		for is, was := range c.Vertices {
			distance := float32(0)
			if was != scene.None {
				distance = h.later[is].Sub(scene.TransformPoint(&align, h.earlier[was])).Len()
			}
			if !(distance > noise) {
				distance = 0
			}
			distances = append(distances, distance)
			h.peak = max(h.peak, distance)
		}
		h.values[part.Mesh] = distances
	}
	if h.peak == 0 {
		return
	}
	for _, distances := range h.values {
		for i := range distances {
			distances[i] /= h.peak
		}
	}
}
