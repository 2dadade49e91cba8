package pose_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/internal/pose"
	"plinth/scene"
)

func TestLayersMixParameters(t *testing.T) {
	ramp := scene.ParameterChannel{Channel: scene.Channel{Times: []float32{0, 1}, Values: []float32{10, 20}}}
	model := &scene.Model{
		Parameters: []scene.Parameter{{Field: scene.LightIntensityField, Rest: mgl32.Vec4{2}}},
		Clips:      []scene.Clip{{Duration: 1, ParameterChannels: []scene.ParameterChannel{ramp}}, {Duration: 1}},
	}
	base := pose.Layer{Root: scene.None, Seconds: 0.5, Weight: 1} // which gives 15
	for name, tc := range map[string]struct {
		over pose.Layer
		want float32
	}{
		"a crossfade to a clip without it": {pose.Layer{Clip: 1, Root: scene.None, Weight: 0.25}, 15*0.75 + 2*0.25},
		"a subtree's clip without it":      {pose.Layer{Clip: 1, Weight: 1}, 15},
		"a subtree's clip with it":         {pose.Layer{Seconds: 1, Weight: 0.5}, 17.5},
		"an additive clip":                 {pose.Layer{Root: scene.None, Seconds: 1, Weight: 0.25, Additive: true}, 15 + (20-10)*0.25},
	} {
		values := make([]mgl32.Vec4, 2)
		pose.MixParameters(values[:1], values[1:], model, []pose.Layer{base, tc.over})
		if values[0][0] != tc.want {
			t.Errorf("%s: got %v, want %v", name, values[0][0], tc.want)
		}
	}
}
