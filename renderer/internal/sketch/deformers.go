package sketch

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

var (
	netColor    = mgl32.Vec4{1, 0.5, 0.75, 0.9}
	splineColor = mgl32.Vec4{0.4, 1, 0.65, 1}
)

// mostDottedLines is the size of net past which a dot on every point would hide the model.
const mostDottedLines = 3000

func (s *Sketch) addDeformers(model *scene.Model, pose *scene.Pose, marks scene.Marks) {
	if s.shows(scene.ControlNet) {
		for ends := range slices.Chunk(marks.Net, 2) {
			s.Around = append(s.Around, Stroke{ends[0], ends[1], netColor, 1})
		}
		for i := 0; i < len(marks.Net) && len(marks.Net) <= 2*mostDottedLines; i++ {
			s.Around = append(s.Around, Stroke{marks.Net[i], marks.Net[i], netColor, 4})
		}
	}
	if s.shows(scene.Splines) {
		drawn := map[int]bool{} // the parts of one skin have the same curves
		for _, part := range model.Parts {
			if bend := pose.Bends[part]; bend != nil && len(bend.Segments) > 0 && !drawn[part.Skin] {
				drawn[part.Skin] = true
				s.addCurves(bend.Segments)
			}
		}
	}
	for i := 0; i < len(marks.Anchors) && s.shows(scene.Anchors); i++ {
		at := marks.Anchors[i]
		radius := s.pixels(at, 9)
		outline := ring(at, s.axes.Col(0).Mul(radius), s.axes.Col(1).Mul(radius))
		s.Over = appendLoop(appendLoop(s.Over, outline, ink, 4), outline, white, 2)
		s.dot(at, white, 5)
	}
}

func (s *Sketch) addCurves(segments []scene.Segment) {
	const pieces = 12
	for _, segment := range segments {
		p := segment.Posed
		for i := range pieces {
			from := mgl32.CubicBezierCurve3D(float32(i)/pieces, p[0], p[1], p[2], p[3])
			to := mgl32.CubicBezierCurve3D(float32(i+1)/pieces, p[0], p[1], p[2], p[3])
			s.Under, s.Over = append(s.Under, Stroke{from, to, ink, 4.5}), append(s.Over, Stroke{from, to, splineColor, 2.5})
		}
	}
	for _, segment := range segments {
		s.dot(segment.Posed[0], splineColor, 6)
	}
}
