// Package vecmath holds the arithmetic that anim's packages share and mathgl lacks.
package vecmath

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// To64 converts a vector to double precision.
func To64(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// To32 converts a vector to single precision.
func To32(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

// Unit normalises a vector. It returns zero for one with no direction.
func Unit(v mgl64.Vec3) mgl64.Vec3 {
	if length := v.Len(); length > 0 && !math.IsInf(length, 0) {
		return v.Mul(1 / length)
	}
	return mgl64.Vec3{}
}

// Triangle returns the vertices of triangle t of an index list.
func Triangle(indices []uint32, positions []mgl32.Vec3, t int) (a, b, c mgl64.Vec3) {
	vertices := indices[3*t : 3*t+3]
	return To64(positions[vertices[0]]), To64(positions[vertices[1]]), To64(positions[vertices[2]])
}

// Wrap brings a value into [0, period).
func Wrap(value, period float64) float64 {
	if period <= 0 {
		return 0
	}
	return value - period*math.Floor(value/period)
}
