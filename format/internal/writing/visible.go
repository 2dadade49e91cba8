package writing

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/scene"
)

// VisibleModel returns a copy of the given model that has only the parts on view, each with the material that it is drawn with.
func (j *Job) VisibleModel() *scene.Model {
	model := *j.Source
	model.Parts, model.Passes = nil, nil
	model.Meshes, model.Materials = slices.Clone(model.Meshes), slices.Clone(model.Materials)
	if len(j.Source.Passes) > 0 {
		model.Variants = nil // they are the passes' materials, and not skins to choose from
	}
	ready := make([]bool, len(model.Meshes))
	var hidden []string
	for i, part := range j.Source.Parts {
		mesh, pass := &model.Meshes[part.Mesh], j.passOf(part.Mesh)
		if j.MaterialState.Hidden[i] || j.drawsNothing(part.Mesh) || pass == scene.None && len(j.Source.Passes) > 0 {
			hidden = append(hidden, model.MeshName(part.Mesh))
			continue
		}
		if len(mesh.Indices) == 0 {
			continue
		}
		model.Parts = append(model.Parts, part)
		if ready[part.Mesh] {
			continue
		}
		ready[part.Mesh], *mesh = true, Welded(*mesh)
		if pass != scene.None {
			mesh.Material = len(model.Materials)
			model.Materials = append(model.Materials, j.passMaterial(pass, part.Mesh))
		} else if j.MaterialState.Variant != scene.None {
			mesh.Material = j.Source.Variants[j.MaterialState.Variant].Materials[part.Mesh]
		}
	}
	if len(hidden) > 0 {
		j.ReportLoss("meshes that are not on view are left out: %s", ListNames(hidden))
	}
	return &model
}

func (j *Job) drawsNothing(mesh int) bool {
	return len(j.Source.Materials) > 0 && j.Source.MaterialOf(mesh, j.MaterialState.Variant).DrawsNothing()
}

// passOf returns the first pass that draws a mesh, or scene.None.
func (j *Job) passOf(mesh int) int {
	for i := range j.Source.Passes {
		if j.MaterialState.Passes[i].Enabled && slices.Contains(j.Source.Passes[i].Meshes, mesh) {
			return i
		}
	}
	return scene.None
}

// passMaterial folds a pass's shader and variables into a material.
func (j *Job) passMaterial(pass, mesh int) scene.Material {
	state, shader := &j.MaterialState.Passes[pass], j.Source.Passes[pass].Shader
	m, u := *j.Source.MaterialOf(mesh, state.Variant), &state.Uniforms
	m.Name = j.Source.MeshName(mesh)
	m.Color = modulate(m.Color, u.Color.Vec4(u.Alpha))
	m.Specular, m.Glossiness, m.Emission = m.Specular.Mul(u.Specular), u.Glossiness, m.Emission.Mul(u.Emission)
	if u.Alpha < 1 {
		m.Alpha = scene.Blend
	} else if u.AlphaLimit > 0 && m.Alpha != scene.Opaque {
		m.Alpha, m.AlphaLimit = scene.Mask, u.AlphaLimit
	}
	if shader >= scene.NonEmissiveShader || u.Emission == 0 {
		m.Emission, m.Maps[scene.EmissionMap] = mgl32.Vec3{}, scene.Map{}
	}
	if shader >= scene.MatteShader {
		m.Specular, m.Maps[scene.SpecularMap] = mgl32.Vec3{}, scene.Map{}
	}
	if shader == scene.UnlitShader {
		m.Equation, m.Maps[scene.NormalMap] = scene.Unlit, scene.Map{}
	}
	for kind := range m.Maps {
		m.Maps[kind].NoMips = false
		if u.OffsetUV != (mgl32.Vec2{}) {
			m.Maps[kind].Transform = new(mgl32.Translate2D(u.OffsetUV[0], u.OffsetUV[1]))
		}
	}
	return m
}

func modulate(a, b mgl32.Vec4) mgl32.Vec4 {
	return mgl32.Vec4{a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]}
}

// cloneAttributes copies the lists that geometry changes in place.
func cloneAttributes(mesh scene.Mesh) scene.Mesh {
	mesh.Indices, mesh.UVs = slices.Clone(mesh.Indices), slices.Clone(mesh.UVs)
	mesh.Weights, mesh.Targets = slices.Clone(mesh.Weights), slices.Clone(mesh.Targets)
	return mesh
}

// Welded joins the equal vertices of a mesh that shares none.
func Welded(mesh scene.Mesh) scene.Mesh {
	if mesh.Primitive == scene.Triangles && len(mesh.Positions) >= len(mesh.Indices) {
		mesh = cloneAttributes(mesh)
		geometry.Weld(&mesh)
	}
	return mesh
}

// AddNormals gives them to the meshes that have none, for a format that must have them.
func (j *Job) AddNormals() {
	for _, part := range j.Triangles() {
		if mesh := &j.Model.Meshes[part.Mesh]; len(mesh.Normals) == 0 {
			*mesh = cloneAttributes(*mesh)
			geometry.AddCreasedNormals(mesh)
		}
	}
}

// UnitNormals returns a mesh's normals at length 1, if it has any. One that has no direction gets that of its faces.
func UnitNormals(mesh *scene.Mesh) []mgl32.Vec3 {
	normals := slices.Clone(mesh.Normals)
	var smooth []mgl32.Vec3
	for v := range normals {
		normals[v] = geometry.Unit(normals[v])
		if normals[v] == (mgl32.Vec3{}) && mesh.Primitive == scene.Triangles {
			if smooth == nil {
				smooth = geometry.SharedNormals(mesh.Positions, mesh.Indices, geometry.Sequence(len(normals)))
			}
			normals[v] = smooth[v]
		}
		if normals[v] == (mgl32.Vec3{}) {
			normals[v] = mgl32.Vec3{0, 1, 0}
		}
	}
	return normals
}

// Deduplicate numbers the different values in order of appearance. It returns each value's number, and the values.
func Deduplicate[T comparable](values []T) (numbers []int, distinct []T) {
	known := make(map[T]int, len(values)/2)
	numbers = make([]int, len(values))
	for i, value := range values {
		number, seen := known[value]
		if !seen {
			number = len(distinct)
			distinct = append(distinct, value)
			known[value] = number
		}
		numbers[i] = number
	}
	return numbers, distinct
}
