// Package cluster splits a large mesh into runs of neighbouring triangles that face about the same way, so that whole
// runs can be left out of a picture. Neighbours also share their vertices while those are still in the GPU's cache.
package cluster

import (
	"math"
	"runtime"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/parallel"
	"plinth/scene"
)

const (
	// Size is how many triangles a cluster has, but for the last.
	Size = 128
	// The mesh's box is cut into a grid with this many bits to a side.
	cellBits = 5
	cells    = 1 << (3 * cellBits)
)

// A Cluster bounds its triangles by a sphere, and their normals by a cone.
type Cluster struct {
	center mgl32.Vec3
	radius float32
	axis   mgl32.Vec3
	sine   float32 // of the cone's half angle; above 1 if that is past a right angle
}

// mortonBits puts two zeros after each bit of a cell's coordinate, for Morton's order.
var mortonBits = func() (table [1 << cellBits]uint32) {
	for i := range table {
		for bit := range cellBits {
			table[i] |= uint32(i>>bit&1) << (3 * bit)
		}
	}
	return table
}()

// A vector is kept in registers, as mathgl's arrays are not. Its methods are small enough to be inlined.
type vector struct{ x, y, z float32 }

// from returns the way from an origin to a point, scaled.
func from(origin vector, point *mgl32.Vec3, scale float32) vector {
	return vector{(point[0] - origin.x) * scale, (point[1] - origin.y) * scale, (point[2] - origin.z) * scale}
}

func (a vector) sub(b vector) vector { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }

func (a vector) dot(b vector) float32 { return a.x*b.x + a.y*b.y + a.z*b.z }

