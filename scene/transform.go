package scene

import "github.com/go-gl/mathgl/mgl32"

// A Transform scales, then rotates, then translates.
type Transform struct {
	Translation mgl32.Vec3
	Rotation    mgl32.Quat
	Scale       mgl32.Vec3
}

// Identity returns the transform that changes nothing.
func Identity() Transform {
	return Transform{Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{1, 1, 1}}
}

// Matrix returns T * R * S.
func (t Transform) Matrix() mgl32.Mat4 {
	m := t.Rotation.Mat4()
	for axis := range 3 {
		for row := range 3 {
			m[axis*4+row] *= t.Scale[axis]
		}
		m[12+axis] = t.Translation[axis]
	}
	return m
}

// Decompose splits an affine matrix. Shear is lost, and a mirror becomes a negative X scale.
func Decompose(m mgl32.Mat4) Transform {
	t := Identity()
	t.Translation = m.Col(3).Vec3()
	rotation := mgl32.Ident4()
	for axis := range 3 {
		column := m.Col(axis).Vec3()
		t.Scale[axis] = column.Len()
		if axis == 0 && Mirrors(&m) {
			t.Scale[axis] *= -1
		}
		if t.Scale[axis] != 0 {
			rotation.SetCol(axis, column.Mul(1/t.Scale[axis]).Vec4(0))
		}
	}
	t.Rotation = mgl32.Mat4ToQuat(rotation).Normalize()
	return t
}

// Mirrors reports whether the matrix has a negative determinant, and so reverses winding.
func Mirrors(m *mgl32.Mat4) bool { return m.Mat3().Det() < 0 }

// TransformPoint applies an affine matrix to a point.
func TransformPoint(m *mgl32.Mat4, p mgl32.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{
		m[0]*p[0] + m[4]*p[1] + m[8]*p[2] + m[12],
		m[1]*p[0] + m[5]*p[1] + m[9]*p[2] + m[13],
		m[2]*p[0] + m[6]*p[1] + m[10]*p[2] + m[14],
	}
}

// Facing returns the rotation that takes a model's front to +Z and its up to +Y. As in the Doomsday engine,
// axes that are not perpendicular are not renormalised.
func Facing(front, up mgl32.Vec3) mgl32.Mat4 {
	front = front.Normalize()
	left := up.Normalize().Cross(front)
	return mgl32.Mat3FromRows(left, front.Cross(left), front).Mat4()
}
