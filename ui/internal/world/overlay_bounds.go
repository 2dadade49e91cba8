package world

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// overlayPoints bounds the overlays that go beyond an instance's own box, so that framing leaves room for them.
func overlayPoints(in *Instance, view *scene.View, box scene.Bounds) (points []mgl32.Vec3) {
	if view.Show&(scene.Dimensions|scene.PartBoxes) != 0 && !box.Empty() {
		corners := box.Corners()
		points = corners[:]
	}
	if view.Show&scene.Shapes != 0 {
		points = append(points, shapePoints(in)...)
	}
	if view.Show&scene.CullingBound == 0 {
		return points
	}
	bound, sphere := in.Model.CullingBound()
	if bound.Empty() {
		return points
	}
	bound = bound.Transformed(in.Pose().NodeMatrix(scene.None))
	if !sphere {
		corners := bound.Corners()
		return append(points, corners[:]...)
	}
	for axis := range 3 {
		radius := view.Camera.Axes().Col(axis).Mul(bound.Size()[0] / 2)
		points = append(points, bound.Center().Add(radius), bound.Center().Sub(radius))
	}
	return points
}

// cylinderPoints bounds a thing's collision cylinder, if that is shown.
func cylinderPoints(in *Instance, show scene.Overlays) []mgl32.Vec3 {
	game := in.Model.Game
	if game == nil || game.Weapon || game.Timing == nil || show&scene.Cylinder == 0 {
		return nil
	}
	r, h := float32(game.Timing.Radius), float32(scene.MapStretch*game.Timing.Height)
	points := []mgl32.Vec3{{r, 0, 0}, {-r, h, 0}, {0, 0, r}, {0, h, -r}}
	stand := in.StandMatrix()
	for i := range points {
		points[i] = scene.TransformPoint(&stand, points[i])
	}
	return points
}

// shapePoints returns the corners of a box around each collision shape.
func shapePoints(in *Instance) (points []mgl32.Vec3) {
	for _, hitbox := range in.Model.Hitboxes {
		corners := hitbox.Box.Transformed(in.Pose().NodeMatrix(hitbox.Node)).Corners()
		points = append(points, corners[:]...)
	}
	const cylinder = 3
	origin := in.Model.Origin
	for _, shape := range in.Model.Shapes {
		half := cmp.Or(shape.HalfSize, mgl32.Vec3{1, 1, 1}.Mul(shape.Radius))
		box := scene.BoundsOf([]mgl32.Vec3{half.Mul(-1), half})
		if len(shape.Points) > 0 && shape.Type != cylinder { // a hull does not use its size
			box = scene.BoundsOf(nil)
		}
		for _, point := range shape.Points {
			box.Add(point.Position)
		}
		center := shape.Position.Sub(mgl32.Vec3{float32(origin[0]), float32(origin[1]), float32(origin[2])})
		for _, corner := range box.Corners() {
			rotated := mgl32.Mat3FromCols(shape.Axes[0], shape.Axes[1], shape.Axes[2]).Mul3x1(corner)
			points = append(points, scene.TransformPoint(in.Pose().NodeMatrix(scene.None), center.Add(rotated)))
		}
	}
	return points
}
