package sketch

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
func (s *Sketch) addShapes(f *Figure, pose *scene.Pose, marked []int) {
	for i := range f.model.Shapes {
		shape, color, origin := &f.model.Shapes[i], shapeColor, f.model.Origin
		if slices.Contains(marked, i) {
			color = MarkColor
		} else if !s.shows(scene.Shapes) {
			continue
		}
		place := mgl32.Mat3FromCols(shape.Axes[0], shape.Axes[1], shape.Axes[2]).Mat4()
		place.SetCol(3, shape.Position.Sub(mgl32.Vec3{float32(origin[0]), float32(origin[1]), float32(origin[2])}).Vec4(1))
		place = pose.NodeMatrix(scene.None).Mul4(place)
		// Shapes lie mostly inside the model, so they are not dimmed behind it.
		before := len(s.Around)
		switch half := shape.HalfSize; {
		case shape.Type == cylinderType:
			s.addCylinder(place.Mul4(mgl32.Scale3D(half.Elem())), color)
		case len(shape.Points) > 0:
			s.addHull(f, i, &place, color)
		case half != mgl32.Vec3{}:
			s.box(scene.BoundsOf([]mgl32.Vec3{half.Mul(-1), half}), &place, color)
		default:
			s.addSphere(place.Mul4(mgl32.Scale3D(shape.Radius, shape.Radius, shape.Radius)), color)
		}
		s.Under, s.Around = append(s.Under, s.Around[before:]...), s.Around[:before]
	}
}

func (s *Sketch) veil(color mgl32.Vec4, corners ...mgl32.Vec3) {
	color[3] = 0.07
	for _, corner := range corners {
		s.Veils = append(s.Veils, Corner{corner, color})
	}
}

func (s *Sketch) addHull(f *Figure, shape int, place *mgl32.Mat4, color mgl32.Vec4) {
	at := func(point int) mgl32.Vec3 {
		return scene.TransformPoint(place, f.model.Shapes[shape].Points[point].Position)
	}
	h := f.hulls[shape]()
	for _, face := range h.Faces {
		s.veil(color, at(face[0]), at(face[1]), at(face[2]))
	}
	for _, edge := range h.Edges {
		s.Around = append(s.Around, Stroke{at(edge[0]), at(edge[1]), color, 1.5})
	}
	for point := range f.model.Shapes[shape].Points {
		s.Around = append(s.Around, Stroke{at(point), at(point), color, 5})
	}
}

// addCylinder draws the one about Y that fills -1 to 1 in the matrix's space.
func (s *Sketch) addCylinder(place mgl32.Mat4, color mgl32.Vec4) {
	center, x, y, z := place.Col(3).Vec3(), place.Col(0).Vec3(), place.Col(1).Vec3(), place.Col(2).Vec3()
	foot, head := ring(center.Sub(y), x, z), ring(center.Add(y), x, z)
	s.Around = appendLoop(appendLoop(s.Around, foot, color, 1.5), head, color, 1.5)
	for i := range foot {
		next := (i + 1) % len(foot)
		s.veil(color, foot[i], foot[next], head[i], head[i], foot[next], head[next], center.Sub(y), foot[i], foot[next], center.Add(y), head[i], head[next])
		if i%(ringSides/8) == 0 {
			s.Around = append(s.Around, Stroke{foot[i], head[i], color, 1.5})
		}
	}
}

// addSphere draws the one that fills -1 to 1 in the matrix's space.
func (s *Sketch) addSphere(place mgl32.Mat4, color mgl32.Vec4) {
	center, radius := place.Col(3).Vec3(), place.Col(0).Vec3().Len()
	for axis := range 3 {
		s.Around = appendLoop(s.Around, ring(center, place.Col(axis).Vec3(), place.Col((axis+1)%3).Vec3()), color.Vec3().Vec4(0.55), 1)
	}
	// Its outline is the circle where lines from the eye touch it.
	right, up := s.axes.Col(0), s.axes.Col(1)
	if toEye := s.view.Camera.Eye().Sub(center); !s.view.Camera.Orthographic {
		share := radius * radius / toEye.Dot(toEye)
		if !(share < 1) {
			return
		}
		center, radius = center.Add(toEye.Mul(share)), radius*float32(math.Sqrt(float64(1-share)))
		right = up.Cross(toEye).Normalize()
		up = toEye.Normalize().Cross(right)
	}
	s.Around = appendLoop(s.Around, ring(center, right.Mul(radius), up.Mul(radius)), color, 1.5)
}

func (s *Sketch) addCullingBound(f *Figure, pose *scene.Pose) {
	color, space := mgl32.Vec4{0.85, 0.55, 1, 1}, pose.NodeMatrix(scene.None)
	if box, sphere := f.culling(); sphere {
		s.addSphere(space.Mul4(mgl32.Translate3D(box.Center().Elem())).Mul4(mgl32.Scale3D(box.Size().Mul(0.5).Elem())), color)
	} else {
		s.box(box, space, color)
	}
}
