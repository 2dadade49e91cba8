package dmf

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/geometry"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// forbidden are the characters that the grammar keeps out of names.
const forbidden = `<>()[]{}*?"|`

// describe returns what a DMF file would say of a model from another format.
func describe(job *writing.Job) *scene.DMF {
	job.ReportLossesExcept(writing.Bones | writing.Tags | writing.Shapes | writing.VertexColors | writing.Materials | writing.NormalMaps | writing.LightMaps | writing.Transparency)
	// The engine takes a texture's name as a file's, and a name has only the letters of Windows-1252.
	job.Stem = inLatin1(job.Stem)
	origin := job.Model.Origin
	job.Model.Origin = mgl64.Vec3{} // vertices have the digits to take it themselves
	rig := job.NewRig(false, func(int) bool { return false })
	file := &scene.DMF{FilterType: "None", CullingType: "AABB", BoundMultiplier: 1, Bones: describeBones(rig, geometry.Narrow(origin))}
	textures := textureNames{job, map[*scene.Image]string{}}
	for i := range rig.Meshes {
		mesh := &rig.Meshes[i]
		material := job.ClassicMaterial(&job.Model.Materials[mesh.Material])
		if material.Alpha != scene.Opaque {
			file.FilterType = "Alpha"
		}
		part := textures.part(mesh.Name, &material)
		part.Corners = describeVertices(job, mesh, &material, file.Bones, origin)
		file.Parts = append(file.Parts, part)
	}
	return file
}

func inLatin1(name string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxLatin1 {
			return '_'
		}
		return r
	}, name)
}

// textureNames writes each image once. The format names it without an extension.
type textureNames struct {
	job   *writing.Job
	names map[*scene.Image]string
}

func (t textureNames) of(img *scene.Image, suffix string) string {
	if writing.IsPlaceholder(img) {
		t.job.ReportMissingImage(img)
		return writing.ReplaceForbidden(writing.ImageStem(img.Name), forbidden)
	}
	if t.names[img] == "" {
		file := t.job.AddImage(t.job.NewImageStem(inLatin1(writing.ImageStem(img.Name)))+suffix, img)
		t.names[img] = strings.TrimSuffix(file, path.Ext(file))
	}
	return t.names[img]
}

func (t textureNames) part(name string, m *scene.Material) scene.DMFPart {
	part := scene.DMFPart{Name: writing.ReplaceForbidden(name, forbidden), Detail: scene.DetailRange{Max: scene.MaxDetail}}
	for channel := range part.Overrides {
		part.Overrides[channel] = scene.None
	}
	light, normals, used := m.Maps[scene.LightMap].Image, m.Maps[scene.NormalMap].Image, 0
	if m.Equation != scene.Classic && light != nil {
		t.job.ReportLoss("an occlusion map is not a light map, so it is left out")
		light = nil
	}
	if diffuse := m.Maps[scene.DiffuseMap].Image; diffuse != nil || light != nil || normals != nil {
		part.Textures[0], used = t.of(cmp.Or(diffuse, t.job.WhiteImage()), ""), 1
	}
	if light != nil {
		part.Textures[1], used = t.of(light, ""), 2
		if normals != nil {
			t.job.ReportLoss("a part of DMF has a light map or a normal map, so the latter is left out")
		}
	} else if normals != nil {
		part.Textures[1] = t.of(normals, "_Normal")
	}
	part.Shaders[0], part.Shaders[1] = "M_Diffuse_"+strconv.Itoa(used)+"Tex", "M_Shadow_Solid"
	return part
}

func describeVertices(job *writing.Job, mesh *writing.RigMesh, material *scene.Material, bones []scene.DMFBone, origin mgl64.Vec3) []scene.DMFCorner {
	uvs, normals := job.UVs(&mesh.Mesh), writing.UnitNormals(&mesh.Mesh)
	second := material.Maps[scene.LightMap]
	if second.Image == nil {
		second = scene.Map{UVSet: 1}
	}
	lightUVs := writing.TransformedUVs(&mesh.Mesh, second)
	vertices := make([]scene.DMFCorner, len(mesh.Indices))
	for i := range vertices {
		v, c := mesh.Indices[i-i%3+[]int{0, 2, 1}[i%3]], &vertices[i]
		c.Color, c.UV = job.VertexColor(&mesh.Mesh, v, material.Color), [2]mgl32.Vec2{uvs[v], lightUVs[v]}
		for axis, number := range mirror(mesh.Positions[v]) {
			// By way of its text, so that it has no more digits than a float32.
			c.Position[axis], _ = strconv.ParseFloat(string(writing.AppendNumber(nil, number)), 64)
		}
		c.Position = c.Position.Add(mgl64.Vec3{origin[0], origin[1], -origin[2]})
		c.Normal = mirror(geometry.FaceNormal(&mesh.Mesh, i/3))
		if len(normals) > 0 {
			c.Normal = mirror(normals[v])
		}
		if len(mesh.Influences[v]) > 1 {
			job.ReportLoss("a vertex of DMF follows one bone, so each keeps only its heaviest weight")
		}
		if index := mesh.Influences[v][0].Joint; index != scene.None {
			c.HasBone = true
			c.Bone = inBoneSpace(&bones[index], geometry.Narrow(c.Position).Sub(bones[index].ObjectSpace)).Vec4(float32(index))
		}
	}
	return vertices
}

func inBoneSpace(bone *scene.DMFBone, offset mgl32.Vec3) mgl32.Vec3 {
	return matrixOf(boneAxes(bone)).Transpose().Mul3x1(offset)
}

// describeBones points each bone at its first child. One with none carries on as its parent does, for half as far.
func describeBones(rig *writing.Rig, origin mgl32.Vec3) []scene.DMFBone {
	bones := make([]scene.DMFBone, len(rig.Joints))
	toTail := make([]mgl32.Vec3, len(bones))
	for i, joint := range slices.Backward(rig.Joints) {
		bones[i] = scene.DMFBone{
			Name: writing.ReplaceForbidden(joint.Name, forbidden), Parent: joint.Parent,
			ObjectSpace: mirror(joint.Bind.Translation.Add(origin)), HasObjectSpace: true, YAxis: mirror(joint.Bind.Rotation.Rotate(mgl32.Vec3{0, 1, 0})),
		}
		if joint.Parent != scene.None {
			toTail[joint.Parent] = cmp.Or(mirror(joint.Bind.Translation.Sub(rig.Joints[joint.Parent].Bind.Translation)), toTail[joint.Parent])
		}
	}
	for i := range bones {
		bone := &bones[i]
		bone.ParentSpace = bone.ObjectSpace
		if bone.Parent != scene.None {
			parent := &bones[bone.Parent]
			toTail[i] = cmp.Or(toTail[i], toTail[bone.Parent].Mul(0.5))
			bone.ParentSpace = inBoneSpace(parent, bone.ObjectSpace.Sub(parent.ObjectSpace)).Sub(mgl32.Vec3{0, 0, parent.Length})
		}
		bone.ZAxis, bone.Length = toTail[i], cmp.Or(toTail[i].Len(), 1)
		axes := boneAxes(bone)
		bone.YAxis, bone.ZAxis = axes[1], axes[2]
	}
	return bones
}
