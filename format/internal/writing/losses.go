package writing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// Features is a set of things that a model may have, and a format may hold.
type Features uint32

// The features.
const (
	Clips Features = 1 << iota
	Bones
	Morphs
	Tags
	States
	Passes
	Skins
	Shapes
	LinesAndPoints
	VertexColors
	UVSets
	Materials
	NormalMaps
	SpecularMaps
	Emission
	LightMaps
	MetalRoughness // metalness and roughness
	Wrapping
	DoubleSided
	Transparency
	AlphaTest
	Unlit
	Deformers
	Channels // a DMF's
	Physical
	LightsAndCameras
	Parameters
	Metadata
	Attributes
	ShaderScripts
)

// ReportLossesExcept tells of what the model has beyond the features that the format holds.
func (j *Job) ReportLossesExcept(held Features) {
	var lost []string
	check := func(feature Features, has bool, what string) {
		if has && held&feature == 0 {
			lost = append(lost, what)
		}
	}
	count := func(feature Features, number int, what string) {
		if number != 1 {
			what += "s"
		}
		check(feature, number > 0, fmt.Sprint(number, " ", what))
	}
	model := j.Model
	anyMesh := func(has func(*scene.Mesh) bool) bool {
		return slices.ContainsFunc(model.Parts, func(p scene.Part) bool { return has(&model.Meshes[p.Mesh]) })
	}
	anyMaterial := func(has func(*scene.Material) bool) bool {
		return anyMesh(func(m *scene.Mesh) bool { return has(&model.Materials[m.Material]) })
	}
	anyMap := func(has func(scene.Map) bool) bool {
		return anyMaterial(func(m *scene.Material) bool {
			return slices.ContainsFunc(m.Maps[:], func(use scene.Map) bool { return use.Image != nil && has(use) })
		})
	}
	hasMap := func(kind scene.MapKind) bool {
		return anyMaterial(func(m *scene.Material) bool { return m.Maps[kind].Image != nil })
	}

	count(Clips, len(model.Clips), "clip")
	count(Bones, model.BoneCount(), "bone")
	check(Morphs, anyMesh(func(m *scene.Mesh) bool { return len(m.Targets) > 0 }), "morph targets or vertex frames")
	check(Tags, slices.ContainsFunc(model.Nodes, func(n scene.Node) bool { return n.Tag }), "tags")
	count(States, len(model.States), "state")
	count(States, len(model.Timelines), "timeline")
	count(States, len(model.Spinners), "rotation variable")
	check(Deformers, len(model.Deformers.Flexes)+len(model.Deformers.Splines) > 0, "flex springs and spline bones")
	check(Passes, slices.ContainsFunc(j.Source.Passes, func(p scene.Pass) bool { return p.Name != "" || p.Custom != nil }), "passes and shaders")
	check(ShaderScripts, anyMaterial(func(m *scene.Material) bool { return m.Script != nil }), "shader stages, of which one image is kept")
	count(Skins, len(model.Variants)-1, "other skin")
	count(Shapes, len(model.Shapes), "collision shape")
	check(LinesAndPoints, anyMesh(func(m *scene.Mesh) bool { return m.Primitive != scene.Triangles }), "lines and points")
	check(VertexColors, anyMesh(Colored), "vertex colours")
	check(Channels, model.DMF != nil, "shader channels, overrides and user vectors")
	count(LightsAndCameras, len(model.Lights), "light")
	count(LightsAndCameras, len(model.Cameras), "camera")
	check(Parameters, len(model.Parameters) > 0, "animation of materials, lights and cameras")
	check(Attributes, anyMesh(func(m *scene.Mesh) bool { return len(m.Attributes) > 0 }), "further vertex attributes")
	check(Metadata, model.Metadata.Copyright != "", "copyright notice")
	check(Metadata, hasExtras(model), "custom properties")
	if held&Materials == 0 {
		check(Materials, anyMap(func(scene.Map) bool { return true }), "textures")
		check(Materials, anyMaterial(func(m *scene.Material) bool { return m.Name != "" }), "materials")
	} else {
		check(NormalMaps, hasMap(scene.NormalMap), "normal maps")
		check(SpecularMaps, anyMaterial(func(m *scene.Material) bool {
			return m.Maps[scene.SpecularMap].Image != nil && m.Equation != scene.MetalRough
		}), "specular maps")
		check(Emission, anyMaterial(func(m *scene.Material) bool { return m.Emission != mgl32.Vec3{} }), "emission")
		check(LightMaps, hasMap(scene.LightMap), "light or occlusion maps")
		check(MetalRoughness, anyMaterial(func(m *scene.Material) bool { return m.Equation == scene.MetalRough }), "metalness and roughness")
		check(Physical, anyMaterial(func(m *scene.Material) bool { return m.Physical != nil }), "transmission, clearcoat and other material extensions")
		check(UVSets, anyMaterial(mixesUVs), "maps with different texture coordinates")
		check(Wrapping, anyMap(func(m scene.Map) bool { return m.WrapU != scene.Repeat || m.WrapV != scene.Repeat }), "clamped or mirrored textures")
		check(DoubleSided, anyMaterial(func(m *scene.Material) bool { return m.DoubleSided }), "back faces")
		check(Unlit, anyMaterial(func(m *scene.Material) bool { return m.Equation == scene.Unlit }), "unlit materials")
		check(Transparency, anyMesh(func(m *scene.Mesh) bool { return isTransparent(m, &model.Materials[m.Material]) }), "transparency")
		check(AlphaTest, held&Transparency != 0 && anyMesh(func(m *scene.Mesh) bool {
			return model.Materials[m.Material].Alpha == scene.Mask && isTransparent(m, &model.Materials[m.Material])
		}), "alpha cut-offs, so those surfaces blend")
	}
	const never = 0 // no format that is written has them
	check(never, len(model.Controllers) > 0, "bone controllers")
	check(never, len(model.Hitboxes) > 0, "hitboxes")
	check(never, slices.ContainsFunc(model.Clips, func(c scene.Clip) bool { return len(c.Events) > 0 }), "animation events")
	if len(lost) > 0 {
		j.ReportLoss("%s cannot hold the model's %s", j.Title, strings.Join(lost, "; "))
	}
	// No format that is written has them. One without bones gets the vertices as they are posed.
	if held&Bones != 0 && slices.ContainsFunc(model.Parts, func(p scene.Part) bool { return p.Skin != scene.None && model.Skins[p.Skin].DualQuaternion }) {
		j.ReportLoss("%s cannot hold dual-quaternion skinning, so the skin is blended linearly, and twisted joints get thinner", j.Title)
	}
	if len(model.Unread) > 0 {
		j.ReportLoss("what Plinth has not read of the source is left out: %s", strings.Join(model.Unread, ", "))
	}
}

