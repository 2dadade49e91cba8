package viewer

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

// Export writes the model on view on another goroutine. It asks before it replaces a file.
type Export struct {
	Name string
	// Force lets it replace any file, and Replace those that the artist has agreed to.
	Force   bool
	Replace []string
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
	if model.Setup = s.Draft.Setup; e.Bake {
		model = *anim.Bake(s.Model, s.Pose())
		model.Orientation, model.AssetID = s.poser.Placement.Inv(), s.Model.AssetID
	}
	model.Orientation, model.Origin = placement.Mul4(model.Orientation), mgl64.Vec3(v.Origin()).Mul(float64(scale))
	model.Shapes = placedShapes(model.Shapes, v.Up.turn(), scale)
	looks := &scene.MaterialState{Hidden: slices.Clone(s.Shown().Hidden), Variant: s.Materials.Variant, Passes: slices.Clone(s.Materials.Passes)}
	options := format.SaveOptions{Animator: anim.Sampler{}, Looks: looks, FrameRate: e.FrameRate, Force: e.Force, Replace: e.Replace}
	return func(ctx context.Context) (format.Saved, error) { return format.Save(ctx, e.Name, &model, options) }, nil
}

// An Exporting is an export that runs, or that has ended and has losses to tell of.
type Exporting struct {
	Name  string
	Saved *format.Saved // nil while it runs

	cancel context.CancelFunc
}

func (e Export) apply(v *Viewer) error {
	write, err := v.Exporter(e)
	if err == nil {
		v.beginExport(e, write)
	}
	return err
}

func (v *Viewer) beginExport(e Export, write func(context.Context) (format.Saved, error)) {
	ctx, cancel := context.WithCancel(v.context)
	running := &Exporting{Name: e.Name, cancel: cancel}
	v.Exporting = running
	v.workers.Go(func() {
		saved, err := write(ctx)
		v.post(func() {
			if cancel(); v.Exporting == running {
				v.Exporting = nil
			}
			v.endExport(e, saved, err)
		})
	})
}

func (v *Viewer) endExport(e Export, saved format.Saved, err error) {
	switch taken, exists := errors.AsType[*format.ExistsError](err); {
	case exists:
		e.Replace = slices.Concat(e.Replace, taken.Files)
		v.Question = &Question{Text: "The export has further files. " + taken.Error() + ".", Answers: []Answer{answer("Replace", e)}}
	case errors.Is(err, context.Canceled):
		v.notice = "The export was cancelled."
	case err != nil:
		v.Failures = append(v.Failures, err)
	case len(saved.Losses) > 0:
		v.Exporting = &Exporting{Name: e.Name, Saved: &saved, cancel: func() {}}
	default:
		v.notice = "Wrote " + e.Name
	}
}

// EndExport cancels an export, or puts its losses away.
type EndExport struct{}

func (EndExport) apply(v *Viewer) error {
	if v.Exporting != nil {
		v.Exporting.cancel()
	}
	v.Exporting = nil
	return nil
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
