// Package geometry holds the mesh work that readers share: weights, normals, tangents, welding and checks.
package geometry

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/reading"
	"plinth/scene"
)

// Check refuses a model that would crash or blank the stages after it. Readers find most faults first, with a
// better place to name.
func Check(job *reading.Job, model *scene.Model) error {
	drawn := slices.ContainsFunc(model.Parts, func(part scene.Part) bool { return len(model.Meshes[part.Mesh].Indices) > 0 })
	if !drawn && model.BoneCount() == 0 && len(model.Shapes) == 0 {
		return job.Unsupported("", "it holds no mesh and no skeleton")
	}
	if !drawn {
		model.Parts = nil
	}
	if err := job.CheckTriangles("", TriangleCount(model)); err != nil {
		return err
	}
	for i := range model.Meshes {
		if isValid(&model.Meshes[i]) {
			continue
		}
		place := fmt.Sprintf("mesh %q", model.MeshName(i))
		if err := checkMesh(job, place, &model.Meshes[i]); err != nil {
			return job.Fail(place, "%w", err)
		}
	}
	for i := range model.Nodes {
		if node := &model.Nodes[i]; !Finite(node.Matrix[:]) {
			return job.Fail(fmt.Sprintf("node %q", node.Name), "its transform is not a finite number")
		}
	}
	for _, skin := range model.Skins {
		for j := range skin.Joints {
			if !Finite(skin.Joints[j].InverseBind[:]) {
				return job.Fail(fmt.Sprintf("joint %d", j), "its bind matrix is not a finite number")
			}
		}
	}
	CheckClips(job, model)
	return nil
}

// TriangleCount counts each instance.
func TriangleCount(model *scene.Model) (count int) {
	for _, part := range model.Parts {
		count += model.Meshes[part.Mesh].TriangleCount()
	}
	return count
}

var brokenClip = reading.Error("clip-unreadable", "Export the animation again.")

// CheckClips drops the channels that cannot be sampled.
func CheckClips(job *reading.Job, model *scene.Model) {
	for i := range model.Clips {
		clip := &model.Clips[i]
		clip.Channels = slices.DeleteFunc(clip.Channels, func(c scene.Channel) bool {
			bad := !Finite(c.Times) || !Finite(c.Values) || !slices.IsSorted(c.Times)
			if bad {
				job.Add(brokenClip, job.At(fmt.Sprintf("clip %q", model.ClipName(i))),
					"the keys of node %q are out of order or not numbers, so it stays at rest", model.Nodes[c.Node].Name)
			}
			return bad || len(c.Times) == 0
		})
		clip.ParameterChannels = slices.DeleteFunc(clip.ParameterChannels, func(c scene.ParameterChannel) bool {
			bad := !Finite(c.Times) || !Finite(c.Values) || !slices.IsSorted(c.Times)
			if bad {
				job.Add(brokenClip, job.At(fmt.Sprintf("clip %q", model.ClipName(i))),
					"the keys of a material, a light or a camera are out of order or not numbers, so it stays at rest")
			}
			return bad
		})
		if !(clip.Duration >= 0) || math.IsInf(clip.Duration, 0) {
			clip.Duration = 0
		}
		trimClip(job, model, i)
	}
}

var brokenVertices = reading.Error("vertices-invalid", "Clean the mesh up, and export it again.")

func dropNonFinite(mesh *scene.Mesh) {
	var kept []uint32
	for primitive := range slices.Chunk(mesh.Indices, mesh.Primitive.Corners()) {
		if !slices.ContainsFunc(primitive, func(v uint32) bool { return !Finite(mesh.Positions[v][:]) }) {
			kept = append(kept, primitive...)
		}
	}
	mesh.Indices = Sequence(len(kept))
	gather(mesh, kept)
}

// isValid is the quick way to know that checkMesh would find nothing.
func isValid(mesh *scene.Mesh) bool {
	return InRange(mesh.Indices, len(mesh.Positions)) && allFinite(mesh.Positions) && allFinite(mesh.Normals) &&
		!slices.ContainsFunc(mesh.Targets, func(t scene.Target) bool { return !allFinite(t.Positions) })
}

