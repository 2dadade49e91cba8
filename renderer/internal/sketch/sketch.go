// Package sketch works out the lines, triangles and labels of overlays. It knows no GPU.
//
//	s.Begin(view, size, 1)
//	s.AddModel(sketch.NewFigure(model), pose, marks, boxes)
//	s.End()
package sketch

import (
	"image"
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A Stroke is a line with round ends, or with no length a dot. It has the layout of shaders/stroke.vert.glsl.
type Stroke struct {
	From, To mgl32.Vec3
	Color    mgl32.Vec4
	Width    float32 // pixels at scale 1
}

// A Corner is a third of a triangle.
type Corner struct {
	Position mgl32.Vec3
	Color    mgl32.Vec4
}

// A Label is text at a point of the picture.
type Label struct {
	Text     string
	At       image.Point // from the top left
	Color    mgl32.Vec4
	Centered bool // on the point, and not to its right
	Bare     bool // with no plate behind it
	// Optional labels give way where they would cover another.
	Optional bool
}

// A Sketch holds one picture's overlays, in the viewer's space. Its lists are drawn in this order.
type Sketch struct {
	Around []Stroke // faint where a model is in front of them
	Veils  []Corner // see-through
	Under  []Stroke
	Solids []Corner // they hide one another
	Over   []Stroke
	Labels []Label

	// Bounds holds the solids.
	Bounds scene.Bounds
	Scale  float32

	view     *scene.View
	size     image.Point
	axes     mgl32.Mat3 // the camera's
	measured scene.Bounds
	byNode   []scene.Bounds
}

// MarkColor is that of whatever is marked.
var MarkColor = mgl32.Vec4{1, 0.66, 0.2, 1}

var (
	white      = mgl32.Vec4{0.92, 0.94, 0.97, 1}
	ink        = mgl32.Vec4{0.05, 0.06, 0.08, 0.9}
	axisColors = [3]mgl32.Vec4{{1, 0.36, 0.38, 1}, {0.5, 0.86, 0.3, 1}, {0.34, 0.6, 1, 1}}
	axisNames  = [3]string{"X", "Y", "Z"}
	identity   = mgl32.Ident4()
)

// Begin empties the sketch for a picture of that size.
func (s *Sketch) Begin(view *scene.View, size image.Point, scale float32) {
	if scale <= 0 {
		scale = 1
	}
	*s = Sketch{
		Around: s.Around[:0], Veils: s.Veils[:0], Under: s.Under[:0], Solids: s.Solids[:0], Over: s.Over[:0], Labels: s.Labels[:0],
		Bounds: scene.EmptyBounds(), Scale: scale,
		view: view, size: size, axes: view.Camera.Axes(), measured: scene.EmptyBounds(), byNode: s.byNode,
	}
}

func (s *Sketch) shows(oneOf scene.Overlays) bool { return s.view.Show&oneOf != 0 }

// AddModel adds one model's overlays. Where the view shows boxes, it needs each part's, and an empty one for a part
// that is not drawn.
func (s *Sketch) AddModel(f *Figure, pose *scene.Pose, marks scene.Marks, boxes []scene.Bounds) {
	for _, box := range boxes {
		if s.measured.Join(box); s.shows(scene.PartBoxes) {
			s.box(box, &identity, mgl32.Vec4{0.45, 0.78, 1, 0.9})
		}
	}
	if s.shows(scene.BoneBoxes) {
		s.addBoneBoxes(f, pose, boxes)
	}
	s.addShapes(f, pose, marks.Shapes)
	if s.shows(scene.CullingBound) {
		s.addCullingBound(f, pose)
	}
	s.addRig(f.model, pose, marks.Nodes)
	s.addDeformers(f.model, pose, marks)
	if game := f.model.Game; game != nil && game.Timing != nil && s.shows(scene.Cylinder) {
		s.addThing(game.Timing)
	}
	if game := f.model.Game; game != nil && s.view.Camera.FirstPerson && s.shows(scene.Guides) {
		s.addGuides(game)
	}
	if len(marks.Face) > 0 {
		s.Over = appendLoop(s.Over, marks.Face, white, 1.5)
		s.dot(marks.Face[0], MarkColor, 7)
	}
}

// End adds what belongs to the picture as a whole.
func (s *Sketch) End() {
	if s.shows(scene.Dimensions) && !s.measured.Empty() {
		s.addDimensions(s.measured)
	}
	if s.shows(scene.Lights) {
		s.addLights()
	}
	if s.shows(scene.Axes) {
		s.addAxes()
	}
}

func (s *Sketch) aspect() float32 { return float32(s.size.X) / float32(s.size.Y) }

// pixels returns how long something at a point must be to take that many pixels, at scale 1.
func (s *Sketch) pixels(at mgl32.Vec3, count float32) float32 {
	return 2 * s.view.Camera.HalfHeightAt(at) * count * s.Scale / float32(s.size.Y)
}

func (s *Sketch) label(at mgl32.Vec3, label Label) {
	reach := float32(1)
	if label.Centered && !label.Bare { // a length a little outside the picture is written at its edge
		reach = 1.3
	}
	if p, ahead := s.view.Camera.Project(at, s.aspect()); ahead && label.Text != "" && max(mgl32.Abs(p[0]), mgl32.Abs(p[1])) <= reach {
		label.At = image.Pt(int((1+p[0])/2*float32(s.size.X)), int((1-p[1])/2*float32(s.size.Y)))
		s.Labels = append(s.Labels, label)
	}
}

// dot has a dark rim, so that it shows on any colour.
func (s *Sketch) dot(at mgl32.Vec3, color mgl32.Vec4, width float32) {
	s.Over = append(s.Over, Stroke{at, at, ink, width + 2.5}, Stroke{at, at, color, width})
}

func appendLoop(strokes []Stroke, points []mgl32.Vec3, color mgl32.Vec4, width float32) []Stroke {
	for i, point := range points {
		strokes = append(strokes, Stroke{point, points[(i+1)%len(points)], color, width})
	}
	return strokes
}

const ringSides = 48

// ring returns an ellipse with those two half axes.
func ring(center, a, b mgl32.Vec3) []mgl32.Vec3 {
	points := make([]mgl32.Vec3, ringSides)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / ringSides)
		points[i] = center.Add(a.Mul(float32(cos))).Add(b.Mul(float32(sin)))
	}
	return points
}

// boxEdges pairs the indices of scene.Bounds.Corners. Edge i runs along axis i/4.
var boxEdges = [12][2]int{{0, 1}, {2, 3}, {4, 5}, {6, 7}, {0, 2}, {1, 3}, {4, 6}, {5, 7}, {0, 4}, {1, 5}, {2, 6}, {3, 7}}

func (s *Sketch) box(box scene.Bounds, matrix *mgl32.Mat4, color mgl32.Vec4) {
	if box.Empty() {
		return
	}
	corners := box.Corners()
	for _, edge := range boxEdges {
		s.Around = append(s.Around, Stroke{scene.TransformPoint(matrix, corners[edge[0]]), scene.TransformPoint(matrix, corners[edge[1]]), color, 1.5})
	}
}

// length writes four digits, and no exponent for the sizes that models have.
func length(value float32) string {
	if value >= 1e4 && value < 1e9 {
		return strconv.FormatFloat(float64(value), 'f', 0, 32)
	}
	return strconv.FormatFloat(float64(value), 'g', 4, 32)
}
