package world

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// minPickAlpha is the least alpha of a surface that can be clicked.
const minPickAlpha = 0.02

// A surfacePoint is a point of a triangle of a mesh.
type surfacePoint struct {
	vertices    [3]uint32
	barycentric [3]float32
}

// passesAlphaTest reports whether a mesh can be seen at a point, which it cannot between the strands of hair, or once
// it has faded.
func passesAlphaTest(in *Instance, mesh int, at surfacePoint) bool {
	m := in.Model
	if len(m.Passes) == 0 {
		material := m.MaterialOf(mesh, in.Materials.Variant)
		return material.Alpha == scene.Opaque || at.alpha(&m.Meshes[mesh], material, mgl32.Vec2{}) >= max(material.AlphaLimit, minPickAlpha)
	}
	for i := range m.Passes {
		pass, state := &m.Passes[i], &in.Materials.Passes[i]
		if !state.Enabled || !slices.Contains(pass.Meshes, mesh) {
			continue
		}
		u := &state.Uniforms
		alpha := at.alpha(&m.Meshes[mesh], m.MaterialOf(mesh, state.Variant), u.OffsetUV)
		ignoresAlpha := pass.Custom != nil || pass.Source != scene.SourceAlpha // or may
		if ignoresAlpha || alpha >= u.AlphaLimit && alpha*u.Alpha >= minPickAlpha {
			return true
		}
	}
	return false
}

func (at surfacePoint) alpha(mesh *scene.Mesh, material *scene.Material, offset mgl32.Vec2) float32 {
	use := &material.Maps[scene.DiffuseMap]
	var uv mgl32.Vec2
	alpha := material.Color[3]
	for i, v := range at.vertices {
		if use.UVSet < len(mesh.UVs) && len(mesh.UVs[use.UVSet]) > 0 {
			uv = uv.Add(mesh.UVs[use.UVSet][v].Mul(at.barycentric[i]))
		}
		if len(mesh.Colors) > 0 {
			alpha -= material.Color[3] * at.barycentric[i] * (1 - mesh.Colors[v][3])
		}
	}
	if use.Image == nil || use.Image.Pixels == nil { // a translucent one keeps its pixels
		return alpha
	}
	if use.Transform != nil {
		uv = use.Transform.Mul3x1(uv.Vec3(1)).Vec2()
	}
	uv, size := uv.Add(offset), use.Image.Size()
	return alpha * float32(use.Image.Pixels.NRGBAAt(texelAt(uv[0], size.X, use.WrapU), texelAt(uv[1], size.Y, use.WrapV)).A) / 255
}

func texelAt(coordinate float32, texels int, wrap scene.Wrap) int {
	at := float64(coordinate)
	switch wrap {
	case scene.Repeat:
		at -= math.Floor(at)
	case scene.Mirror:
		at = math.Abs(math.Remainder(at, 2))
	}
	return min(max(int(at*float64(texels)), 0), texels-1)
}