func hasExtras(model *scene.Model) bool {
	return model.Metadata.Extras+model.Metadata.AssetExtras+model.Metadata.SceneExtras != "" ||
		slices.ContainsFunc(model.Nodes, func(n scene.Node) bool { return n.Extras != "" }) ||
		slices.ContainsFunc(model.Meshes, func(m scene.Mesh) bool { return m.Extras != "" }) ||
		slices.ContainsFunc(model.Materials, func(m scene.Material) bool { return m.Extras != "" }) ||
		slices.ContainsFunc(model.Clips, func(c scene.Clip) bool { return c.Extras != "" })
}

func isTransparent(mesh *scene.Mesh, material *scene.Material) bool {
	diffuse := material.Maps[scene.DiffuseMap].Image
	return material.Alpha != scene.Opaque && (material.Color[3] < 1 || diffuse != nil && !diffuse.Opaque ||
		!material.IgnoreVertexAlpha && slices.ContainsFunc(mesh.Colors, func(c mgl32.Vec4) bool { return c[3] < 1 }))
}

// Colored reports whether any of a mesh's vertices is not white.
func Colored(mesh *scene.Mesh) bool {
	return slices.ContainsFunc(mesh.Colors, func(c mgl32.Vec4) bool { return c != white })
}

func mixesUVs(material *scene.Material) bool {
	primary := primaryMap(material)
	return slices.ContainsFunc(material.Maps[:scene.LightMap], func(m scene.Map) bool { return m.Image != nil && !sameUVs(m, primary) })
}
