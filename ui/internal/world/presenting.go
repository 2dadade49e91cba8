package world

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A fileCamera is one of an instance's own cameras that the view follows. The zero value is none.
type fileCamera struct {
	instance InstanceID
	index    int
	// shown is the view that it gave last. If the view is another now, it has been moved by hand.
	shown scene.Camera
}

// LookThrough shows what one of the active model's own cameras does, and follows it until the view is moved by hand.
type LookThrough struct{ Camera int }

func (c LookThrough) apply(w *World) error {
	in := w.Active()
	if in == nil {
		return ErrNoModel
	}
	if c.Camera < 0 || c.Camera >= len(in.Model.Cameras) {
		return fmt.Errorf("%s has no camera %d", in.Model.Name, c.Camera)
	}
	w.through = fileCamera{in.ID, c.Camera, w.View.Camera}
	w.framing.automatic = false
	return nil
}

// LookThroughNamed is LookThrough for a camera's name, its node's name, or "@N".
type LookThroughNamed struct{ Name string }

func (c LookThroughNamed) apply(w *World) error {
	in := w.Active()
	if in == nil {
		return ErrNoModel
	}
	if index, numbered := scene.IndexRef(c.Name); numbered && index < len(in.Model.Cameras) {
		return LookThrough{index}.apply(w)
	}
	var names, nodes []string
	for i, camera := range in.Model.Cameras {
		names = append(names, in.Model.CameraName(i))
		nodes = append(nodes, in.Model.Nodes[camera.Node].Name)
	}
	if found := slices.Index(slices.Concat(names, nodes), c.Name); found >= 0 {
		return LookThrough{found % len(names)}.apply(w)
	}
	if names == nil {
		return fmt.Errorf("%s has no cameras of its own", in.Model.Name)
	}
	const mostListed = 12
	return fmt.Errorf("%s has no camera %q; among its %d are %q", in.Model.Name, c.Name, len(names), names[:min(len(names), mostListed)])
}

// LookingThrough returns which of the active model's cameras the view follows, or scene.None.
func LookingThrough(w *World) int {
	if w.through.instance == 0 || w.through.instance != w.activeID {
		return scene.None
	}
	return w.through.index
}

// followFileCamera reports whether there is one to follow. The view that leaves it is level again, as orbiting expects.
func followFileCamera(w *World) bool {
	if w.through.instance == 0 {
		return false
	}
	in := w.Instance(w.through.instance)
	if in == nil || w.through.index >= len(in.Model.Cameras) || w.View.Camera != w.through.shown {
		w.through, w.View.Camera.Roll = fileCamera{}, 0
		w.refitCamera()
		return false
	}
	subject := w.View.Floor.Center.Add(mgl32.Vec3{0, w.View.Floor.Radius / 2, 0})
	w.View.Camera = in.Model.PosedCamera(w.through.index, in.Pose(), subject)
	magnify(&w.View.Camera, guideShare(w))
	w.through.shown = w.View.Camera
	return true
}

// magnify changes the field of view, so that all is drawn larger by a factor.
func magnify(camera *scene.Camera, factor float32) {
	if factor != 1 {
		slope := math.Tan(float64(mgl32.DegToRad(camera.FieldOfView))/2) / float64(factor)
		camera.FieldOfView = mgl32.RadToDeg(float32(2 * math.Atan(slope)))
	}
}

// SetCamera puts the camera where it was saved.
type SetCamera struct{ Camera scene.Camera }

func (c SetCamera) apply(w *World) error {
	camera := c.Camera
	err := cmp.Or(
		checkFinite("a camera", camera.Target[0], camera.Target[1], camera.Target[2], camera.Yaw, camera.Pitch, camera.Roll),
		checkRange("a camera's distance", camera.Distance, math.SmallestNonzeroFloat32, math.MaxFloat32),
		checkRange("a field of view", camera.FieldOfView, 0.01, 179),
	)
	if err != nil {
		return err
	}
	camera.FirstPerson = false
	w.View.Camera, w.through, w.framing.automatic = camera, fileCamera{}, false
	return nil
}

// SetGuide marks the part of the view that a picture of that width over height will show, and frames within it. 0 is none.
type SetGuide struct{ Aspect float32 }

func (c SetGuide) apply(w *World) error {
	if err := checkRange("the guide's aspect ratio", c.Aspect, 0, 1e6); err != nil {
		return err
	}
	w.Guide = c.Aspect
	w.refitCamera()
	return nil
}

// guideShare returns how much of the view's height the guide takes. It is as large as fits.
func guideShare(w *World) float32 {
	if w.Guide == 0 {
		return 1
	}
	return min(1, w.framing.aspect/w.Guide)
}

// CropToGuide makes the view what the guide holds, and keeps the camera there.
type CropToGuide struct{}

func (CropToGuide) apply(w *World) error {
	if w.Guide != 0 && !w.View.Camera.FirstPerson {
		magnify(&w.View.Camera, 1/guideShare(w))
		w.framing.aspect, w.framing.automatic = w.Guide, false
		w.through.shown = w.View.Camera
	}
	w.Guide = 0
	return nil
}

// HideMarks stops the selection from being drawn. What it does to the model stays: isolation, morphs, and a view of weights.
type HideMarks struct{}

func (HideMarks) apply(w *World) error {
	for _, in := range w.Instances {
		var kept scene.Marks
		if w.View.Shading == scene.WeightShading {
			kept.Nodes = in.Selection.marks.Nodes
		}
		in.Selection.marks, in.Selection.Picked = kept, nil
		in.Revision++
	}
	return nil
}
