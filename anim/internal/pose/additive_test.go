package pose

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

func TestAnAddedRotationTurnsTheNodeInItsOwnSpace(t *testing.T) {
	turned := func(degrees float32, axis mgl32.Vec3, morph float32) *Local {
		local := NewLocal(1)
		local.Transforms[0] = scene.Identity()
		local.Transforms[0].Rotation = mgl32.QuatRotate(mgl32.DegToRad(degrees), axis)
		local.Morphs[0] = []scene.MorphWeight{{Weight: morph}}
		return &local
	}
	x, z := mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 0, 1}
	base := turned(90, z, 0.1)
	Add(base, Weighted{Pose: turned(130, x, 0.9), Weight: 0.25}, turned(10, x, 0.5))
	// A quarter of 120 degrees about X takes Y to (0, cos 30, sin 30), and the base then takes Y to -X.
	want := mgl32.Vec3{-float32(math.Sqrt(3)) / 2, 0, 0.5}
	if got := base.Transforms[0].Rotation.Rotate(mgl32.Vec3{0, 1, 0}); !(got.Sub(want).Len() < 1e-5) {
		t.Errorf("Y goes to %v, want %v", got, want)
	}
	if got := base.Morphs[0][0].Weight; !(mgl32.Abs(got-0.2) < 1e-6) { // 0.1 + (0.9 - 0.5) / 4
		t.Errorf("the morph weight is %v, want 0.2", got)
	}
}
