package overlay

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

func TestTheBoundsShowMetresWhereAllModelsAgreeOnAUnit(t *testing.T) {
	for want, units := range map[string][]float64{"X 180": {0.01, 1}, "X 180 m": {1}, "X 180 (1.8 m)": {0.01, 0.01}} {
		view := &scene.View{Show: scene.Dimensions, Camera: scene.Camera{Distance: 1000, FieldOfView: 32}}
		var b Builder
		b.Begin(view, image.Pt(400, 400), 1)
		for _, unit := range units {
			cache := &ModelCache{model: &scene.Model{MetresPerUnit: unit}}
			b.AddModel(cache, &scene.Pose{Matrices: []mgl32.Mat4{identity}}, scene.Marks{}, []scene.Bounds{{Max: mgl32.Vec3{180, 50, 20}}}, identity)
		}
		b.End()
		if len(b.Labels) == 0 || b.Labels[0].Text != want {
			t.Errorf("units %v: got %+v, want %q", units, b.Labels, want)
		}
	}
}
