package scene

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func near(a, b mgl32.Vec3) bool { return a.Sub(b).Len() < 1e-4 }

func TestTransformScalesThenTurnsThenMoves(t *testing.T) {
	m := Transform{mgl32.Vec3{10, 0, 0}, mgl32.QuatRotate(math.Pi/2, mgl32.Vec3{0, 0, 1}), mgl32.Vec3{-2, 3, 1}}.Matrix()
	// (1, 1, 0) scales to (-2, 3, 0), and turns to (-3, -2, 0).
	if got := TransformPoint(&m, mgl32.Vec3{1, 1, 0}); !near(got, mgl32.Vec3{7, -2, 0}) {
		t.Errorf("got %v", got)
	}
	again := Decompose(m).Matrix()
	if got := TransformPoint(&again, mgl32.Vec3{1, 1, 0}); !near(got, mgl32.Vec3{7, -2, 0}) || !Mirrors(&again) {
		t.Errorf("after Decompose, got %v", got)
	}
}

func TestFacingTakesQuakeAxesToTheViewers(t *testing.T) {
	m := Facing(mgl32.Vec3{5, 0, 0}, mgl32.Vec3{0, 0, 2})
	if got := TransformPoint(&m, mgl32.Vec3{1, 2, 3}); !near(got, mgl32.Vec3{2, 3, 1}) {
		t.Errorf("got %v", got)
	}
}

func TestFrameFitsTheNearestAndWidestPoint(t *testing.T) {
	points := []mgl32.Vec3{{-4, -1, -1}, {4, 1, 1}}
	// At 90 degrees the half height equals the distance. Half of a picture twice as wide as high must hold x = 4.
	for ortho, want := range map[bool]float32{false: 5, true: 4} {
		camera := Camera{FieldOfView: 90, Orthographic: ortho}
		camera.Frame(points, 2, 0.5)
		if !near(camera.Eye(), mgl32.Vec3{0, 0, want}) {
			t.Errorf("orthographic %v: the eye is at %v, want z = %v", ortho, camera.Eye(), want)
		}
	}
}

func TestModelsOfAnySizeLieInsideTheDepthRange(t *testing.T) {
	for _, size := range []float32{0.001, 1, 100000} {
		points := []mgl32.Vec3{{-size, -size, -size}, {size, size, size}}
		camera := NewCamera()
		camera.Frame(points, 1, 0.9)
		toScreen := camera.Projection(1, BoundsOf(points)).Mul4(camera.View())
		closest, farthest := mgl32.TransformCoordinate(points[1], toScreen), mgl32.TransformCoordinate(points[0], toScreen)
		if !(closest[2] > -1 && farthest[2] < 1 && farthest[2]-closest[2] > 1) {
			t.Errorf("size %g spans the depths %v to %v", size, closest[2], farthest[2])
		}
	}
}

func TestCameraAngles(t *testing.T) {
	for _, tc := range []struct {
		yaw, pitch float32
		want       mgl32.Vec3
	}{{0, 0, mgl32.Vec3{0, 0, 2}}, {90, 0, mgl32.Vec3{2, 0, 0}}, {0, 90, mgl32.Vec3{0, 2, 0}}} {
		if got := (Camera{Yaw: tc.yaw, Pitch: tc.pitch, Distance: 2}).Eye(); !near(got, tc.want) {
			t.Errorf("yaw %v, pitch %v: the eye is at %v", tc.yaw, tc.pitch, got)
		}
	}
}
