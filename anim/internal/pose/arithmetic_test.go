package pose

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

func randomVector(random *rand.Rand) mgl32.Vec3 {
	return mgl32.Vec3{4*random.Float32() - 2, 4*random.Float32() - 2, 4*random.Float32() - 2}
}

func randomTransform(random *rand.Rand) scene.Transform {
	rotation := mgl32.QuatRotate(7*random.Float32(), randomVector(random).Normalize())
	return scene.Transform{Translation: randomVector(random), Rotation: rotation, Scale: randomVector(random)}
}

// A slerp turns about one axis at a steady rate, whatever the signs and lengths of its ends.
func TestSlerpTurnsByItsShareOfTheAngle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 5000 {
		from, axis := randomTransform(random).Rotation, randomVector(random).Normalize()
		angle, share := 3*random.Float32()*float32(i%5)/4, random.Float32()
		to, want := from.Mul(mgl32.QuatRotate(angle, axis)), from.Mul(mgl32.QuatRotate(share*angle, axis))
		from, to = from.Scale([]float32{1, 1, 2}[i%3]), to.Scale([]float32{1, -1, 1, -1, 1.00004, 0.5, 2}[i%7])
		var got mgl32.Quat
		slerp(&got, quaternionOf(&from), quaternionOf(&to), share)
		if !(got.Sub(want).Len() < 6e-6) {
			t.Fatalf("%v of %v radians: got %v, want %v", share, angle, got, want)
		}
	}
}

func TestTheSeriesOfSlerpIsExactToItsLimit(t *testing.T) {
	angle := math.Acos(minSeriesCosine)
	for share := 0.0; share <= 1; share += 1.0 / 16 {
		got, want := slerpWeight(float32(share), minSeriesCosine-1), math.Sin(share*angle)/math.Sin(angle)
		if math.Abs(float64(got)-want) > 2e-7 {
			t.Errorf("at %v: got %v, want %v", share, got, want)
		}
	}
}

func TestMatricesAreMathgls(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	wantNear := func(what string, got, want mgl32.Mat4) {
		t.Helper()
		if !got.ApproxFuncEqual(want, func(a, b float32) bool { return mgl32.Abs(a-b) < 1e-5 }) {
			t.Fatalf("%s: got %v, want %v", what, got, want)
		}
	}
	for i := range 200 {
		var matrices [2]mgl32.Mat4
		for m := range matrices {
			transform := randomTransform(random)
			compose(&matrices[m], &transform)
			wantNear("composed", matrices[m], mgl32.Translate3D(transform.Translation.Elem()).Mul4(transform.Rotation.Mat4()).Mul4(mgl32.Scale3D(transform.Scale.Elem())))
		}
		if i < 8 {
			matrices[i/4][3+4*(i%4)] = 0.5 // not affine
		}
		want := matrices[0].Mul4(matrices[1])
		multiply(&matrices[1], &matrices[0], &matrices[1])
		wantNear("multiplied in place", matrices[1], want)
	}
}
