package renderer

import (
	"image/color"
	"testing"

	"plinth/scene"
)

func TestTexelDensityIsShownAgainstAReference(t *testing.T) {
	b := newBench(t)
	model := squares(material(func(m *scene.Material) {
		m.Maps[scene.DiffuseMap].Image = painted(32, 8, func(int, int) color.NRGBA { return color.NRGBA{A: 255} })
	}))
	view := frontView()
	view.Shading = scene.DensityShading
	for reference, want := range map[float32][3]float32{8: {0, 255, 0}, 4: {255, 255, 0}, 2: {255, 0, 0}, 16: {0, 255, 255}} { // 256 texels on 4 square units
		view.Density = reference
		b.want("8 texels a unit", model, view, want[0], want[1], want[2])
	}
}
