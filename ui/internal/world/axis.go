package world

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// An Axis is the one of a model's axes that is rotated to point up.
type Axis uint8

// The axes. The first leaves the model as it is.
const (
	YUp Axis = iota
	ZUp
	XUp
	YDown
	ZDown
	XDown
)

// Axes lists them.
var Axes = []Choice[Axis]{{"y", YUp}, {"z", ZUp}, {"x", XUp}, {"-y", YDown}, {"-z", ZDown}, {"-x", XDown}}

func (a Axis) rotation() mgl32.Mat4 {
	x, y, z := mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 0, 1}
	frontAndUp := [...][2]mgl32.Vec3{
		YUp: {z, y}, ZUp: {y.Mul(-1), z}, XUp: {z, x}, YDown: {z, y.Mul(-1)}, ZDown: {y, z.Mul(-1)}, XDown: {z, x.Mul(-1)},
	}[a]
	return scene.Facing(frontAndUp[0], frontAndUp[1])
}

// Origin returns what to add to a posed point of a model to get the position that the file gives it.
func (a Axis) Origin(model *scene.Model) (origin [3]float64) {
	rotation := a.rotation()
	for row := range origin {
		for column, value := range model.Origin {
			origin[row] += float64(rotation.At(row, column)) * value
		}
	}
	return origin
}

// SetUpAxis rotates all models, and later ones.
type SetUpAxis struct{ Axis Axis }

func (c SetUpAxis) apply(w *World) error {
	if err := checkChoice("axis", c.Axis, Axes); err != nil {
		return err
	}
	w.Up = c.Axis
	w.Layout().lineUp()
	w.fitView()
	return nil
}
