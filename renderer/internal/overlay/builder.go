// Package overlay builds the lines, triangles and labels that are drawn over models. Only its Painter knows the GPU.
//
//	b.Begin(view, size, 1)
//	b.AddModel(overlay.NewModelCache(model), pose, marks, boxes, stand)
//	b.End()
//	painter.Draw(&b)
package overlay

import (
	"image"
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A Line is a line with round ends, or with no length a dot. It has the layout of shaders/stroke.vert.glsl.
type Line struct {
	From, To mgl32.Vec3
	Color    mgl32.Vec4
	Width    float32 // pixels at scale 1
}

// A Vertex is a corner of a triangle.
type Vertex struct {
	Position mgl32.Vec3
	Color    mgl32.Vec4
}

// A Label is text at a point of the picture.
type Label struct {
	Text     string
	At       image.Point // from the top left
	Color    mgl32.Vec4
	Centered bool // on the point, and not to its right
	NoPlate  bool // with no plate behind it
	// Optional labels give way where they would cover another.
	Optional bool
}

// A Builder holds one picture's overlays, in the viewer's space. Its lists are drawn in this order.
type Builder struct {
	DepthTestedLines     []Line   // faint where a model is in front of them
	TranslucentTriangles []Vertex // see-through
	BackLines            []Line
	OpaqueTriangles      []Vertex // they hide one another
	FrontLines           []Line
	Labels               []Label

	// Bounds holds the opaque triangles.
	Bounds scene.Bounds
	Scale  float32

	view        *scene.View
	size        image.Point
	axes        mgl32.Mat3 // the camera's
	modelBounds scene.Bounds
	// metresPerUnit is that of all the models in modelBounds, or 0 if they state none or disagree.
	metresPerUnit float64
	byNode        []scene.Bounds
}

// MarkColor is that of whatever is marked.
var MarkColor = mgl32.Vec4{1, 0.66, 0.2, 1}

var (
	white        = mgl32.Vec4{0.92, 0.94, 0.97, 1}
	outlineColor = mgl32.Vec4{0.05, 0.06, 0.08, 0.9}
	axisColors   = [3]mgl32.Vec4{{1, 0.36, 0.38, 1}, {0.5, 0.86, 0.3, 1}, {0.34, 0.6, 1, 1}}
	axisNames    = [3]string{"X", "Y", "Z"}
	identity     = mgl32.Ident4()
)

// Begin empties the builder for a picture of that size.
func (b *Builder) Begin(view *scene.View, size image.Point, scale float32) {
	if scale <= 0 {
		scale = 1
	}
	*b = Builder{
		DepthTestedLines: b.DepthTestedLines[:0], TranslucentTriangles: b.TranslucentTriangles[:0], BackLines: b.BackLines[:0], OpaqueTriangles: b.OpaqueTriangles[:0], FrontLines: b.FrontLines[:0], Labels: b.Labels[:0],
		Bounds: scene.EmptyBounds(), Scale: scale,
		view: view, size: size, axes: view.Camera.Axes(), modelBounds: scene.EmptyBounds(), byNode: b.byNode,
	}
}

func (b *Builder) shows(oneOf scene.Overlays) bool { return b.view.Show&oneOf != 0 }

// AddModel adds one model's overlays. Where the view shows boxes, it needs each part's, and an empty one for a part
// that is not drawn. Stand is the transform of its origin.
func (b *Builder) AddModel(c *ModelCache, pose *scene.Pose, marks scene.Marks, boxes []scene.Bounds, stand mgl32.Mat4) {
	if b.modelBounds.Empty() {
		b.metresPerUnit = c.model.MetresPerUnit
	} else if b.metresPerUnit != c.model.MetresPerUnit {
		b.metresPerUnit = 0
	}
	for _, box := range boxes {
		b.modelBounds.Join(box)
		if b.shows(scene.PartBoxes) {
			b.addBox(box, &identity, mgl32.Vec4{0.45, 0.78, 1, 0.9})
		}
	}
	if b.shows(scene.BoneBoxes) {
		b.addBoneBoxes(c, pose, boxes)
	}
	b.addShapes(c, pose, marks.Shapes)
	b.addHitboxes(c.model, pose)
	if b.shows(scene.CullingBound) {
		b.addCullingBound(c, pose)
	}
	b.addRig(c.model, pose, marks.Nodes)
	b.addDeformers(c.model, pose, marks)
	if game := c.model.Game; game != nil && game.Timing != nil && b.shows(scene.Cylinder) {
		b.addThingCylinder(game.Timing, &stand)
	}
	if game := c.model.Game; game != nil && b.view.Camera.FirstPerson && b.shows(scene.Guides) {
		b.addWeaponGuides(game)
	}
	for _, stroke := range marks.Strokes {
		lines := &b.DepthTestedLines
		if stroke.OnTop {
			lines = &b.FrontLines
		}
		*lines = append(*lines, Line{stroke.From, stroke.To, stroke.Color, stroke.Width})
	}
	if len(marks.Face) > 0 {
		b.FrontLines = appendLoop(b.FrontLines, marks.Face, white, 1.5)
		b.addDot(marks.Face[0], MarkColor, 7)
	}
}

// End adds what belongs to the picture as a whole.
func (b *Builder) End() {
	if b.shows(scene.Dimensions) && !b.modelBounds.Empty() {
		b.addDimensions(b.modelBounds)
	}
	if b.shows(scene.Lights) {
		b.addLights()
	}
	if b.shows(scene.Axes) {
		b.addAxes()
	}
}

func (b *Builder) aspect() float32 { return float32(b.size.X) / float32(b.size.Y) }

// worldLength returns how long something at a point must be to take that many pixels, at scale 1.
func (b *Builder) worldLength(at mgl32.Vec3, count float32) float32 {
	return 2 * b.view.Camera.HalfHeightAt(at) * count * b.Scale / float32(b.size.Y)
}

func (b *Builder) addLabel(at mgl32.Vec3, label Label) {
	limit := float32(1)
	if label.Centered && !label.NoPlate { // a length a little outside the picture is written at its edge
		limit = 1.3
	}
	if p, ahead := b.view.Camera.Project(at, b.aspect()); ahead && label.Text != "" && max(mgl32.Abs(p[0]), mgl32.Abs(p[1])) <= limit {
		label.At = image.Pt(int((1+p[0])/2*float32(b.size.X)), int((1-p[1])/2*float32(b.size.Y)))
		b.Labels = append(b.Labels, label)
	}
}

// addDot gives it a dark rim, so that it shows on any colour.
func (b *Builder) addDot(at mgl32.Vec3, color mgl32.Vec4, width float32) {
	b.FrontLines = append(b.FrontLines, Line{at, at, outlineColor, width + 2.5}, Line{at, at, color, width})
}

func appendLoop(lines []Line, points []mgl32.Vec3, color mgl32.Vec4, width float32) []Line {
	for i, point := range points {
		lines = append(lines, Line{point, points[(i+1)%len(points)], color, width})
	}
	return lines
}

const ellipseSides = 48

// ellipse returns an ellipse with those two half axes.
func ellipse(center, a, b mgl32.Vec3) []mgl32.Vec3 {
	points := make([]mgl32.Vec3, ellipseSides)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / ellipseSides)
		points[i] = center.Add(a.Mul(float32(cos))).Add(b.Mul(float32(sin)))
	}
	return points
}

// boxEdges pairs the indices of scene.Bounds.Corners. Edge i runs along axis i/4.
var boxEdges = [12][2]int{{0, 1}, {2, 3}, {4, 5}, {6, 7}, {0, 2}, {1, 3}, {4, 6}, {5, 7}, {0, 4}, {1, 5}, {2, 6}, {3, 7}}

func (b *Builder) addBox(box scene.Bounds, matrix *mgl32.Mat4, color mgl32.Vec4) {
	if box.Empty() {
		return
	}
	corners := box.Corners()
	for _, edge := range boxEdges {
		b.DepthTestedLines = append(b.DepthTestedLines, Line{scene.TransformPoint(matrix, corners[edge[0]]), scene.TransformPoint(matrix, corners[edge[1]]), color, 1.5})
	}
}

// formatLength writes four digits, and no exponent for the sizes that models have.
func formatLength(value float32) string {
	if value >= 1e4 && value < 1e9 {
		return strconv.FormatFloat(float64(value), 'f', 0, 32)
	}
	return strconv.FormatFloat(float64(value), 'g', 4, 32)
}
