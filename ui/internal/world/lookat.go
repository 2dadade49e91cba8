package world

import (
	"cmp"
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// The range of a camera's vertical field of view, in degrees.
const (
	MinFieldOfView = 0.1
	MaxFieldOfView = 170
)

// SetFieldOfView changes the camera's vertical angle. A camera that was not moved by hand keeps its subject framed.
type SetFieldOfView struct{ Degrees float32 }

func (c SetFieldOfView) apply(w *World) error {
	if err := checkRange("the field of view", c.Degrees, MinFieldOfView, MaxFieldOfView); err != nil {
		return err
	}
	w.leaveFirstPerson()
	w.View.Camera.FieldOfView = c.Degrees
	w.refitCamera()
	return nil
}

// LookAt places the camera, upright. Whichever of its points is nil stays as it is.
type LookAt struct{ Eye, Target *mgl32.Vec3 }

func (c LookAt) apply(w *World) error {
	eye, target := *cmp.Or(c.Eye, new(w.View.Camera.Eye())), *cmp.Or(c.Target, &w.View.Camera.Target)
	back := eye.Sub(target)
	if back.Len() == 0 {
		return errors.New("the camera's eye and its target are the same point")
	}
	degrees := func(y, x float32) float32 { return mgl32.RadToDeg(float32(math.Atan2(float64(y), float64(x)))) }
	return w.moveCamera(func(camera *scene.Camera) {
		camera.Target, camera.Distance, camera.Roll = target, back.Len(), 0
		camera.Yaw, camera.Pitch = degrees(back[0], back[2]), degrees(back[1], mgl32.Vec2{back[0], back[2]}.Len())
	}, back.Len())
}
