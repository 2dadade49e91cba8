package overlay

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// AddHeightScale adds a pole that rises from a base, with a labelled line rightward at each round height. With no unit,
// the labels are plain numbers.
func (b *Builder) AddHeightScale(base mgl32.Vec3, height, width float32, metresPerUnit float64) {
	if !b.shows(scene.HeightScale) || !(height > 0) || b.view.Camera.FirstPerson {
		return
	}
	unit, suffix := float32(cmp.Or(metresPerUnit, 1)), ""
	if metresPerUnit > 0 {
		suffix = " m"
	}
	step := scene.Floor{Radius: height * unit}.Spacing() // 3 to 7 steps
	b.FrontLines = append(b.FrontLines, Line{base, base.Add(mgl32.Vec3{0, height, 0}), white, 1.5})
	for i := 0; step > 0 && float32(i)*step <= height*unit; i++ {
		at := base.Add(mgl32.Vec3{0, float32(i) * step / unit, 0})
		b.DepthTestedLines = append(b.DepthTestedLines, Line{at, at.Add(mgl32.Vec3{width, 0, 0}), white.Vec3().Vec4(0.35), 1})
		b.addDot(at, white, 4)
		beside := b.axes.Col(0).Mul(-b.worldLength(at, 28))
		b.addLabel(at.Add(beside), Label{Text: formatLength(float32(i)*step) + suffix, Color: white, Centered: true, Optional: true})
	}
}
