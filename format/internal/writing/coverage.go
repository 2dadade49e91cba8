package writing

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// SolidAlpha returns the alpha mode that a package's mesh needs. The engine blends everything and writes depth, while
// other programs sort what blends, and show the inside of a body through its skin. So a surface blends only if much of it
// is translucent, and not for the soft edge of a cut-out or for texels that it does not use.
func SolidAlpha(mesh *scene.Mesh, material *scene.Material) scene.AlphaMode {
	const clear, solid, mostTranslucent = 16, 240, 0.1
	use := material.Maps[scene.DiffuseMap]
	fades := !material.IgnoreVertexAlpha && slices.ContainsFunc(mesh.Colors, func(c mgl32.Vec4) bool { return c[3] < 1 })
	if material.Alpha != scene.Blend || material.Color[3] < 1 || fades || use.Image == nil || mesh.Primitive != scene.Triangles {
		return material.Alpha
	}
	var holes, translucent, opaque float64
	for alpha, area := range alphaAreas(mesh, use) {
		switch {
		case alpha < clear:
			holes += area
		case alpha < solid:
			translucent += area
		default:
			opaque += area
		}
	}
	switch {
	case translucent > mostTranslucent*(translucent+opaque):
		return scene.Blend
	case holes+translucent > 0:
		return scene.Mask
	}
	return scene.Opaque
}

// alphaAreas returns how much of a mesh's surface has each alpha of a map that repeats. It samples each triangle on a
// grid, about once a texel.
func alphaAreas(mesh *scene.Mesh, use scene.Map) (areas [256]float64) {
	const finestGrid = 64
	pixels, uvs := use.Image.Pixels, TransformedUVs(mesh, use)
	size := pixels.Rect.Size()
	texel := func(coordinate float32, texels int) int {
		return min(int((float64(coordinate)-math.Floor(float64(coordinate)))*float64(texels)), texels-1)
	}
	for corners := range slices.Chunk(mesh.Indices, 3) {
		a, origin := mesh.Positions[corners[0]], uvs[corners[0]]
		area := float64(mesh.Positions[corners[1]].Sub(a).Cross(mesh.Positions[corners[2]].Sub(a)).Len())
		toB, toC := uvs[corners[1]].Sub(origin), uvs[corners[2]].Sub(origin)
		longest := max(toB.Len(), toC.Len()) * float32(max(size.X, size.Y))
		if !(longest < 1e9) {
			continue
		}
		steps := min(max(int(longest), 1), finestGrid)
		for i := range steps {
			for k := range steps - i {
				uv := origin.Add(toB.Mul((float32(i) + 1./3) / float32(steps))).Add(toC.Mul((float32(k) + 1./3) / float32(steps)))
				areas[pixels.NRGBAAt(texel(uv[0], size.X), texel(uv[1], size.Y)).A] += area / float64(steps*(steps+1))
			}
		}
	}
	return areas
}