func (a vector) cross(b vector) vector {
	return vector{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// dominantAxis returns which of the six directions along the axes is nearest.
func dominantAxis(x, y, z float32) uint32 {
	side, most := uint32(0), x
	if y*y > most*most {
		side, most = 2, y
	}
	if z*z > most*most {
		side, most = 4, z
	}
	return side + math.Float32bits(most)>>31
}

// Split returns the mesh's triangles in a new order, and the clusters that they make in it. The box is the mesh's.
func Split(mesh *scene.Mesh, box scene.Bounds) (indices []uint32, clusters []Cluster) {
	points, triangles, size := mesh.Positions, len(mesh.Indices)/3, box.Size()
	// Lengths are measured in cells, so that their fourth powers stay within a float32.
	scale := (1<<cellBits - 0.01) / max(size[0], size[1], size[2])
	keys := make([]uint32, triangles)
	parallel.Ranges(triangles, func(first, end int) { sortKeys(keys[first:end], points, mesh.Indices[3*first:], box.Min, scale) })
	indices = sorted(mesh.Indices, keys)
	clusters = make([]Cluster, (triangles+Size-1)/Size)
	parallel.Ranges(len(clusters), func(first, end int) {
		for i := first; i < end; i++ {
			clusters[i] = boundCluster(points, indices[3*Size*i:min(3*Size*(i+1), len(indices))], scale)
		}
	})
	return indices, clusters
}

// sortKeys order triangles by the way they face, and then by their first corner's cell.
func sortKeys(keys []uint32, points []mgl32.Vec3, indices []uint32, corner mgl32.Vec3, scale float32) {
	const last = len(mortonBits) - 1
	origin := vector{corner[0], corner[1], corner[2]}
	for t := range keys {
		corners := indices[3*t : 3*t+3]
		a := from(origin, &points[corners[0]], scale)
		normal := from(origin, &points[corners[1]], scale).sub(a).cross(from(origin, &points[corners[2]], scale).sub(a))
		cell := mortonBits[int(a.x)&last] | mortonBits[int(a.y)&last]<<1 | mortonBits[int(a.z)&last]<<2
		keys[t] = dominantAxis(normal.x, normal.y, normal.z)*cells | cell
	}
}

// sorted is a stable counting sort of the triangles. Each worker takes a run of them, and has counts of its own.
func sorted(indices, keys []uint32) []uint32 {
	const keyCount = 6 * cells
	const maxWorkers = 8
	workers := min(1+len(keys)/keyCount, runtime.GOMAXPROCS(0), maxWorkers) // fewer triangles would not pay for their counts
	firstOf := func(worker int) int { return len(keys) * worker / workers }
	next := make([][keyCount]uint32, workers) // where a worker's next triangle of each key goes
	parallel.For(workers, func(worker int) {
		counts := &next[worker]
		for _, key := range keys[firstOf(worker):firstOf(worker+1)] {
			counts[key] += 3
		}
	})
	var total uint32
	for key := range keyCount {
		for worker := range next {
			count := next[worker][key]
			next[worker][key] = total
			total += count
		}
	}
	out := make([]uint32, total)
	parallel.For(workers, func(worker int) {
		places := &next[worker]
		for t, end := firstOf(worker), firstOf(worker+1); t < end; t++ {
			*(*[3]uint32)(out[places[keys[t]]:]) = [3]uint32(indices[3*t:])
			places[keys[t]] += 3
		}
	})
	return out
}

func boundCluster(points []mgl32.Vec3, indices []uint32, scale float32) Cluster {
	// The middle of a few corners is a good enough centre, and the radius then takes a comparison that seldom holds.
	center := scene.BoundsOf([]mgl32.Vec3{points[indices[0]], points[indices[len(indices)/2]], points[indices[len(indices)-1]]}).Center()
	origin := vector{center[0], center[1], center[2]}
	var normals [Size]vector
	var square float32
	count := 0
	for corners := indices; len(corners) >= 3; corners = corners[3:] {
		a := from(origin, &points[corners[0]], scale)
		b := from(origin, &points[corners[1]], scale)
		c := from(origin, &points[corners[2]], scale)
		if a.dot(a) > square || b.dot(b) > square || c.dot(c) > square {
			square = max(a.dot(a), b.dot(b), c.dot(c))
		}
		normals[count] = b.sub(a).cross(c.sub(a))
		if normals[count].dot(normals[count]) > 0 {
			count++
		}
	}
	var sum vector
	for i, n := range normals[:count] {
		inverse := 1 / float32(math.Sqrt(float64(n.dot(n))))
		n = vector{n.x * inverse, n.y * inverse, n.z * inverse}
		normals[i] = n
		sum = vector{sum.x + n.x, sum.y + n.y, sum.z + n.z}
	}
	cluster := Cluster{center: center, radius: float32(math.Sqrt(float64(square))) / scale, axis: mgl32.Vec3{sum.x, sum.y, sum.z}.Normalize(), sine: 2}
	axis := vector{cluster.axis[0], cluster.axis[1], cluster.axis[2]}
	cosine := float32(1)
	for _, n := range normals[:count] {
		if along := n.dot(axis); !(along >= cosine) {
			cosine = along
		}
	}
	if count > 0 && cosine > 0 {
		const rounding = 1e-2
		cluster.sine = float32(math.Sqrt(float64(1-cosine*cosine))) + rounding
	}
	return cluster
}

// A View is a camera, in some space.
type View struct {
	eye    mgl32.Vec4    // a position, or with w = 0 the direction toward an orthographic camera
	planes [4]mgl32.Vec4 // the frustum's sides, facing inward
}

// NewView returns the camera in the viewer's space.
func NewView(camera scene.Camera, aspect float32) View {
	v := View{eye: camera.Eye().Vec4(1)}
	if camera.Orthographic {
		v.eye = camera.Axes().Col(2).Vec4(0)
	}
	clip := camera.Projection(aspect, scene.EmptyBounds()).Mul4(camera.View())
	for i := range v.planes {
		v.planes[i] = clip.Row(3).Add(clip.Row(i / 2).Mul(float32(1 - i%2*2)))
	}
	return v
}

// ToLocal returns the view in the local space of a local-to-world matrix. It reports whether there is one.
func (v View) ToLocal(matrix *mgl32.Mat4) (View, bool) {
	inverse, transposed := matrix.Inv(), matrix.Transpose()
	v.eye = inverse.Mul4x1(v.eye)
	if v.eye[3] < 0.5 {
		v.eye[3] = 0
	}
	for i, side := range v.planes {
		side = transposed.Mul4x1(side)
		v.planes[i] = side.Mul(1 / side.Vec3().Len())
	}
	return v, inverse != mgl32.Mat4{}
}

// OutsideFrustum reports whether a cluster lies wholly outside the picture.
func (v *View) OutsideFrustum(c *Cluster) bool {
	for i := range v.planes {
		if s := &v.planes[i]; s[0]*c.center[0]+s[1]*c.center[1]+s[2]*c.center[2]+s[3] < -c.radius {
			return true
		}
	}
	return false
}

// BackFacing reports whether all of a cluster's triangles face away.
func (v *View) BackFacing(c *Cluster) bool {
	w := v.eye[3]
	x, y, z := w*c.center[0]-v.eye[0], w*c.center[1]-v.eye[1], w*c.center[2]-v.eye[2]
	distance := float32(math.Sqrt(float64(x*x + y*y + z*z)))
	return x*c.axis[0]+y*c.axis[1]+z*c.axis[2] > c.sine*distance+w*c.radius
}

// Box returns one that holds the cluster.
func (c *Cluster) Box() scene.Bounds {
	halfSize := mgl32.Vec3{c.radius, c.radius, c.radius}
	return scene.Bounds{Min: c.center.Sub(halfSize), Max: c.center.Add(halfSize)}
}
