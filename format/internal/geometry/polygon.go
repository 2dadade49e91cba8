package geometry

import (
	"math"
	"slices"

	"plinth/format/internal/reading"

	"github.com/go-gl/mathgl/mgl64"
)

// Ear clipping takes the square of a polygon's vertices, or worse. So that a file takes no more than a multiple of its
// size, each vertex pays for so many comparisons, and there are some to spare. Beyond that, polygons are fans.
const comparisonsEach, spareComparisons = 64, 20_000_000

// A Triangulator triangulates the polygons of one file, by ear clipping.
type Triangulator struct {
	// inexact says that a concave polygon was cut as if it were convex.
	inexact bool
	spent   int
	left    []int
}

var inexactPolygons = reading.Warning("obj-polygons", "Triangulate the mesh when exporting.")

// Report warns if any polygon was not triangulated exactly.
func (t *Triangulator) Report(job *reading.Job) {
	if t.inexact {
		job.Add(inexactPolygons, job.At(""), "its concave polygons are too large to triangulate exactly, so some of their triangles overlap")
	}
}

// Cut makes triangles of a polygon, which may be concave or not quite flat. They have its own winding.
func (t *Triangulator) Cut(outline []mgl64.Vec3, triangle func(a, b, c int)) {
	t.spent -= comparisonsEach * len(outline)
	if len(outline) == 4 && isConvexQuad((*[4]mgl64.Vec3)(outline)) {
		triangle(0, 1, 2)
		triangle(0, 2, 3)
		return
	}
	var normal mgl64.Vec3
	for i := 2; i < len(outline); i++ {
		normal = normal.Add(outline[i-1].Sub(outline[0]).Cross(outline[i].Sub(outline[0])))
	}
	// orientation is positive where the way from a through b to c turns as the polygon does.
	orientation := func(a, b, c int) float64 {
		return outline[b].Sub(outline[a]).Cross(outline[c].Sub(outline[a])).Dot(normal)
	}
	count, concave := len(outline), false
	for i := range outline {
		concave = concave || orientation(i, (i+1)%count, (i+2)%count) < 0
	}
	if !concave || math.IsNaN(normal.Len()) {
		for i := 2; i < count; i++ {
			triangle(0, i-1, i)
		}
		return
	}

	t.left = t.left[:0]
	for i := range count {
		t.left = append(t.left, i)
	}
	for left, at, misses := t.left, 0, 0; len(left) >= 3; {
		t.spent += len(left)
		if t.spent > spareComparisons {
			for i := 2; i < len(left); i++ {
				triangle(left[0], left[i-1], left[i])
			}
			t.spent, t.inexact = spareComparisons, true
			return
		}
		at %= len(left)
		a, b, c := left[(at+len(left)-1)%len(left)], left[at], left[(at+1)%len(left)]
		isEar := orientation(a, b, c) > 0 && !slices.ContainsFunc(left, func(p int) bool {
			// A bridge to a hole visits its ends twice, and those do not block the ear.
			return outline[p] != outline[a] && outline[p] != outline[b] && outline[p] != outline[c] &&
				orientation(a, b, p) >= 0 && orientation(b, c, p) >= 0 && orientation(c, a, p) >= 0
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

// isConvexQuad is the quick answer for the commonest polygon.
func isConvexQuad(quad *[4]mgl64.Vec3) bool {
	side := func(from, to int) (x, y, z float64) {
		return quad[to][0] - quad[from][0], quad[to][1] - quad[from][1], quad[to][2] - quad[from][2]
	}
	ax, ay, az := side(0, 2)
	bx, by, bz := side(1, 3)
	nx, ny, nz := ay*bz-az*by, az*bx-ax*bz, ax*by-ay*bx
	for i := range 4 {
		ax, ay, az = side(i, (i+1)&3)
		bx, by, bz = side(i, (i+2)&3)
		if (ay*bz-az*by)*nx+(az*bx-ax*bz)*ny+(ax*by-ay*bx)*nz < 0 {
			return false
		}
	}
	return true
}
