package pose

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// Hide passes visibility down the hierarchy, and takes all size from the matrices of the parts that it hides. So every
// renderer and exporter leaves them out, with no rule of its own. It comes after the skin matrices.
func Hide(dst *scene.Pose, model *scene.Model, local *Local) {
	if !slices.Contains(local.Hidden, true) {
		clear(dst.Hidden)
		return
	}
	for i := range model.Nodes {
		parent := model.Nodes[i].Parent
		dst.Hidden[i] = local.Hidden[i] || parent != scene.None && dst.Hidden[parent]
	}
	for _, part := range model.Parts {
		if !dst.Hides(part) {
			continue
		}
		count := 1
		if part.Skin != scene.None {
			count = len(model.Skins[part.Skin].Joints)
		}
		var point mgl32.Mat4
		point.SetCol(3, dst.NodeMatrix(part.Node).Col(3))
		for i := range count {
			dst.Matrices[dst.FirstMatrix(part)+i] = point
		}
	}
}
