package overlay

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

var (
	netColor    = mgl32.Vec4{1, 0.5, 0.75, 0.9}
	splineColor = mgl32.Vec4{0.4, 1, 0.65, 1}
)

// maxDottedLines is the size of net past which a dot on every point would hide the model.
const maxDottedLines = 3000

func (b *Builder) addDeformers(model *scene.Model, pose *scene.Pose, marks scene.Marks) {
	if b.shows(scene.ControlNet) {
		for ends := range slices.Chunk(marks.Net, 2) {
			b.DepthTestedLines = append(b.DepthTestedLines, Line{ends[0], ends[1], netColor, 1})
		}
		for i := 0; i < len(marks.Net) && len(marks.Net) <= 2*maxDottedLines; i++ {
			b.DepthTestedLines = append(b.DepthTestedLines, Line{marks.Net[i], marks.Net[i], netColor, 4})
		}
	}
	if b.shows(scene.Splines) {
		drawn := map[int]bool{} // the parts of one skin have the same curves
		for _, part := range model.Parts {
			if bend := pose.Bends[part]; bend != nil && len(bend.Segments) > 0 && !drawn[part.Skin] {
				drawn[part.Skin] = true
				b.addCurves(bend.Segments)
			}
		}
	}
	for i := 0; i < len(marks.Anchors) && b.shows(scene.Anchors); i++ {
		at := marks.Anchors[i]
		radius := b.worldLength(at, 9)
		outline := ellipse(at, b.axes.Col(0).Mul(radius), b.axes.Col(1).Mul(radius))
		b.FrontLines = appendLoop(appendLoop(b.FrontLines, outline, outlineColor, 4), outline, white, 2)
		b.addDot(at, white, 5)
	}
}

func (b *Builder) addCurves(segments []scene.Segment) {
	const pieces = 12
	for _, segment := range segments {
		p := segment.Posed
		for i := range pieces {
			from := mgl32.CubicBezierCurve3D(float32(i)/pieces, p[0], p[1], p[2], p[3])
			to := mgl32.CubicBezierCurve3D(float32(i+1)/pieces, p[0], p[1], p[2], p[3])
			b.BackLines, b.FrontLines = append(b.BackLines, Line{from, to, outlineColor, 4.5}), append(b.FrontLines, Line{from, to, splineColor, 2.5})
		}
	}
	for _, segment := range segments {
		b.addDot(segment.Posed[0], splineColor, 6)
	}
}
