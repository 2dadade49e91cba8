// Package dmf reads David's Model Format, version 1.
//
// The file is left-handed, so Z is negated and each triangle's winding is reversed. What the file says is also
// kept untouched, in the model's DMF.
package dmf

import (
	"bytes"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/alloc"
	"plinth/format/internal/fault"
	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

const magic = "DMF1"

// Matches reports whether decoded text begins as a DMF file does.
func Matches(decoded []byte) bool {
	decoded = bytes.TrimLeft(decoded, " \t\r\n")
	return len(decoded) >= len(magic) && bytes.EqualFold(decoded[:len(magic)], []byte(magic))
}

// Read is a reading.Func.
func Read(job *reading.Job, data []byte) (*scene.Model, error) {
	decoded := text.Decode(data)
	if !Matches(decoded) {
		return nil, job.Unsupported("line 1", "it begins with %s and not %q, so it is not David's Model Format; other programs use .dmf too",
			text.Quote(data[:min(len(data), 8)]), magic)
	}
	p, err := parse(job, decoded)
	if err != nil {
		return nil, err
	}
	if len(p.file.Bones) > geometry.MaxJoints {
		return nil, job.Fail("", "%w", fault.Limit("it has %d bones, and one skin can have %d", len(p.file.Bones), geometry.MaxJoints))
	}

	var recentrer geometry.Recentrer
	for i := range p.file.Parts {
		for c := range p.file.Parts[i].Corners {
			recentrer.Add(p.file.Parts[i].Corners[c].Position)
		}
	}
	origin := recentrer.Origin()
	model := &scene.Model{Orientation: mgl32.Ident4(), Origin: mgl64.Vec3{origin[0], origin[1], 0 - origin[2]}, DMF: &p.file}
	model.Meshes = make([]scene.Mesh, 0, len(p.file.Parts))
	model.Materials = make([]scene.Material, 0, len(p.file.Parts))
	addBones(job, model, origin)
	for i := range p.file.Parts {
		part := &p.file.Parts[i]
		mesh := buildMesh(part, origin)
		mesh.Material = i
		placed := scene.Part{Mesh: i, Node: scene.None, Skin: scene.None}
		if len(p.file.Bones) > 0 {
			addWeights(job, &mesh, part, len(p.file.Bones))
			placed.Skin = 0
		}
		model.Meshes = append(model.Meshes, mesh)
		model.Parts = append(model.Parts, placed)
		model.Materials = append(model.Materials, buildMaterial(job, part, p.file.FilterType))
	}
	for _, shape := range p.shapes {
		model.Shapes = append(model.Shapes, mirrorShape(shape))
	}
	return model, nil
}

func mirror(v mgl32.Vec3) mgl32.Vec3 { return mgl32.Vec3{v[0], v[1], 0 - v[2]} }

// mirrorAxes returns S * M * S, with S = diag(1, 1, -1).
func mirrorAxes(axes [3]mgl32.Vec3) [3]mgl32.Vec3 {
	return [3]mgl32.Vec3{mirror(axes[0]), mirror(axes[1]), mgl32.Vec3{}.Sub(mirror(axes[2]))}
}

func mirrorShape(shape scene.Shape) scene.Shape {
	shape.Position, shape.Axes = mirror(shape.Position), mirrorAxes(shape.Axes)
	for i, point := range shape.Points {
		shape.Points[i] = scene.ShapePoint{Position: mirror(point.Position), Direction: mirror(point.Direction)}
	}
	return shape
}

func buildMesh(part *scene.DMFPart, origin mgl64.Vec3) scene.Mesh {
	count := len(part.Corners)
	mesh := scene.Mesh{
		Name: part.Name, Indices: geometry.Sequence(count),
		Positions: alloc.Make[mgl32.Vec3](count), Normals: alloc.Make[mgl32.Vec3](count), Colors: alloc.Make[mgl32.Vec4](count),
		UVs: [][]mgl32.Vec2{alloc.Make[mgl32.Vec2](count), alloc.Make[mgl32.Vec2](count)},
	}
	if part.Detail.Min > 0 || part.Detail.Max < scene.MaxDetail {
		mesh.Detail = &part.Detail
	}
	for v := range part.Corners {
		vertex := &part.Corners[v]
		mesh.Positions[v] = mirror(geometry.Narrow(vertex.Position.Sub(origin)))
		mesh.Normals[v] = mirror(vertex.Normal)
		mesh.Colors[v], mesh.UVs[0][v], mesh.UVs[1][v] = vertex.Color, vertex.UV[0], vertex.UV[1]
	}
	for t := range count / 3 {
		mesh.Indices[3*t+1], mesh.Indices[3*t+2] = mesh.Indices[3*t+2], mesh.Indices[3*t+1]
		for v := 3 * t; v < 3*t+3; v++ {
			if mesh.Normals[v] == (mgl32.Vec3{}) {
				mesh.Normals[v] = geometry.FaceNormal(&mesh, t)
			}
		}
	}
	return mesh
}

// buildMaterial follows Shader[0], which decides what the texture channels mean. The other shader channels are
// passes such as the shadow's, and never give colour.
func buildMaterial(job *reading.Job, part *scene.DMFPart, filterType string) scene.Material {
	material := scene.NewMaterial(part.Name)
	if strings.EqualFold(strings.TrimSpace(filterType), "Alpha") {
		material.Alpha = scene.Blend
	}
	channel := func(index, uvSet int, optional bool) scene.Map {
		if strings.TrimSpace(part.Textures[index]) == "" {
			return scene.Map{}
		}
		ref := reading.TextureRef{Name: part.Textures[index], Where: job.At(reading.Line(part.Line)), Optional: optional}
		return scene.Map{Image: job.Texture(ref), UVSet: uvSet}
	}
	bumpy := func(name string) bool {
		name = strings.ToLower(name)
		return strings.Contains(name, "normal") || strings.Contains(name, "bump")
	}
	shader := strings.ToLower(strings.TrimSpace(part.Shaders[0]))
	if shader == "m_diffuse_0tex" {
		return material
	}
	material.Maps[scene.DiffuseMap] = channel(0, 0, false)
	switch {
	case shader == "m_diffuse_2tex":
		material.Maps[scene.LightMap] = channel(1, 1, false)
	case bumpy(shader):
		material.Maps[scene.NormalMap] = channel(1, 0, false)
	case bumpy(part.Textures[1]):
		// Real files keep such names from an earlier shader, long after the image is gone.
		material.Maps[scene.NormalMap] = channel(1, 0, true)
	}
	return material
}
