package dmf

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/scene"
)

var (
	badParent = reading.Warning("bone-parent", "Give the bone the index of another bone that is not below it, or -1.")
	badBone   = reading.Warning("weights-invalid", "Give each vertex the index of a bone, counted from 0.")
)

// addBones makes a node for each bone, and one skin whose last joint holds the vertices that have no bone.
func addBones(job *reading.Job, model *scene.Model, origin mgl64.Vec3) {
	bones := model.DMF.Bones
	if len(bones) == 0 {
		return
	}
	parents := make([]int, len(bones))
	for i := range bones {
		parents[i] = bones[i].Parent
	}
	order, nodeOf, cut := geometry.ParentsFirst(parents)
	for _, i := range cut {
		job.Add(badParent, job.At(reading.Line(bones[i].Line)),
			"ParentIndex(%d) of bone %d names no bone, or closes a cycle; the bone is taken as a root", bones[i].Parent, i)
	}

	axes, starts := make([][3]mgl32.Vec3, len(bones)), make([]mgl32.Vec3, len(bones)) // in the file's space
	joints := make([]scene.Joint, len(bones)+1)
	joints[len(bones)] = scene.Joint{Node: scene.None, InverseBind: mgl32.Ident4()}
	for _, i := range order {
		bone, parent := &bones[i], parents[i]
		axes[i], starts[i] = boneAxes(bone), bone.ObjectSpace
		if !bone.HasObjectSpace {
			starts[i] = bone.ParentSpace
			if parent != scene.None {
				fromStart := bone.ParentSpace.Add(mgl32.Vec3{0, 0, bones[parent].Length})
				starts[i] = starts[parent].Add(matrixOf(axes[parent]).Mul3x1(fromStart))
			}
		}
		rest := matrixOf(mirrorAxes(axes[i])).Mat4()
		rest.SetCol(3, mirror(geometry.Narrow(geometry.Widen(starts[i]).Sub(origin))).Vec4(1))
		joints[i] = scene.Joint{Node: nodeOf[i], InverseBind: rest.Inv()}

		node := scene.NewMatrixNode(bone.Name, scene.None, rest)
		if parent != scene.None {
			node = scene.NewMatrixNode(bone.Name, nodeOf[parent], joints[parent].InverseBind.Mul4(rest))
		}
		node.Bone = true
		model.Nodes = append(model.Nodes, node)
	}
	model.Skins = []scene.Skin{{Joints: joints}}
}

func matrixOf(axes [3]mgl32.Vec3) mgl32.Mat3 { return mgl32.Mat3FromCols(axes[0], axes[1], axes[2]) }

// boneAxes trusts the Z axis, and makes the others perpendicular to it.
func boneAxes(bone *scene.DMFBone) [3]mgl32.Vec3 {
	z := geometry.Unit(bone.ZAxis)
	if z == (mgl32.Vec3{}) {
		z = mgl32.Vec3{0, 0, 1}
	}
	var x mgl32.Vec3
	for _, y := range []mgl32.Vec3{geometry.Unit(bone.YAxis), {0, 1, 0}, {0, 0, -1}} {
		x = y.Cross(z)
		if x.Len() > 1e-4 {
			break
		}
	}
	x = x.Normalize()
	return [3]mgl32.Vec3{x, z.Cross(x), z}
}

// addWeights uses only a vertex's bone index. Its position in the bone's space says again what X, Y and Z say.
func addWeights(job *reading.Job, mesh *scene.Mesh, part *scene.DMFPart, boneCount int) {
	weightBuilder, unknownBones := geometry.NewWeightBuilder(mesh, boneCount), 0
	for v := range part.Corners {
		joint := round(float64(part.Corners[v].Bone[3]))
		if joint >= boneCount {
			unknownBones++
		}
		if !part.Corners[v].HasBone || joint < 0 || joint >= boneCount {
			joint = boneCount
		}
		weightBuilder.Set(v, []geometry.Influence{{Joint: joint, Weight: 1}})
	}
	if unknownBones > 0 {
		job.Add(badBone, job.At(reading.Line(part.Line)), "the BDW of %d vertices is past the last of the %d bones, so they do not move", unknownBones, boneCount)
	}
}