// InRange reports whether all the indices are below count.
func InRange(indices []uint32, count int) bool {
	var signs int64
	for _, index := range indices {
		signs |= int64(count) - 1 - int64(index)
	}
	return signs >= 0
}

func allFinite(vectors []mgl32.Vec3) bool {
	var carries uint32
	for i := range vectors {
		v := &vectors[i]
		carries |= carry(v[0]) | carry(v[1]) | carry(v[2])
	}
	return carries>>31 == 0
}

// carry has its top bit set for a NaN or an infinity, whose exponent is all ones.
func carry(number float32) uint32 { return math.Float32bits(number)&0x7f800000 + 0x00800000 }

func checkMesh(job *reading.Job, place string, mesh *scene.Mesh) error {
	for i, index := range mesh.Indices {
		if int(index) >= len(mesh.Positions) {
			return fmt.Errorf("index %d uses vertex %d of %d", i, index, len(mesh.Positions))
		}
	}
	if first := slices.IndexFunc(mesh.Positions, func(p mgl32.Vec3) bool { return !Finite(p[:]) }); first >= 0 {
		dropNonFinite(mesh)
		if len(mesh.Indices) == 0 {
			return fmt.Errorf("the position of vertex %d is not a finite number", first)
		}
		job.Add(brokenVertices, job.At(place), "some positions are not finite numbers, first that of vertex %d; what uses them is left out", first)
	}
	for _, target := range mesh.Targets {
		for i := range target.Positions {
			if !Finite(target.Positions[i][:]) {
				return fmt.Errorf("the position of vertex %d in target %q is not a finite number", target.VertexOf(i), target.Name)
			}
		}
	}
	for v := range mesh.Normals {
		if !Finite(mesh.Normals[v][:]) {
			mesh.Normals[v] = mgl32.Vec3{} // drawn with the face's normal
		}
	}
	return nil
}

// Finite reports whether none of the numbers is NaN or infinite.
func Finite(numbers []float32) bool {
	var carries uint32
	for _, n := range numbers {
		carries |= carry(n)
	}
	return carries>>31 == 0
}

// Finish does what has to wait for the textures: it gives tangents to the meshes that have a normal map, and
// stops blending what turned out to be opaque.
func Finish(model *scene.Model) {
	translucent, anisotropic := make([]bool, len(model.Materials)), make([]bool, len(model.Materials))
	for _, p := range model.Parameters { // what a material may become
		switch p.Field {
		case scene.BaseColorField:
			translucent[p.Index] = true
		case scene.AnisotropyField:
			anisotropic[p.Index] = true
		}
	}
	for i := range model.Meshes {
		mesh := &model.Meshes[i]
		materials := []int{mesh.Material}
		for _, variant := range model.Variants {
			materials = append(materials, variant.Materials[i])
		}
		fades := slices.ContainsFunc(mesh.Colors, func(c mgl32.Vec4) bool { return c[3] < 1 })
		for _, m := range materials {
			translucent[m] = translucent[m] || fades && !model.Materials[m].IgnoreVertexAlpha
			if set, needed := model.Materials[m].TangentUVSet(); (needed || anisotropic[m]) && len(mesh.Tangents) == 0 {
				addTangents(mesh, set)
			}
		}
	}
	for m := range model.Materials {
		material := &model.Materials[m]
		diffuse := material.Maps[scene.DiffuseMap].Image
		if material.Alpha == scene.Blend && !translucent[m] && material.Color[3] >= 1 && (diffuse == nil || diffuse.Opaque) {
			material.Alpha = scene.Opaque
		}
		// In the formats that do not say whether alpha is opacity, an image with none at all shows that it is not.
		if material.Alpha == scene.Blend && !material.Linear && diffuse != nil && Invisible(diffuse) {
			material.Alpha = scene.Opaque
		}
	}
}

// Invisible reports whether an image is known to be clear all over.
func Invisible(image *scene.Image) bool {
	if image.Opaque || image.Pixels == nil {
		return false
	}
	for i := 3; i < len(image.Pixels.Pix); i += 4 {
		if image.Pixels.Pix[i] != 0 {
			return false
		}
	}
	return true
}
