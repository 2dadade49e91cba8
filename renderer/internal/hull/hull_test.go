package hull

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

// lattice has n points along each axis that it spans, from 0 to 2.
func lattice(nx, ny, nz int) (points []mgl32.Vec3) {
	at := func(i, n int) float32 { return 2 * float32(i) / float32(max(1, n-1)) }
	for i := range nx * ny * nz {
		points = append(points, mgl32.Vec3{at(i%nx, nx), at(i/nx%ny, ny), at(i/nx/ny, nz)})
	}
	return points
}

func measure(points []mgl32.Vec3, h Hull) (edges, area, volume float32) {
	for _, e := range h.Edges {
		edges += points[e[0]].Sub(points[e[1]]).Len()
	}
	for _, f := range h.Faces {
		a, b, c := points[f[0]], points[f[1]], points[f[2]]
		area, volume = area+b.Sub(a).Cross(c.Sub(a)).Len()/2, volume+a.Dot(b.Cross(c))/6
	}
	return edges, area, volume
}

func TestSolidsPolygonsAndLines(t *testing.T) {
	for _, tc := range []struct {
		name                string
		points              []mgl32.Vec3
		edges, area, volume float32
	}{
		{"a cube full of points, each twice", append(lattice(5, 4, 3), lattice(5, 4, 3)...), 12 * 2, 6 * 4, 8},
		{"an octahedron", []mgl32.Vec3{{}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}, 12 * math.Sqrt2, 4 * 1.7320508, 4.0 / 3},
		{"a square", lattice(4, 1, 4), 4 * 2, 4, 0},
		{"a line", lattice(1, 5, 1), 2, 0, 0},
		{"a point", lattice(1, 1, 1), 0, 0, 0},
		{"nothing", nil, 0, 0, 0},
	} {
		edges, area, volume := measure(tc.points, Of(tc.points))
		if got, want := (mgl32.Vec3{edges, area, volume}), (mgl32.Vec3{tc.edges, tc.area, tc.volume}); !(got.Sub(want).Len() < 1e-4) {
			t.Errorf("%s: the edges' length, the area and the volume are %v, want %v", tc.name, got, want)
		}
	}
}

func TestRandomHullsAreClosedAndHoldEveryPoint(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 90 {
		points := make([]mgl32.Vec3, 12+random.IntN(200))
		turn := mgl32.QuatRotate(random.Float32(), mgl32.Vec3{0.6, 0.8, 0})
		for i := range points {
			points[i] = (mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5})
			switch round % 3 {
			case 1:
				points[i] = points[i].Normalize()
			case 2: // many lie in one plane, but for rounding
				points[i] = turn.Rotate(mgl32.Vec3{float32(random.IntN(4)), float32(random.IntN(4)), float32(random.IntN(4))})
			}
		}
		h, uses := Of(points), map[[2]int]int{}
		for _, f := range h.Faces {
			normal := points[f[1]].Sub(points[f[0]]).Cross(points[f[2]].Sub(points[f[0]]))
			for i, p := range points {
				if above := p.Sub(points[f[0]]).Dot(normal); !(above < 1e-4) {
					t.Fatalf("round %d: point %d is %g outside the face %v", round, i, above, f)
				}
			}
			for i := range f {
				uses[[2]int{f[i], f[(i+1)%3]}]++
			}
		}
		for edge, count := range uses {
			if count != 1 || uses[[2]int{edge[1], edge[0]}] != 1 {
				t.Fatalf("round %d: the hull is open at %v", round, edge)
			}
		}
		if len(h.Faces) < 4 {
			t.Fatalf("round %d: there are %d faces", round, len(h.Faces))
		}
	}
}
