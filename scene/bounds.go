package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Bounds is an axis-aligned bounding box.
type Bounds struct{ Min, Max mgl32.Vec3 }

// EmptyBounds returns a box that holds nothing.
func EmptyBounds() Bounds {
	const far = math.MaxFloat32
	return Bounds{Min: mgl32.Vec3{far, far, far}, Max: mgl32.Vec3{-far, -far, -far}}
}

// BoundsOf returns the box around some points.
func BoundsOf(points []mgl32.Vec3) Bounds {
	box := EmptyBounds()
	// The compiler keeps these in registers, as it does not an array.
	left, bottom, back, right, top, front := box.Min[0], box.Min[1], box.Min[2], box.Max[0], box.Max[1], box.Max[2]
	for i := range points {
		p := &points[i]
		left, right = extendRange(left, right, p[0])
		bottom, top = extendRange(bottom, top, p[1])
		back, front = extendRange(back, front, p[2])
	}
	return Bounds{Min: mgl32.Vec3{left, bottom, back}, Max: mgl32.Vec3{right, top, front}}
}

// extendRange ignores a NaN, as min and max would not.
func extendRange(low, high, v float32) (float32, float32) {
	if v < low {
		low = v
	}
	if v > high {
		high = v
	}
	return low, high
}

// Empty reports whether the box holds nothing.
func (b Bounds) Empty() bool { return b.Min[0] > b.Max[0] }

// Add grows the box to hold a point.
func (b *Bounds) Add(p mgl32.Vec3) {
	for axis, v := range p {
		if v < b.Min[axis] {
			b.Min[axis] = v
		}
		if v > b.Max[axis] {
			b.Max[axis] = v
		}
	}
}

// Join grows the box to its union with another.
func (b *Bounds) Join(other Bounds) {
	if !other.Empty() {
		b.Add(other.Min)
		b.Add(other.Max)
	}
}

// Center returns the middle of the box.
func (b Bounds) Center() mgl32.Vec3 { return b.Min.Add(b.Max).Mul(0.5) }

// Size returns the lengths of the box's sides.
func (b Bounds) Size() mgl32.Vec3 { return b.Max.Sub(b.Min) }

// Radius returns that of the box's bounding sphere.
func (b Bounds) Radius() float32 {
	size := b.Size()
	return float32(math.Hypot(math.Hypot(float64(size[0]), float64(size[1])), float64(size[2])) / 2)
}

// Transformed returns the box around this one after an affine matrix.
func (b Bounds) Transformed(m *mgl32.Mat4) Bounds {
	if b.Empty() {
		return b
	}
	center := TransformPoint(m, b.Center())
	half := b.Size().Mul(0.5)
	var extent mgl32.Vec3
	for row := range 3 {
		extent[row] = mgl32.Abs(m[row])*half[0] + mgl32.Abs(m[4+row])*half[1] + mgl32.Abs(m[8+row])*half[2]
	}
	return Bounds{Min: center.Sub(extent), Max: center.Add(extent)}
}

// Corners returns the eight corners. Bit 0 of the index picks the high side in X, bit 1 in Y and bit 2 in Z.
func (b Bounds) Corners() (corners [8]mgl32.Vec3) {
	for i := range corners {
		corners[i] = b.Min
		for axis := range 3 {
			if i>>axis&1 != 0 {
				corners[i][axis] = b.Max[axis]
			}
		}
	}
	return corners
}
