package fbx

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/geometry"
	"plinth/scene"
)

// The vectors of a node's transform stack.
const (
	translation = iota
	rotation
	scaling
	preRotation
	postRotation
	rotationOffset
	rotationPivot
	scalingOffset
	scalingPivot
	stackSize
)

var stackProperties = [stackSize]string{
	"Lcl Translation", "Lcl Rotation", "Lcl Scaling", "PreRotation", "PostRotation", "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot",
}

var unitScale = mgl64.Vec3{1, 1, 1}

// A transformStack is a node's local transform as FBX gives it:
//
//	T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1
type transformStack struct {
	vectors [stackSize]mgl64.Vec3
	order   eulerOrder
	// rotationActive is false where the order, the pre-rotation and the post-rotation do not apply.
	rotationActive bool
}

func readTransformStack(o *object) transformStack {
	s := transformStack{order: orderXYZ, rotationActive: o.integer("RotationActive", 1) != 0 && o.integer("RotationSpaceForLimitOnly", 0) == 0}
	s.vectors[scaling] = unitScale
	for i, name := range stackProperties {
		s.vectors[i] = o.vector(name, s.vectors[i])
	}
	if order := o.integer("RotationOrder", 0); s.rotationActive && order > 0 && order < int64(len(eulerOrders)) {
		s.order = eulerOrders[order]
	}
	return s
}

func (s *transformStack) rotation() mgl64.Quat {
	q := s.order.quaternion(s.vectors[rotation])
	if pre := s.vectors[preRotation]; s.rotationActive && pre != (mgl64.Vec3{}) {
		q = orderXYZ.quaternion(pre).Mul(q)
	}
	if post := s.vectors[postRotation]; s.rotationActive && post != (mgl64.Vec3{}) {
		q = q.Mul(orderXYZ.quaternion(post).Conjugate())
	}
	return q
}

// hasPivots reports whether rotating or scaling the node also moves its origin.
func (s *transformStack) hasPivots() bool {
	return [3]mgl64.Vec3(s.vectors[rotationPivot:]) != [3]mgl64.Vec3{}
}

func (s *transformStack) translation() mgl64.Vec3 {
	v := &s.vectors
	moved := v[translation].Add(v[rotationOffset])
	if !s.hasPivots() {
		return moved
	}
	arm := v[scalingOffset].Add(v[scalingPivot]).Sub(times(v[scaling], v[scalingPivot])).Sub(v[rotationPivot])
	return moved.Add(v[rotationPivot]).Add(s.rotation().Rotate(arm))
}

func (s *transformStack) collapse() transform {
	return transform{s.translation(), s.rotation(), s.vectors[scaling]}
}

// A transform is scene.Transform in full precision.
type transform struct {
	translation mgl64.Vec3
	rotation    mgl64.Quat
	scale       mgl64.Vec3
}

func (t transform) matrix() mgl64.Mat4 {
	return mgl64.Translate3D(t.translation.Elem()).Mul4(t.rotation.Mat4()).Mul4(mgl64.Scale3D(t.scale.Elem()))
}

func (t transform) narrow() scene.Transform {
	return scene.Transform{
		Translation: geometry.Narrow(t.translation),
		Rotation:    mgl32.Quat{W: float32(t.rotation.W), V: geometry.Narrow(t.rotation.V)},
		Scale:       geometry.Narrow(t.scale),
	}
}

func narrowMatrix(m mgl64.Mat4) (narrow mgl32.Mat4) {
	for i, element := range m {
		narrow[i] = float32(element)
	}
	return narrow
}

// geometricTransform moves a node's mesh, and not its children.
func geometricTransform(o *object) mgl64.Mat4 {
	return transform{
		translation: o.vector("GeometricTranslation", mgl64.Vec3{}),
		rotation:    orderXYZ.quaternion(o.vector("GeometricRotation", mgl64.Vec3{})),
		scale:       o.vector("GeometricScaling", unitScale),
	}.matrix()
}

func times(a, b mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{a[0] * b[0], a[1] * b[1], a[2] * b[2]} }

// An eulerOrder lists the axes in the order in which their rotations apply.
type eulerOrder [3]int

var (
	orderXYZ    = eulerOrder{0, 1, 2}
	eulerOrders = []eulerOrder{orderXYZ, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}
)

// parity is 1 for XYZ and its cyclic shifts, and -1 for the others.
func (o eulerOrder) parity() float64 {
	if (o[0]+1)%3 == o[1] {
		return 1
	}
	return -1
}

// quaternion is the product of the three rotations, multiplied out because every key of every bone needs it.
func (o eulerOrder) quaternion(degrees mgl64.Vec3) mgl64.Quat {
	const toHalfAngle = math.Pi / 360
	sa, ca := math.Sincos(degrees[o[0]] * toHalfAngle)
	sb, cb := math.Sincos(degrees[o[1]] * toHalfAngle)
	sc, cc := math.Sincos(degrees[o[2]] * toHalfAngle)
	parity := o.parity()
	q := mgl64.Quat{W: ca*cb*cc + parity*sa*sb*sc}
	q.V[o[0]] = sa*cb*cc - parity*ca*sb*sc
	q.V[o[1]] = ca*sb*cc + parity*sa*cb*sc
	q.V[o[2]] = ca*cb*sc - parity*sa*sb*cc
	return q
}

// degrees is the reverse of quaternion.
func (o eulerOrder) degrees(q mgl64.Quat) (angles mgl64.Vec3) {
	m, parity := q.Mat4(), o.parity()
	i, j, k := o[0], o[1], o[2]
	cosine := math.Hypot(m.At(i, i), m.At(j, i))
	angles[j] = math.Atan2(-parity*m.At(k, i), cosine)
	if cosine > 1e-9 {
		angles[i] = math.Atan2(parity*m.At(k, j), m.At(k, k))
		angles[k] = math.Atan2(parity*m.At(j, i), m.At(i, i))
	} else { // gimbal lock: the first and the last axis are one
		angles[i] = math.Atan2(-parity*m.At(j, k), m.At(j, j))
	}
	return angles.Mul(180 / math.Pi)
}
