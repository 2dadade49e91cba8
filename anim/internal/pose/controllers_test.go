package pose

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

func TestAControllerAddsToOneEulerAngle(t *testing.T) {
	compose := func(a mgl32.Vec3) mgl32.Mat4 {
		return mgl32.HomogRotate3DZ(a[2]).Mul4(mgl32.HomogRotate3DY(a[1])).Mul4(mgl32.HomogRotate3DX(a[0]))
	}
	for axis := range 3 {
		angles := mgl32.Vec3{0.3, -0.7, 2.1}
		got := addEulerAngle(mgl32.Mat4ToQuat(compose(angles)), axis, 0.4).Mat4()
		angles[axis] += 0.4
		if want := compose(angles); !got.ApproxEqualThreshold(want, 1e-3) {
			t.Errorf("axis %d: got %v, want %v", axis, got, want)
		}
	}
}

func TestABlendOfFourMixesBilinearlyUnderACrossfade(t *testing.T) {
	clips := make([]scene.Clip, 5)
	clips[1].Blend.Axes = [2]scene.BlendAxis{{Clips: 2}, {Clips: 2}}
	var shares [5]float32
	for _, layer := range AppendBlends(nil, []Layer{{Clip: 0, Weight: 1}, {Clip: 1, Weight: 0.8}}, clips, [2]float32{0.25, 0.5}) {
		for i := range shares {
			shares[i] *= 1 - layer.Weight
		}
		shares[layer.Clip] += layer.Weight
	}
	for i, want := range [5]float32{0.2, 0.3, 0.1, 0.3, 0.1} { // 0.8 * (0.75 or 0.25) * 0.5
		if !(mgl32.Abs(shares[i]-want) < 1e-6) {
			t.Errorf("clip %d has %g, want %g", i, shares[i], want)
		}
	}
}
