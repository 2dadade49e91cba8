package scene

import (
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

// CullingBound returns what a DMF file's engine tests to skip a model that is off screen, in the model's own space: a
// box, or the sphere inside it. It covers all levels of detail, and is empty where nothing is tested.
func (m *Model) CullingBound() (box Bounds, sphere bool) {
	box = EmptyBounds()
	if m.DMF == nil {
		return box, false
	}
	origin := mgl32.Vec3{float32(-m.Origin[0]), float32(-m.Origin[1]), float32(-m.Origin[2])}
	var radius float32
	for i := range m.Meshes {
		for _, point := range m.Meshes[i].Positions {
			box.Add(point)
			radius = max(radius, point.Sub(origin).Len())
		}
	}
	around := func(center, half mgl32.Vec3) Bounds {
		half = half.Mul(mgl32.Abs(m.DMF.BoundMultiplier))
		return Bounds{Min: center.Sub(half), Max: center.Add(half)}
	}
	switch kind := strings.TrimSpace(m.DMF.CullingType); {
	case box.Empty() || strings.EqualFold(kind, "None"):
		return EmptyBounds(), false
	case strings.EqualFold(kind, "Radius"):
		return around(origin, mgl32.Vec3{radius, radius, radius}), true
	default:
		return around(box.Center(), box.Size().Mul(0.5)), false
	}
}
