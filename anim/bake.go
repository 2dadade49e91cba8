package anim

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A Sampler poses models for format.Save, which knows no time of its own.
type Sampler struct{}

// Poses returns a function that poses the model by a clip, or for scene.None at rest. Each call overwrites the
// pose of the one before.
func (Sampler) Poses(model *scene.Model) func(clip int, seconds float64) *scene.Pose {
	poser := NewPoser(model)
	return func(clip int, seconds float64) *scene.Pose {
		if clip == scene.None {
			poser.Rest()
		} else {
			poser.PlayClip(clip, seconds, false)
		}
		return poser.Pose()
	}
}

// Still returns a part's mesh as posed, with no weights and no targets. Where the pose mirrors it, its triangles are
// turned over, so that they keep their fronts. It shares what posing does not change with the model.
func (Sampler) Still(model *scene.Model, pose *scene.Pose, part scene.Part) scene.Mesh {
	mesh := &model.Meshes[part.Mesh]
	still := scene.Mesh{
		Name: mesh.Name, Primitive: mesh.Primitive, Indices: mesh.Indices, Material: mesh.Material, Detail: mesh.Detail,
		Positions: slices.Clone(mesh.Positions), Normals: slices.Clone(mesh.Normals), Tangents: slices.Clone(mesh.Tangents),
		Colors: mesh.Colors, UVs: mesh.UVs,
	}
	posed, mirrored := newPosedPart(model, pose, part), 0
	for v := range still.Positions {
		var linear mgl32.Mat3
		side := float32(1)
		// Springs may turn a surface over, but they do not mirror it.
		if still.Positions[v], linear = posed.vertex(v); posed.blend(posed.matrices, v).Mat3().Det() < 0 {
			mirrored, side = mirrored+1, -1
		}
		if len(still.Normals) > 0 {
			// The cofactor matrix is the inverse transpose but for a factor, and always exists.
			x, y, z := linear.Cols()
			still.Normals[v] = directionOf(mgl32.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y)).Mul3x1(posed.normal(v)).Mul(side))
		}
		if len(still.Tangents) > 0 {
			still.Tangents[v] = directionOf(linear.Mul3x1(still.Tangents[v].Vec3())).Vec4(still.Tangents[v][3] * side)
		}
	}
	if 2*mirrored > len(still.Positions) && mesh.Primitive == scene.Triangles {
		still.Indices = slices.Clone(still.Indices)
		for corners := range slices.Chunk(still.Indices, 3) {
			slices.Reverse(corners[1:])
		}
	}
	return still
}

func directionOf(v mgl32.Vec3) mgl32.Vec3 {
	if length := v.Len(); length > 0 {
		return v.Mul(1 / length)
	}
	return mgl32.Vec3{}
}

// Bake returns a model that stands in the pose for good: it has no bones and nothing to play. Its parts, passes and
// variants keep their numbers, so a MaterialState of the one model fits the other.
func Bake(model *scene.Model, pose *scene.Pose) *scene.Model {
	baked := &scene.Model{
		Name: model.Name, Format: model.Format, Orientation: mgl32.Ident4(), Origin: model.Origin, Materials: model.Materials, Shapes: model.Shapes,
		Passes: slices.Clone(model.Passes), Variants: slices.Clone(model.Variants), Unread: model.Unread,
	}
	for i, part := range model.Parts {
		baked.Meshes = append(baked.Meshes, Sampler{}.Still(model, pose, part))
		baked.Parts = append(baked.Parts, scene.Part{Mesh: i, Node: scene.None, Skin: scene.None, Optional: part.Optional})
	}
	for v, variant := range model.Variants {
		baked.Variants[v].Materials = make([]int, len(model.Parts))
		for i, part := range model.Parts {
			baked.Variants[v].Materials[i] = variant.Materials[part.Mesh]
		}
	}
	for p, pass := range model.Passes {
		baked.Passes[p].Meshes = nil
		for i, part := range model.Parts {
			if slices.Contains(pass.Meshes, part.Mesh) {
				baked.Passes[p].Meshes = append(baked.Passes[p].Meshes, i)
			}
		}
	}
	for i, node := range model.Nodes {
		if node.Tag {
			tag := scene.NewMatrixNode(node.Name, scene.None, *pose.NodeMatrix(i))
			tag.Tag = true
			baked.Nodes = append(baked.Nodes, tag)
		}
	}
	return baked
}
