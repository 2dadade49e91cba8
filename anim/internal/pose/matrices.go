package pose

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// LocalMatrices writes each node's matrix relative to its parent.
func LocalMatrices(dst []mgl32.Mat4, nodes []scene.Node, local *Local) {
	for i := range nodes {
		if local.Animated[i] {
			compose(&dst[i], &local.Transforms[i])
		} else {
			dst[i] = nodes[i].Matrix
		}
	}
}

// Spin adds the spinners' rotations, given in degrees, to local matrices. By rule 20 of docs/states.md, one comes between
// translation and rotation on an animated node, and first otherwise. Of several on one node, the last counts.
func Spin(matrices []mgl32.Mat4, model *scene.Model, local *Local, angles []float64) {
	for i, spinner := range model.Spinners {
		node := spinner.Node
		rotation := mgl32.HomogRotate3D(mgl32.DegToRad(float32(angles[i])), spinner.Axis)
		if local.Animated[node] {
			matrices[node] = rotation.Mul4(local.Transforms[node].Matrix())
			matrices[node].SetCol(3, local.Transforms[node].Translation.Vec4(1))
		} else {
			matrices[node] = rotation.Mul4(model.Nodes[node].Matrix)
		}
	}
}

// InheritScales rewrites the local matrices of the nodes that do not inherit their parent's whole matrix, so that
// LocalToModel holds for them too. Inherited is scratch space: by node, the scale that it has from above, axis by axis.
func InheritScales(matrices []mgl32.Mat4, inherited []mgl32.Vec3, nodes []scene.Node, local *Local) {
	unit := mgl32.Vec3{1, 1, 1}
	for i := range nodes {
		inherited[i] = unit
		parent := nodes[i].Parent
		if nodes[i].ScaleInheritance == scene.InheritMatrix || parent == scene.None {
			continue
		}
		own, above := local.Transforms[parent].Scale, inherited[parent]
		whole := mgl32.Vec3{own[0] * above[0], own[1] * above[1], own[2] * above[2]}
		inherited[i] = whole
		if nodes[i].ScaleInheritance == scene.CompensateScale {
			inherited[i] = above
		}
		// The parent's scale is undone before the node's rotation, and what is inherited of it is applied after.
		for row, divisor := range whole {
			for column := 0; column < 3 && divisor != 0; column++ {
				matrices[i][4*column+row] *= inherited[i][column] / divisor
			}
		}
	}
}

// LocalToModel turns local matrices into model-space ones, in place. Root is the parent of the nodes that have none.
func LocalToModel(matrices []mgl32.Mat4, nodes []scene.Node, root *mgl32.Mat4) {
	for i := range nodes {
		multiply(&matrices[i], matrixOf(nodes[i].Parent, matrices, root), &matrices[i])
	}
}

// SkinMatrices writes a skin's matrix palette: each joint's model-space matrix times its inverse bind matrix. Root is the
// matrix of the joints that have no node.
func SkinMatrices(dst []mgl32.Mat4, skin *scene.Skin, matrices []mgl32.Mat4, root *mgl32.Mat4) {
	for j := range skin.Joints {
		joint := &skin.Joints[j]
		multiply(&dst[j], matrixOf(joint.Node, matrices, root), &joint.InverseBind)
	}
}

func matrixOf(node int, matrices []mgl32.Mat4, root *mgl32.Mat4) *mgl32.Mat4 {
	if node == scene.None {
		return root
	}
	return &matrices[node]
}
