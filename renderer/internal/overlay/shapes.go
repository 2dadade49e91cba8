package overlay

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// cylinderType is the one DMF shape type that is known to have no points.
const cylinderType = 3

var shapeColor = mgl32.Vec4{0.35, 0.95, 0.6, 1}

// addShapes draws a shape of an unknown type as the hull of its points, or else its box, or else its sphere.
func (b *Builder) addShapes(c *ModelCache, pose *scene.Pose, marked []int) {
	for i := range c.model.Shapes {
		shape, color, origin := &c.model.Shapes[i], shapeColor, c.model.Origin
		if slices.Contains(marked, i) {
			color = MarkColor
		} else if !b.shows(scene.Shapes) {
			continue
		}
		place := mgl32.Mat3FromCols(shape.Axes[0], shape.Axes[1], shape.Axes[2]).Mat4()
		place.SetCol(3, shape.Position.Sub(mgl32.Vec3{float32(origin[0]), float32(origin[1]), float32(origin[2])}).Vec4(1))
		place = pose.NodeMatrix(scene.None).Mul4(place)
		// Shapes lie mostly inside the model, so they are not dimmed behind it.
		before := len(b.DepthTestedLines)
		switch half := shape.HalfSize; {
		case shape.Type == cylinderType:
			b.addCylinder(place.Mul4(mgl32.Scale3D(half.Elem())), color)
		case len(shape.Points) > 0:
			b.addHull(c, i, &place, color)
		case half != mgl32.Vec3{}:
			b.addBox(scene.BoundsOf([]mgl32.Vec3{half.Mul(-1), half}), &place, color)
		default:
			b.addSphere(place.Mul4(mgl32.Scale3D(shape.Radius, shape.Radius, shape.Radius)), color)
		}
		b.BackLines, b.DepthTestedLines = append(b.BackLines, b.DepthTestedLines[before:]...), b.DepthTestedLines[:before]
	}
}

func (b *Builder) addTranslucent(color mgl32.Vec4, corners ...mgl32.Vec3) {
	color[3] = 0.07
	for _, corner := range corners {
		b.TranslucentTriangles = append(b.TranslucentTriangles, Vertex{corner, color})
	}
}

func (b *Builder) addHull(c *ModelCache, shape int, place *mgl32.Mat4, color mgl32.Vec4) {
	at := func(point int) mgl32.Vec3 {
		return scene.TransformPoint(place, c.model.Shapes[shape].Points[point].Position)
	}
	h := c.hulls[shape]()
	for _, face := range h.Faces {
		b.addTranslucent(color, at(face[0]), at(face[1]), at(face[2]))
	}
	for _, edge := range h.Edges {
		b.DepthTestedLines = append(b.DepthTestedLines, Line{at(edge[0]), at(edge[1]), color, 1.5})
	}
	for point := range c.model.Shapes[shape].Points {
		b.DepthTestedLines = append(b.DepthTestedLines, Line{at(point), at(point), color, 5})
	}
}

// addCylinder draws the one about Y that fills -1 to 1 in the matrix's space.
func (b *Builder) addCylinder(place mgl32.Mat4, color mgl32.Vec4) {
	center, x, y, z := place.Col(3).Vec3(), place.Col(0).Vec3(), place.Col(1).Vec3(), place.Col(2).Vec3()
	foot, head := ellipse(center.Sub(y), x, z), ellipse(center.Add(y), x, z)
	b.DepthTestedLines = appendLoop(appendLoop(b.DepthTestedLines, foot, color, 1.5), head, color, 1.5)
	for i := range foot {
		next := (i + 1) % len(foot)
		b.addTranslucent(color, foot[i], foot[next], head[i], head[i], foot[next], head[next], center.Sub(y), foot[i], foot[next], center.Add(y), head[i], head[next])
		if i%(ellipseSides/8) == 0 {
			b.DepthTestedLines = append(b.DepthTestedLines, Line{foot[i], head[i], color, 1.5})
		}
	}
}

// addSphere draws the one that fills -1 to 1 in the matrix's space.
func (b *Builder) addSphere(place mgl32.Mat4, color mgl32.Vec4) {
	center, radius := place.Col(3).Vec3(), place.Col(0).Vec3().Len()
	for axis := range 3 {
		b.DepthTestedLines = appendLoop(b.DepthTestedLines, ellipse(center, place.Col(axis).Vec3(), place.Col((axis+1)%3).Vec3()), color.Vec3().Vec4(0.55), 1)
	}
	// Its outline is the circle where lines from the eye touch it.
	right, up := b.axes.Col(0), b.axes.Col(1)
	if !b.view.Camera.Orthographic {
		toEye := b.view.Camera.Eye().Sub(center)
		fraction := radius * radius / toEye.Dot(toEye)
		if !(fraction < 1) {
			return
		}
		center, radius = center.Add(toEye.Mul(fraction)), radius*float32(math.Sqrt(float64(1-fraction)))
		right = up.Cross(toEye).Normalize()
		up = toEye.Normalize().Cross(right)
	}
	b.DepthTestedLines = appendLoop(b.DepthTestedLines, ellipse(center, right.Mul(radius), up.Mul(radius)), color, 1.5)
}

func (b *Builder) addCullingBound(c *ModelCache, pose *scene.Pose) {
	color, space := mgl32.Vec4{0.85, 0.55, 1, 1}, pose.NodeMatrix(scene.None)
	if box, sphere := c.culling(); sphere {
		b.addSphere(space.Mul4(mgl32.Translate3D(box.Center().Elem())).Mul4(mgl32.Scale3D(box.Size().Mul(0.5).Elem())), color)
	} else {
		b.addBox(box, space, color)
	}
}
