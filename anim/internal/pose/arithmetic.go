package pose

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// This file is the inner loop of posing. The compiler keeps mathgl's arrays in memory and copies them at every call, so
// these functions work on plain numbers and write their results in place.

// A quaternion is an mgl32.Quat that fits in registers.
type quaternion struct{ x, y, z, w float32 }

func quaternionOf(q *mgl32.Quat) quaternion { return quaternion{q.V[0], q.V[1], q.V[2], q.W} }

func (q quaternion) store(dst *mgl32.Quat) { dst.V[0], dst.V[1], dst.V[2], dst.W = q.x, q.y, q.z, q.w }

func (q quaternion) quat() mgl32.Quat { return mgl32.Quat{V: mgl32.Vec3{q.x, q.y, q.z}, W: q.w} }

func (q quaternion) dot(p quaternion) float32 { return q.x*p.x + q.y*p.y + q.z*p.z + q.w*p.w }

func (q quaternion) nearlyUnit() bool {
	const tolerance = 1e-4
	squared := q.dot(q)
	return squared > 1-tolerance && squared < 1+tolerance
}

// renormalized takes one step of Newton's method, which is enough for a quaternion that is nearly of unit length.
func (q quaternion) renormalized() quaternion {
	scale := 1.5 - 0.5*q.dot(q)
	return quaternion{q.x * scale, q.y * scale, q.z * scale, q.w * scale}
}

// minSeriesCosine is that of half a turn of 52 degrees. Up to there, slerpWeight is as exact as a float32.
const minSeriesCosine = 0.9

// slerp writes a unit quaternion on the shorter arc between two rotations.
func slerp(dst *mgl32.Quat, from, to quaternion, t float32) {
	if from == to {
		if from.nearlyUnit() {
			from.renormalized().store(dst)
		} else {
			*dst = from.quat().Normalize()
		}
		return
	}
	cosine, sign := from.dot(to), float32(1)
	if cosine < 0 {
		cosine, sign = -cosine, -1
	}
	if cosine < minSeriesCosine || !from.nearlyUnit() || !to.nearlyUnit() {
		*dst = mgl32.QuatSlerp(from.quat(), to.quat(), t)
		return
	}
	a, b := slerpWeight(1-t, cosine-1), sign*slerpWeight(t, cosine-1)
	quaternion{a*from.x + b*to.x, a*from.y + b*to.y, a*from.z + b*to.z, a*from.w + b*to.w}.renormalized().store(dst)
}

// slerpWeight returns sin(t * angle) / sin(angle), by its power series in x = cos(angle) - 1. Term i is the one before it
// times x * (t*t - i*i) / (i * (2i + 1)).
func slerpWeight(t, x float32) float32 {
	tt := t * t
	return t * (1 + x*(tt-1)*(1.0/3)*(1+x*(tt-4)*(1.0/10)*(1+x*(tt-9)*(1.0/21)*(1+x*(tt-16)*(1.0/36)))))
}

// lerp writes a linear interpolation. Dst may be one of its ends.
func lerp(dst, from, to *mgl32.Vec3, t float32) {
	dst[0] = from[0] + (to[0]-from[0])*t
	dst[1] = from[1] + (to[1]-from[1])*t
	dst[2] = from[2] + (to[2]-from[2])*t
}

// compose writes what the transform's Matrix method returns.
func compose(dst *mgl32.Mat4, t *scene.Transform) {
	x, y, z, w := t.Rotation.V[0], t.Rotation.V[1], t.Rotation.V[2], t.Rotation.W
	xx, yy, zz := 2*x*x, 2*y*y, 2*z*z
	xy, xz, yz := 2*x*y, 2*x*z, 2*y*z
	wx, wy, wz := 2*w*x, 2*w*y, 2*w*z
	sx, sy, sz := t.Scale[0], t.Scale[1], t.Scale[2]
	dst[0], dst[1], dst[2], dst[3] = (1-yy-zz)*sx, (xy+wz)*sx, (xz-wy)*sx, 0
	dst[4], dst[5], dst[6], dst[7] = (xy-wz)*sy, (1-xx-zz)*sy, (yz+wx)*sy, 0
	dst[8], dst[9], dst[10], dst[11] = (xz+wy)*sz, (yz-wx)*sz, (1-xx-yy)*sz, 0
	dst[12], dst[13], dst[14], dst[15] = t.Translation[0], t.Translation[1], t.Translation[2], 1
}

// affine reports whether the last row is 0, 0, 0, 1. A file's own matrices may have any.
func affine(m *mgl32.Mat4) bool { return m[3] == 0 && m[7] == 0 && m[11] == 0 && m[15] == 1 }

// multiply writes a times b. Dst may be b, but not a.
func multiply(dst, a, b *mgl32.Mat4) {
	if !affine(a) || !affine(b) {
		*dst = a.Mul4(*b)
		return
	}
	a0, a1, a2, a4, a5, a6, a8, a9, a10 := a[0], a[1], a[2], a[4], a[5], a[6], a[8], a[9], a[10]
	x, y, z := b[0], b[1], b[2]
	dst[0], dst[1], dst[2], dst[3] = a0*x+a4*y+a8*z, a1*x+a5*y+a9*z, a2*x+a6*y+a10*z, 0
	x, y, z = b[4], b[5], b[6]
	dst[4], dst[5], dst[6], dst[7] = a0*x+a4*y+a8*z, a1*x+a5*y+a9*z, a2*x+a6*y+a10*z, 0
	x, y, z = b[8], b[9], b[10]
	dst[8], dst[9], dst[10], dst[11] = a0*x+a4*y+a8*z, a1*x+a5*y+a9*z, a2*x+a6*y+a10*z, 0
	x, y, z = b[12], b[13], b[14]
	dst[12], dst[13], dst[14], dst[15] = a0*x+a4*y+a8*z+a[12], a1*x+a5*y+a9*z+a[13], a2*x+a6*y+a10*z+a[14], 1
}
