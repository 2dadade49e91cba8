package viewer

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// overlayPoints returns what overlays reach beyond the model's own box, so that framing leaves room for them.
func (v *Viewer) overlayPoints(box scene.Bounds) (points []mgl32.Vec3) {
	if corners := box.Corners(); v.View.Show&(scene.Dimensions|scene.PartBoxes) != 0 && !box.Empty() {
		points = corners[:]
	}
	if v.View.Show&scene.Shapes != 0 {
		points = append(points, v.Subject.shapePoints()...)
	}
	if v.View.Show&scene.CullingBound == 0 {
		return points
	}
	bound, sphere := v.Subject.Model.CullingBound()
	if bound.Empty() {
		return points
	}
	bound = bound.Transformed(v.Subject.Pose().NodeMatrix(scene.None))
	if corners := bound.Corners(); !sphere {
		return append(points, corners[:]...)
	}
	for axis := range 3 {
		reach := v.View.Camera.Axes().Col(axis).Mul(bound.Size()[0] / 2)
		points = append(points, bound.Center().Add(reach), bound.Center().Sub(reach))
	}
	return points
}

// shapePoints returns the corners of a box around each collision shape.
func (s *Subject) shapePoints() (points []mgl32.Vec3) {
	origin := s.Model.Origin
	for _, shape := range s.Model.Shapes {
		half := cmp.Or(shape.HalfSize, mgl32.Vec3{1, 1, 1}.Mul(shape.Radius))
		box := scene.BoundsOf([]mgl32.Vec3{half.Mul(-1), half})
		for _, point := range shape.Points {
			box.Add(point.Position)
		}
		center := shape.Position.Sub(mgl32.Vec3{float32(origin[0]), float32(origin[1]), float32(origin[2])})
		for _, corner := range box.Corners() {
			turned := mgl32.Mat3FromCols(shape.Axes[0], shape.Axes[1], shape.Axes[2]).Mul3x1(corner)
			points = append(points, scene.TransformPoint(s.Pose().NodeMatrix(scene.None), center.Add(turned)))
		}
	}
	return points
}
