package cluster

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// hills is a grid of side by side squares, that far across.
func hills(side int, size float32) *scene.Mesh {
	mesh := &scene.Mesh{}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range (side + 1) * (side + 1) {
		x := float32(i%(side+1)) / float32(side)
		z := float32(i/(side+1)) / float32(side)
		y := 0.1*float32(math.Sin(float64(9*x+5*z))) + 0.2*random.Float32()/float32(side)
		mesh.Positions = append(mesh.Positions, mgl32.Vec3{x, y, z}.Mul(size))
		if x < 1 && z < 1 {
			at := uint32(i)
			next := uint32(i + side + 1)
			mesh.Indices = append(mesh.Indices, at, next, at+1, at+1, next, next+1)
		}
	}
	return mesh
}

func TestAClusterBoundsItsTrianglesAtAnyScale(t *testing.T) {
	wide := func(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
	for _, size := range []float32{1e-25, 1e-6, 1, 1e6, 1e25} {
		mesh := hills(99, size)
		indices, clusters := Split(mesh, scene.BoundsOf(mesh.Positions))
		if len(indices) != len(mesh.Indices) {
			t.Fatalf("%d indices became %d", len(mesh.Indices), len(indices))
		}
		narrow := 0
		for first := 0; first < len(indices); first += 3 {
			c := &clusters[first/3/Size]
			var corners [3]mgl64.Vec3
			for k := range corners {
				corners[k] = wide(mesh.Positions[indices[first+k]])
				if !(corners[k].Sub(wide(c.center)).Len() <= 1.0001*float64(c.radius)) {
					t.Fatalf("size %g: %v lies outside %+v", size, corners[k], *c)
				}
			}
			normal := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Normalize()
			if c.sine < 1 {
				narrow++
				if normal.Dot(wide(c.axis)) < 0 || normal.Cross(wide(c.axis)).Len() > float64(c.sine) {
					t.Fatalf("size %g: the normal %v lies outside %+v", size, normal, *c)
				}
			}
		}
		if narrow < len(indices)/3/2 {
			t.Errorf("size %g: only %d triangles are in clusters that can face away", size, narrow)
		}
	}
}

func TestTheSortIsStableAcrossWorkers(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	keys := make([]uint32, 450_001)
	indices := make([]uint32, 3*len(keys))
	for i := range indices {
		indices[i] = uint32(i)
		keys[i/3] = random.Uint32N(6 * cells)
	}
	want := slices.Clone(indices)
	slices.SortFunc(want, func(a, b uint32) int { return cmp.Or(cmp.Compare(keys[a/3], keys[b/3]), cmp.Compare(a, b)) })
	if !slices.Equal(sorted(indices, keys), want) {
		t.Error("the triangles are not in the order of their keys, and then of the file")
	}
}

func BenchmarkSplitAMillionTriangles(b *testing.B) {
	mesh := hills(707, 1)
	box := scene.BoundsOf(mesh.Positions)
	for b.Loop() {
		Split(mesh, box)
	}
}
