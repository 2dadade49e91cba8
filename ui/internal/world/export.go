package world

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim"
	"plinth/scene"
)

// ExportOptions say what a model is to be written as.
type ExportOptions struct {
	// Bake gives the pose on view as still meshes.
	Bake bool
	// GamePlacement applies the game's own scale and offset, for a format that has no keys for them.
	GamePlacement bool
	Scale         float32
}

// ExportModel returns the instance as a model to write, with its edits and with that axis up.
func (in *Instance) ExportModel(up Axis, options ExportOptions) *scene.Model {
	scale := options.Scale
	transform := mgl32.Scale3D(scale, scale, scale).Mul4(up.rotation())
	if options.Bake || options.GamePlacement {
		transform = transform.Mul4(in.Playback.Run.Placement(nil))
	}
	model := *in.Model
	model.Setup = in.Setup.Clone()
	scaleSpeeds(model.States, scale)
	if options.Bake {
		model = *anim.Bake(in.Model, in.Pose())
		model.Orientation, model.AssetID = in.placement.matrix.Inv(), in.Model.AssetID
	}
	model.Orientation = transform.Mul4(model.Orientation)
	model.Origin = mgl64.Vec3(up.Origin(in.Model)).Mul(float64(scale))
	model.Shapes = transformShapes(model.Shapes, up.rotation(), scale)
	return &model
}

// scaleSpeeds keeps the movement's clips at the velocities that they travel at.
func scaleSpeeds(states []scene.State, scale float32) {
	factor, _ := strconv.ParseFloat(fmt.Sprint(scale), 64) // 0.1 as it was typed, and not as a float32 has it
	for _, state := range states {
		for i := range state.Sequences {
			sequence := &state.Sequences[i]
			sequence.Velocity = sequence.Velocity.Mul(factor)
			sequence.MinSpeed *= factor
		}
	}
}

func transformShapes(shapes []scene.Shape, rotation mgl32.Mat4, scale float32) []scene.Shape {
	shapes = slices.Clone(shapes)
	for i := range shapes {
		shape := &shapes[i]
		shape.Position, shape.Radius, shape.HalfSize = scene.TransformPoint(&rotation, shape.Position).Mul(scale), shape.Radius*scale, shape.HalfSize.Mul(scale)
		for axis := range shape.Axes {
			shape.Axes[axis] = scene.TransformPoint(&rotation, shape.Axes[axis])
		}
		shape.Points = slices.Clone(shape.Points)
		for p := range shape.Points {
			shape.Points[p].Position = shape.Points[p].Position.Mul(scale)
		}
	}
	return shapes
}
