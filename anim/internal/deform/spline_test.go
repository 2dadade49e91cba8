package deform

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

type vec3 = mgl32.Vec3

func wantNear(t *testing.T, what string, got, want vec3, slack float32) {
	t.Helper()
	if !(got.Sub(want).Len() <= slack) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func TestFollowingACurve(t *testing.T) {
	line := func(from, along vec3) [4]vec3 {
		return [4]vec3{from, from.Add(along), from.Add(along.Mul(2)), from.Add(along.Mul(3))}
	}
	const half = math.Sqrt2 / 2
	for _, tc := range []struct {
		name    string
		tangent vec3
		weight  float32
		want    vec3
	}{
		{"a quarter turn", vec3{0, 1, 0}, 1, vec3{-1, 0, 2}},
		{"half the weight", vec3{0, 1, 0}, 0.5, vec3{-half, half, 1}},
		{"no turn", vec3{5, 0, 0}, 1, vec3{0, 1, 2}},
		{"a turn of half a degree is not dropped", vec3{1, 0.01, 0}, 1, vec3{-0.0099995, 0.99995, 2}},
		{"no tangent", vec3{}, 1, vec3{0, 1, 2}},
	} {
		segment := scene.Segment{Carried: line(vec3{}, vec3{1, 0, 0}), Posed: line(vec3{0, 0, 2}, tc.tangent)}
		got, _ := followSpline(vec3{0, 1, 0}, &segment, scene.Tie{Weight: tc.weight})
		wantNear(t, tc.name, got, tc.want, 1e-6)
	}
	for _, along := range []vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 2, 1}} {
		got, _ := followSpline(along, &scene.Segment{Carried: line(vec3{}, along), Posed: line(vec3{}, along.Mul(-1))}, scene.Tie{Weight: 1})
		wantNear(t, "a point ahead on a curve that has turned right round", got, along.Mul(-1), 1e-5)
	}
}
