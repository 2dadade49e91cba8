package rig

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/vecmath"
)

// The axes of a body that stands in the viewer's space.
var (
	LeftAxis    = mgl64.Vec3{1, 0, 0}
	UpAxis      = mgl64.Vec3{0, 1, 0}
	ForwardAxis = mgl64.Vec3{0, 0, 1}
)

// A Frame is a rigid transform: where a joint is and how it is rotated, whatever its scale.
type Frame struct {
	Position mgl64.Vec3
	Rotation mgl64.Quat
}

// A Pose holds a frame for each node.
type Pose []Frame

// PoseOf takes the scale out of matrices.
func PoseOf(matrices []mgl32.Mat4) Pose {
	frames := make(Pose, len(matrices))
	for i := range matrices {
		frames[i] = FrameOf(&matrices[i])
	}
	return frames
}

// FrameOf takes the scale out of a matrix. A mirror counts as a negative scale in X.
func FrameOf(m *mgl32.Mat4) Frame {
	column := func(i int) mgl64.Vec3 { return vecmath.To64(mgl32.Vec3(m[4*i:])) }
	return Frame{Position: column(3), Rotation: RotationOf(column(1), column(2))}
}

// RotationOf returns the rotation that takes +Y to y, and +Z as near to z as it then can.
func RotationOf(y, z mgl64.Vec3) mgl64.Quat {
	y = vecmath.Unit(y)
	x := vecmath.Unit(y.Cross(z))
	if x == (mgl64.Vec3{}) {
		return mgl64.QuatIdent()
	}
	return mgl64.Mat4ToQuat(mgl64.Mat3FromCols(x, y, x.Cross(y)).Mat4()).Normalize()
}

// Apply transforms a point.
func (f Frame) Apply(point mgl64.Vec3) mgl64.Vec3 { return f.Position.Add(f.Rotation.Rotate(point)) }

// Mul returns the frame of a child that has a local one.
func (f Frame) Mul(local Frame) Frame {
	return Frame{Position: f.Apply(local.Position), Rotation: f.Rotation.Mul(local.Rotation)}
}

// Local returns a child's frame relative to this one.
func (f Frame) Local(child Frame) Frame {
	inverse := f.Rotation.Conjugate()
	return Frame{Position: inverse.Rotate(child.Position.Sub(f.Position)), Rotation: inverse.Mul(child.Rotation)}
}

// Between returns the vector from one node to another.
func (p Pose) Between(from, to int) mgl64.Vec3 { return p[to].Position.Sub(p[from].Position) }

// Middle returns the point halfway between two nodes.
func (p Pose) Middle(a, b int) mgl64.Vec3 { return p[a].Position.Add(p[b].Position).Mul(0.5) }

// Swing returns the shortest rotation from one direction to another. Unlike mathgl's, it is exact near a half turn.
func Swing(from, to mgl64.Vec3) mgl64.Quat {
	from, to = vecmath.Unit(from), vecmath.Unit(to)
	if from == (mgl64.Vec3{}) || to == (mgl64.Vec3{}) {
		return mgl64.QuatIdent()
	}
	if w := 1 + from.Dot(to); w > 1e-12 {
		return mgl64.Quat{W: w, V: from.Cross(to)}.Normalize()
	}
	axis := from.Cross(ForwardAxis)
	if axis.Len() < 0.1 {
		axis = from.Cross(UpAxis)
	}
	return mgl64.Quat{V: axis.Normalize()}
}

// Twist returns the rotation about an axis that brings one direction nearest to another.
func Twist(axis, from, to mgl64.Vec3) mgl64.Quat {
	axis = vecmath.Unit(axis)
	from, to = Reject(from, axis), Reject(to, axis)
	return mgl64.QuatRotate(math.Atan2(from.Cross(to).Dot(axis), from.Dot(to)), axis)
}

// Reject returns the part of a vector that is perpendicular to a unit axis.
func Reject(v, axis mgl64.Vec3) mgl64.Vec3 { return v.Sub(axis.Mul(v.Dot(axis))) }

// Level returns the horizontal part of a vector.
func Level(v mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{v[0], 0, v[2]} }

// Degrees returns the angle between two directions.
func Degrees(a, b mgl64.Vec3) float64 { return mgl64.RadToDeg(math.Atan2(a.Cross(b).Len(), a.Dot(b))) }

// RotationVector returns the shorter rotation from a to b, as its axis times its degrees.
func RotationVector(a, b mgl64.Quat) mgl64.Vec3 {
	delta := b.Mul(a.Conjugate())
	if delta.W < 0 {
		delta = delta.Scale(-1)
	}
	return vecmath.Unit(delta.V).Mul(mgl64.RadToDeg(2 * math.Atan2(delta.V.Len(), delta.W)))
}

// DegreesApart returns the angle of the shorter rotation from a to b.
func DegreesApart(a, b mgl64.Quat) float64 { return RotationVector(a, b).Len() }

// Slerp interpolates along the shorter arc.
func Slerp(a, b mgl64.Quat, t float64) mgl64.Quat {
	turn := RotationVector(a, b)
	return mgl64.QuatRotate(mgl64.DegToRad(turn.Len())*t, vecmath.Unit(turn)).Mul(a)
}

// NearestAxis returns the one of the six axis directions that is nearest to a vector.
func NearestAxis(v mgl64.Vec3) (axis mgl64.Vec3) {
	longest := 0
	for i := range v {
		if math.Abs(v[i]) > math.Abs(v[longest]) {
			longest = i
		}
	}
	axis[longest] = math.Copysign(1, v[longest])
	return axis
}
