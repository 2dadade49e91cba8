package geometry

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// The names of the root nodes that Assimp gives IQM and Half-Life models.
const (
	IQMRoot    = "<IQMRoot>"
	StudioRoot = "<MDL_root>"
)

// NewRootedModel returns a model on Quake's axes that has only a root node. The root has Assimp's name and rotation,
// and the orientation makes up for that. So the axes and the attachments of stored sidecars keep their meaning.
func NewRootedModel(root string) *scene.Model {
	up := mgl32.Vec3{0, 0, 1}
	rotation := scene.Facing(mgl32.Vec3{0, -1, 0}, up)
	if root == StudioRoot {
		rotation = scene.Facing(mgl32.Vec3{-1, 0, 0}, up)
	}
	return &scene.Model{Orientation: QuakeAxes().Mul4(rotation.Transpose()), Nodes: []scene.Node{scene.NewMatrixNode(root, scene.None, rotation)}}
}

// hasRootedAxes reports whether a model is oriented as NewRootedModel left it.
func hasRootedAxes(model *scene.Model) bool {
	if len(model.Nodes) == 0 || model.Game != nil {
		return false
	}
	root := &model.Nodes[0]
	return (root.Name == IQMRoot || root.Name == StudioRoot) && model.Orientation.Mul4(root.Matrix) == QuakeAxes()
}

// NewBoneSkin returns a skin whose joint 0 is the root of a rooted model, and whose others are the bones after it, bound
// at rest. It also returns each joint's rest matrix, in the file's axes.
func NewBoneSkin(model *scene.Model) (scene.Skin, []mgl32.Mat4) {
	skin := scene.Skin{Joints: []scene.Joint{{InverseBind: mgl32.Ident4()}}}
	rest := []mgl32.Mat4{mgl32.Ident4()}
	for node := 1; node < len(model.Nodes) && model.Nodes[node].Bone; node++ {
		rest = append(rest, rest[model.Nodes[node].Parent].Mul4(model.Nodes[node].Matrix))
		inverse := widenMatrix(rest[node]).Inv()
		joint := scene.Joint{Node: node}
		for i, value := range inverse {
			joint.InverseBind[i] = float32(value)
		}
		skin.Joints = append(skin.Joints, joint)
	}
	return skin, rest
}
