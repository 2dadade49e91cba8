package writing

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/scene"
)

var white = mgl32.Vec4{1, 1, 1, 1}

// ToGamma and ToLinear are the sRGB transfer functions. They leave alpha alone.
func ToGamma(color mgl32.Vec4) mgl32.Vec4 {
	for i, c := range color[:3] {
		color[i] = 12.92 * c
		if c > 0.0031308 {
			color[i] = float32(1.055*math.Pow(float64(c), 1/2.4) - 0.055)
		}
	}
	return color
}

// ToLinear is the reverse of ToGamma.
func ToLinear(color mgl32.Vec4) mgl32.Vec4 {
	for i, c := range color[:3] {
		color[i] = c / 12.92
		if c > 0.04045 {
			color[i] = float32(math.Pow((float64(c)+0.055)/1.055, 2.4))
		}
	}
	return color
}

// Clamped brings a colour into 0..1.
func Clamped(color mgl32.Vec4) mgl32.Vec4 {
	for i, c := range color {
		color[i] = min(c, 1)
		if !(c > 0) {
			color[i] = 0
		}
	}
	return color
}

// ClassicMaterial returns the nearest material for the older formats. Its colours are in gamma space, and all its maps but the
// light map use the coordinates of UVs.
func (j *Job) ClassicMaterial(material *scene.Material) scene.Material {
	m, primary := *material, primaryMap(material)
	if m.Linear {
		m.Linear, m.Color = false, ToGamma(m.Color)
		m.Specular, m.Emission = ToGamma(m.Specular.Vec4(1)).Vec3(), ToGamma(m.Emission.Vec4(1)).Vec3()
	}
	switch m.Equation {
	case scene.MetalRough:
		m.Maps[scene.SpecularMap] = scene.Map{}
	case scene.SpecularGloss:
		m.Glossiness = exponentOf(1 - m.Glossiness)
	}
	if m.Alpha == scene.Opaque {
		m.Color[3] = 1
	}
	if m.Emission == (mgl32.Vec3{}) {
		m.Maps[scene.EmissionMap] = scene.Map{}
	}
	for kind, use := range m.Maps[:scene.LightMap] {
		if !sameUVs(use, primary) {
			m.Maps[kind] = scene.Map{}
		}
	}
	m.Maps[scene.NormalMap].Image = j.GreenUp(m.Maps[scene.NormalMap].Image)
	return m
}

// exponentOf and RoughnessOf match a highlight's width under Phong and under GGX: exponent = 2 / roughness^4 - 2.
func exponentOf(roughness float32) float32 {
	return float32(min(max(2/math.Pow(float64(roughness), 4)-2, 1), 1000))
}

// RoughnessOf is the reverse of exponentOf.
func RoughnessOf(exponent float32) float32 {
	return float32(math.Pow(2/(float64(max(exponent, 0))+2), 0.25))
}

// Diffuse returns the image of a classic material's colour, for a format that has no other way to give one. It is
// nil for plain white.
func (j *Job) Diffuse(m *scene.Material) *scene.Image {
	return j.tinted(m.Maps[scene.DiffuseMap].Image, m.Color, m.Alpha == scene.Opaque)
}

// Tinted returns one of a classic material's other maps times its colour, or nil if the colour is black.
func (j *Job) Tinted(img *scene.Image, color mgl32.Vec3) *scene.Image {
	if color == (mgl32.Vec3{}) {
		return nil
	}
	return j.tinted(cmp.Or(img, j.WhiteImage()), color.Vec4(1), false)
}

// primaryMap returns the map whose coordinates a format with one set gets.
func primaryMap(material *scene.Material) scene.Map {
	for _, use := range material.Maps[:scene.LightMap] {
		if use.Image != nil {
			return use
		}
	}
	return scene.Map{}
}

func sameUVs(a, b scene.Map) bool {
	return a.UVSet == b.UVSet && (a.Transform == b.Transform || a.Transform != nil && b.Transform != nil && *a.Transform == *b.Transform)
}

// UVs returns a mesh's texture coordinates for a format that has one set and no transforms.
func (j *Job) UVs(mesh *scene.Mesh) []mgl32.Vec2 {
	return TransformedUVs(mesh, primaryMap(&j.Model.Materials[mesh.Material]))
}

// TransformedUVs returns where each vertex lies on a map: at (0, 0) if the mesh lacks the set.
func TransformedUVs(mesh *scene.Mesh, use scene.Map) []mgl32.Vec2 {
	uvs := make([]mgl32.Vec2, len(mesh.Positions))
	if use.UVSet < len(mesh.UVs) {
		copy(uvs, mesh.UVs[use.UVSet])
	}
	for v, uv := range uvs {
		if use.Transform != nil {
			uvs[v] = use.Transform.Mul3x1(uv.Vec3(1)).Vec2()
		}
		if !geometry.Finite(uvs[v][:]) {
			uvs[v] = mgl32.Vec2{}
		}
	}
	return uvs
}

// VertexColor returns a vertex's colour in gamma space, times another.
func (j *Job) VertexColor(mesh *scene.Mesh, vertex uint32, tint mgl32.Vec4) mgl32.Vec4 {
	switch {
	case len(mesh.Colors) == 0 || mesh.Colors[vertex] == white:
		return tint
	case j.Model.Materials[mesh.Material].Linear:
		return modulate(ToGamma(mesh.Colors[vertex]), tint)
	default:
		return modulate(mesh.Colors[vertex], tint)
	}
}
