package geometry

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/alloc"
)

// A PointSet numbers distinct points in order of appearance. Its zero value is ready for Reset.
type PointSet struct {
	Points []mgl32.Vec3
	// table is open-addressed. A slot holds a number plus one, and in the bits that are left, some of the point's hash.
	table []uint32
	seed  [2]uint64 // random, so that no file can be made to collide
	ahead uint32    // keeps the loads that only warm the cache
}

// Reset empties the set, and makes room for that many points. More may be added.
func (s *PointSet) Reset(expected int) {
	if s.table == nil || expected > cap(s.Points) {
		s.Points = alloc.Make[mgl32.Vec3](expected)
		s.table = alloc.Make[uint32](2 << bits.Len(uint(expected)))
	} else {
		clear(s.table)
	}
	s.Points, s.seed = s.Points[:0], [2]uint64{rand.Uint64(), rand.Uint64()}
}

// hash is the same for 0 and -0, since adding 0 makes the one of the other.
func (s *PointSet) hash(x, y, z float32) uint32 {
	high, low := bits.Mul64(uint64(math.Float32bits(x+0))<<32^uint64(math.Float32bits(y+0))^s.seed[0], uint64(math.Float32bits(z+0))^s.seed[1])
	return uint32((high ^ low) * 0x9e3779b97f4a7c15 >> 32)
}

// same takes a NaN as equal to itself. Otherwise each would be a new point with the same hash.
func same(a, b float32) bool { return a == b || math.Float32bits(a+0) == math.Float32bits(b+0) }

// Add returns a point's number.
func (s *PointSet) Add(x, y, z float32) uint32 {
	table, hash := s.table, s.hash(x, y, z)
	mask := uint32(len(table) - 1)
	slot := hash & mask
	for ; table[slot] != 0; slot = (slot + 1) & mask {
		if entry := table[slot] ^ hash&^mask; entry <= mask {
			if p := &s.Points[entry-1]; same(p[0], x) && same(p[1], y) && same(p[2], z) {
				return entry - 1
			}
		}
	}
	if len(s.Points) == cap(s.Points) {
		s.grow()
		return s.Add(x, y, z)
	}
	s.Points = append(s.Points, mgl32.Vec3{x, y, z})
	table[slot] = hash&^mask | uint32(len(s.Points))
	return uint32(len(s.Points) - 1)
}

func (s *PointSet) grow() {
	points := s.Points
	s.Reset(2*len(points) + 16)
	for i := range points {
		s.Add(points[i][0], points[i][1], points[i][2])
	}
}

// Number adds the points, and puts each one's number in the list.
func (s *PointSet) Number(numbers []uint32, points []mgl32.Vec3) {
	const batch = 64
	for from := 0; from < len(points); from += batch {
		some := points[from:min(len(points), from+batch)]
		// A large table is not in the cache. These loads do not depend on one another, so they are waited for together.
		var ahead uint32
		for i := range some {
			ahead += s.table[s.hash(some[i][0], some[i][1], some[i][2])&uint32(len(s.table)-1)]
		}
		s.ahead += ahead
		for i := range some {
			numbers[from+i] = s.Add(some[i][0], some[i][1], some[i][2])
		}
	}
}
