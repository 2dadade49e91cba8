package geometry

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// mostClipped bounds ear clipping, whose work grows with the square of the corners or worse. Larger polygons are fans.
const mostClipped = 2048

// Triangulate cuts a polygon, which may be concave or not quite flat, into triangles of its own winding.
func Triangulate(outline []mgl64.Vec3, triangle func(a, b, c int)) {
	var normal mgl64.Vec3
	for i := 2; i < len(outline); i++ {
		normal = normal.Add(outline[i-1].Sub(outline[0]).Cross(outline[i].Sub(outline[0])))
	}
	// bend is positive where the way from a through b to c turns as the polygon does.
	bend := func(a, b, c int) float64 {
		return outline[b].Sub(outline[a]).Cross(outline[c].Sub(outline[a])).Dot(normal)
	}
	count, concave := len(outline), false
	for i := range outline {
		concave = concave || bend(i, (i+1)%count, (i+2)%count) < 0
	}
	if !concave || count > mostClipped || math.IsNaN(normal.Len()) {
		for i := 2; i < count; i++ {
			triangle(0, i-1, i)
		}
		return
	}

	left := make([]int, count)
	for i := range left {
		left[i] = i
	}
	for at, misses := 0, 0; len(left) >= 3; {
		at %= len(left)
		a, b, c := left[(at+len(left)-1)%len(left)], left[at], left[(at+1)%len(left)]
		isEar := bend(a, b, c) > 0 && !slices.ContainsFunc(left, func(p int) bool {
			// A bridge to a hole visits its ends twice, and those do not block the ear.
			return outline[p] != outline[a] && outline[p] != outline[b] && outline[p] != outline[c] &&
				bend(a, b, p) >= 0 && bend(b, c, p) >= 0 && bend(c, a, p) >= 0
		})
		switch {
		case isEar:
			misses = 0
		case misses < len(left):
			at, misses = at+1, misses+1
			continue
		default: // it crosses itself and has no ears, so the rest is cut anyhow
		}
		triangle(a, b, c)
		left = slices.Delete(left, at, at+1)
	}
}
