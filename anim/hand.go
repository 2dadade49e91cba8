package anim

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A Hand holds what has been posed by hand, on top of whatever plays. Its zero value changes nothing.
type Hand struct {
	// Offsets move nodes in their own space, along with all below them.
	Offsets map[int]scene.Transform
	// Morphs replace all the morph weights of nodes with one.
	Morphs map[int]scene.MorphWeight
}

func (h *Hand) moved(node int, local mgl32.Mat4) mgl32.Mat4 {
	if offset, has := h.Offsets[node]; has {
		return local.Mul4(offset.Matrix())
	}
	return local
}

func (h *Hand) morph(pose *scene.Pose) {
	for node, weight := range h.Morphs {
		pose.Morphs[node] = append(pose.Morphs[node][:0], weight)
	}
}
