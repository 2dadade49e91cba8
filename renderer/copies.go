package renderer

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A slot is where among the placements a draw looks for a part.
type slot struct{ index, part int }

// addCopies gives each of the instance's copies its matrices, and placements that are laid out like the model's own.
func (l *drawList) addCopies(instance Instance) {
	if l.copies, l.stride = len(instance.Copies), len(l.placements); l.copies == 0 {
		return
	}
	m, all := instance.Model, (1+l.copies)*l.stride
	l.placements = slices.Grow(l.placements, all-l.stride)[:all]
	joints := scene.EmptyBounds()
	for i, pose := range instance.Copies {
		first := l.addMatrices(pose.Matrices)
		for _, s := range l.slots {
			part := m.source.Parts[s.part]
			placement := l.place(m, pose, part, first)
			l.placements[(1+i)*l.stride+s.index] = placement
			if len(instance.Pose.Bends) > 0 {
				l.addBend(m, pose, part)
			}
		}
		for node := range pose.Matrices[:1+len(m.source.Nodes)] {
			joints.Add(pose.Matrices[node].Col(3).Vec3())
		}
	}
	// Working out each copy's box would cost as much as posing it. None reaches further from its nodes than the model's size.
	if !l.bounds.Empty() {
		origin := instance.Pose.NodeMatrix(scene.None).Col(3).Vec3()
		reach := mgl32.Vec3{1, 1, 1}.Mul(2*l.bounds.Radius() + l.bounds.Center().Sub(origin).Len())
		l.bounds.Join(scene.Bounds{Min: joints.Min.Sub(reach), Max: joints.Max.Add(reach)})
	}
}
