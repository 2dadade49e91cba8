package deform

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A dualQuaternionSkin is a palette split for dual-quaternion skinning. It is the reference for
// shaders/dual_quaternion.glsl.
type dualQuaternionSkin struct {
	modelToWorld mgl32.Mat4
	joints       []dualQuaternionJoint
}

// A dualQuaternionJoint scales, and then rotates and translates by its dual quaternion.
type dualQuaternionJoint struct {
	real, dual mgl32.Quat
	scale      mgl32.Vec3
}

// newDualQuaternionSkin splits the joints in the model's own space, since a stretched or sheared placement is no
// rotation and scale of theirs.
func newDualQuaternionSkin(modelToWorld mgl32.Mat4, palette []mgl32.Mat4) *dualQuaternionSkin {
	skin := &dualQuaternionSkin{modelToWorld, make([]dualQuaternionJoint, len(palette))}
	toModel := modelToWorld.Inv()
	for i := range palette {
		joint := scene.Decompose(toModel.Mul4(palette[i]))
		skin.joints[i] = dualQuaternionJoint{joint.Rotation, mgl32.Quat{V: joint.Translation.Mul(0.5)}.Mul(joint.Rotation), joint.Scale}
	}
	return skin
}

// matrix returns a vertex's blend of the joints.
func (s *dualQuaternionSkin) matrix(sets []scene.WeightSet, v int) mgl32.Mat4 {
	var sum dualQuaternionJoint
	pivot := s.joints[sets[0].Joints[v][0]].real
	for _, set := range sets {
		for k, weight := range set.Weights[v] {
			if weight == 0 {
				continue
			}
			joint := &s.joints[set.Joints[v][k]]
			sum.scale = sum.scale.Add(joint.scale.Mul(weight))
			if joint.real.Dot(pivot) < 0 { // q and -q are the same rotation, and the nearer one blends along the shorter arc
				weight = -weight
			}
			sum.real = sum.real.Add(joint.real.Scale(weight))
			sum.dual = sum.dual.Add(joint.dual.Scale(weight))
		}
	}
	inverseNorm := 1 / max(sum.real.Len(), 1e-10)
	rotation := sum.real.Scale(inverseNorm)
	translation := sum.dual.Scale(2 * inverseNorm).Mul(rotation.Conjugate()).V
	return s.modelToWorld.Mul4(scene.Transform{Translation: translation, Rotation: rotation, Scale: sum.scale}.Matrix())
}
