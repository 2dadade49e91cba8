package ibl

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

func TestStoredLevelsStandInForConvolving(t *testing.T) {
	panorama := scene.Panorama{Width: 2, Height: 2, Radiance: []mgl32.Vec3{{9, 0, 1}, {0, 2, 0}, {0, 0, 0}, {1, 1, 5}}}
	fresh := New(&panorama)
	stored := fresh.Convolved()
	for name, levels := range map[string][]byte{"whole": stored, "cut off": stored[4:], "too long": append([]byte{1}, stored...)} {
		panorama.Prefiltered = levels
		if !slices.Equal(New(&panorama).Texels, fresh.Texels) {
			t.Errorf("levels that are %s give other texels", name)
		}
	}
	black := New(&scene.Panorama{Width: 1, Height: 1, Radiance: []mgl32.Vec3{{}}, Prefiltered: stored})
	if !slices.Equal(black.Convolved(), stored) {
		t.Error("the stored levels were not taken")
	}
}
