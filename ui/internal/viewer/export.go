package viewer

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

// An Export says what to write the model on view as.
type Export struct {
	Name  string
	Force bool
	// Bake writes the pose on view as still meshes.
	Bake      bool
	FrameRate float64 // 0 for each clip's own
	Scale     float32 // 0 for 1
}

// Exporter returns a function that writes the model as it shows now. Any goroutine may call it, while the viewer goes on.
func (v *Viewer) Exporter(e Export) (func(context.Context) (format.Saved, error), error) {
	s := v.Subject
	if s == nil {
		return nil, errNoModel
	}
	scale := cmp.Or(e.Scale, 1)
	placement := mgl32.Scale3D(scale, scale, scale).Mul4(v.Up.turn())
	if e.Bake || !strings.EqualFold(filepath.Ext(e.Name), ".pack") { // a package has keys for it
		placement = placement.Mul4(s.Run.Placement(nil))
	}
	model := *s.Model
	if e.Bake {
		model = *anim.Bake(s.Model, s.Pose())
		model.Orientation = s.poser.Placement.Inv()
	}
	model.Orientation, model.Origin = placement.Mul4(model.Orientation), mgl64.Vec3(v.Origin()).Mul(float64(scale))
	model.Shapes = placedShapes(model.Shapes, v.Up.turn(), scale)
	looks := &scene.MaterialState{Hidden: slices.Clone(s.Materials.Hidden), Variant: s.Materials.Variant, Passes: slices.Clone(s.Materials.Passes)}
	options := format.SaveOptions{Animator: anim.Sampler{}, Looks: looks, FrameRate: e.FrameRate, Force: e.Force}
	return func(ctx context.Context) (format.Saved, error) { return format.Save(ctx, e.Name, &model, options) }, nil
}

func placedShapes(shapes []scene.Shape, turn mgl32.Mat4, scale float32) []scene.Shape {
	shapes = slices.Clone(shapes)
	for i := range shapes {
		shape := &shapes[i]
		shape.Position, shape.Radius, shape.HalfSize = scene.TransformPoint(&turn, shape.Position).Mul(scale), shape.Radius*scale, shape.HalfSize.Mul(scale)
		for axis := range shape.Axes {
			shape.Axes[axis] = scene.TransformPoint(&turn, shape.Axes[axis])
		}
		shape.Points = slices.Clone(shape.Points)
		for p := range shape.Points {
			shape.Points[p].Position = shape.Points[p].Position.Mul(scale)
		}
	}
	return shapes
}
