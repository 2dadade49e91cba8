package ibl

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Harmonics give irradiance over pi, roughly, as the factors of 1, x, y, z, xy, yz, zx, xx - zz and 3yy - 1. The first
// is the mean radiance.
type Harmonics [9]mgl32.Vec3

// harmonics projects on the spherical harmonics of the first three bands, which a cosine lobe scales by 1, 2/3 and 1/4.
func (t *tree) harmonics() (factors Harmonics) {
	scales := [9]float32{1, 2, 2, 2, 15.0 / 4, 15.0 / 4, 15.0 / 4, 15.0 / 16, 5.0 / 16}
	for _, c := range t[2] {
		x, y, z := c.direction.Elem()
		for i, basis := range [9]float32{1, x, y, z, x * y, y * z, z * x, x*x - z*z, 3*y*y - 1} {
			factors[i] = factors[i].Add(c.power.Mul(basis * scales[i] / (4 * math.Pi)))
		}
	}
	return factors
}

// Turned takes the cosine and the sine of a rotation about +Y, counter-clockwise from above.
func (h Harmonics) Turned(cos, sin float32) Harmonics {
	sum := func(a float32, i int, b float32, j int) mgl32.Vec3 { return h[i].Mul(a).Add(h[j].Mul(b)) }
	cosTwice := cos*cos - sin*sin
	sinTwice := 2 * cos * sin
	return Harmonics{
		h[0],
		sum(cos, 1, sin, 3), h[2], sum(-sin, 1, cos, 3),
		sum(cos, 4, sin, 5), sum(-sin, 4, cos, 5),
		sum(cosTwice, 6, -2*sinTwice, 7), sum(sinTwice/2, 6, cosTwice, 7),
		h[8],
	}
}

// Grey reports whether the three channels are the same.
func (h Harmonics) Grey() bool {
	return !slices.ContainsFunc(h[:], func(factor mgl32.Vec3) bool { return factor[0] != factor[1] || factor[0] != factor[2] })
}
