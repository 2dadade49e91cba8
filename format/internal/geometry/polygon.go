package geometry

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"plinth/format/internal/reading"

	"github.com/go-gl/mathgl/mgl64"
)

// Ear clipping takes the square of a polygon's vertices, or worse. So that a file takes no more than a multiple of its
// size, each vertex pays for so many comparisons, and there are some to spare. Beyond that, polygons are fans.
const comparisonsEach, spareComparisons = 64, 20_000_000

// straightness is the height over the length below which three vertices lie on a line, as far as float32 can tell.
const straightness = 1e-6

// A Triangulator triangulates the polygons of one file, by ear clipping.
type Triangulator struct {
	// inexact says that a concave polygon was cut as if it were convex.
	inexact bool
	spent   int
	reflex  []int
	ring    []ringLink // by vertex
}

// A ringLink joins a vertex to its neighbours in what is left of a polygon.
type ringLink struct {
	previous, next int
	clipped        bool
}

var inexactPolygons = reading.Warning("obj-polygons", "Triangulate the mesh when exporting.")

// Report warns if any polygon was not triangulated exactly.
func (t *Triangulator) Report(job *reading.Job) {
	if t.inexact {
		job.Add(inexactPolygons, job.At(""), "its concave polygons are too large to triangulate exactly, so some of their triangles overlap")
	}
}

// Triangulate takes a polygon that may be concave or not quite flat. The triangles have its winding.
func (t *Triangulator) Triangulate(outline []mgl64.Vec3, triangle func(a, b, c int)) {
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
	// orientation is positive where the way from a through b to c turns as the polygon does, and 0 where it is straight.
	orientation := func(a, b, c int) float64 {
		ab, ac := outline[b].Sub(outline[a]), outline[c].Sub(outline[a])
		cross, length := ab.Cross(ac), max(ab.Dot(ab), ac.Dot(ac))
		if cross.Dot(cross) <= straightness*straightness*length*length {
			return 0
		}
		return cross.Dot(normal)
	}
	count := len(outline)
	t.reflex = t.reflex[:0]
	for i := range outline {
		if orientation((i+count-1)%count, i, (i+1)%count) <= 0 { // a fan over a straight vertex has a triangle of no area
			t.reflex = append(t.reflex, i)
		}
	}
	if len(t.reflex) == 0 || math.IsNaN(normal.Len()) {
		for i := 2; i < count; i++ {
			triangle(0, i-1, i)
		}
		return
	}
	t.clipEars(outline, normal, orientation, triangle)
}

// clipEars tests an ear only against the reflex vertices, since if any vertex lies in it, one of those does. They are
// sorted along an axis, so that only those beside the ear are looked at.
func (t *Triangulator) clipEars(outline []mgl64.Vec3, normal mgl64.Vec3, orientation func(a, b, c int) float64, triangle func(a, b, c int)) {
	axis := 0
	if math.Abs(normal[0]) > max(math.Abs(normal[1]), math.Abs(normal[2])) {
		axis = 1
	}
	slices.SortFunc(t.reflex, func(a, b int) int { return cmp.Compare(outline[a][axis], outline[b][axis]) })
	count := len(outline)
	t.ring = t.ring[:0]
	for i := range count {
		t.ring = append(t.ring, ringLink{previous: (i + count - 1) % count, next: (i + 1) % count})
	}
	isEar := func(a, b, c int) bool {
		low, high := min(outline[a][axis], outline[b][axis], outline[c][axis]), max(outline[a][axis], outline[b][axis], outline[c][axis])
		first := sort.Search(len(t.reflex), func(i int) bool { return outline[t.reflex[i]][axis] >= low })
		for _, p := range t.reflex[first:] {
			t.spent++
			if outline[p][axis] > high {
				break
			}
			// A bridge to a hole visits its ends twice, and those do not block the ear.
			if !t.ring[p].clipped && outline[p] != outline[a] && outline[p] != outline[b] && outline[p] != outline[c] &&
				orientation(a, b, p) >= 0 && orientation(b, c, p) >= 0 && orientation(c, a, p) >= 0 {
				return false
			}
		}
		return true
	}
	for b, misses := 0, 0; count >= 3; {
		a, c := t.ring[b].previous, t.ring[b].next
		t.spent++
		switch {
		case t.spent > spareComparisons: // the rest is a fan
			t.spent, t.inexact = spareComparisons, true
		case orientation(a, b, c) > 0 && isEar(a, b, c):
			misses = 0
		case misses < count:
			misses++
			b = c
			continue
		default: // it crosses itself and has no ears, so the rest is clipped anyhow
		}
		triangle(a, b, c)
		t.ring[a].next, t.ring[c].previous, t.ring[b].clipped = c, a, true
		count--
		b = c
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
		if (ay*bz-az*by)*nx+(az*bx-ax*bz)*ny+(ax*by-ay*bx)*nz <= straightness*(nx*nx+ny*ny+nz*nz) {
			return false
		}
	}
	return true
}
