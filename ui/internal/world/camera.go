package world

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A Viewpoint is a direction to look from.
type Viewpoint struct{ Yaw, Pitch float32 }

// The viewpoints that have keys.
var (
	Front = Viewpoint{0, 0}
	Right = Viewpoint{90, 0}
	Top   = Viewpoint{0, 90}
)

// Opposite returns the view from the other side.
func (p Viewpoint) Opposite() Viewpoint {
	if p.Pitch != 0 {
		return Viewpoint{p.Yaw, -p.Pitch}
	}
	return Viewpoint{float32(math.Remainder(float64(p.Yaw)+180, 360)), 0}
}

// Viewpoints lists the named ones, the default first.
var Viewpoints = []Choice[Viewpoint]{
	{"three-quarter", Viewpoint{scene.NewCamera().Yaw, scene.NewCamera().Pitch}},
	{"front", Front}, {"back", Front.Opposite()}, {"left", Right.Opposite()}, {"right", Right}, {"top", Top}, {"bottom", Top.Opposite()},
}

// Resize tells the picture's width over its height.
type Resize struct{ Aspect float32 }

func (c Resize) apply(w *World) error {
	if err := checkRange("the aspect ratio", c.Aspect, 1e-6, 1e6); err != nil || c.Aspect == w.framing.aspect {
		return err
	}
	w.framing.aspect = c.Aspect
	w.refitCamera()
	return nil
}

// LookFrom turns the camera to a viewpoint.
type LookFrom struct{ Viewpoint Viewpoint }

func (c LookFrom) apply(w *World) error {
	if err := checkFinite("a viewpoint", c.Viewpoint.Yaw, c.Viewpoint.Pitch); err != nil {
		return err
	}
	w.setFirstPerson(false)
	w.View.Camera.Yaw, w.View.Camera.Pitch, w.View.Camera.Roll = c.Viewpoint.Yaw, c.Viewpoint.Pitch, 0
	w.refitCamera()
	return nil
}

// SetOrthographic switches the projection.
type SetOrthographic struct{ On bool }

func (c SetOrthographic) apply(w *World) error {
	w.View.Camera.Orthographic = c.On
	w.refitCamera()
	return nil
}

// moveCamera moves it by hand, by amounts that it checks.
func (w *World) moveCamera(move func(*scene.Camera), amounts ...float32) error {
	if err := checkFinite("a move of the camera", amounts...); err != nil {
		return err
	}
	w.leaveFirstPerson()
	move(&w.View.Camera)
	w.framing.automatic = false
	return nil
}

// Orbit turns the camera about its target, by degrees.
type Orbit struct{ Yaw, Pitch float32 }

func (c Orbit) apply(w *World) error {
	return w.moveCamera(func(camera *scene.Camera) { camera.Orbit(c.Yaw, c.Pitch) }, c.Yaw, c.Pitch)
}

// Pan slides the picture, by fractions of its height.
type Pan struct{ Right, Up float32 }

func (c Pan) apply(w *World) error {
	return w.moveCamera(func(camera *scene.Camera) { camera.Pan(c.Right, c.Up) }, c.Right, c.Up)
}

// Zoom moves the camera toward its target. Each step of 1 halves the distance.
type Zoom struct{ Steps float32 }

func (c Zoom) apply(w *World) error {
	return w.moveCamera(func(camera *scene.Camera) {
		size := w.View.Floor.Radius
		if size == 0 {
			size = 1
		}
		camera.Distance = mgl32.Clamp(camera.Distance*float32(math.Exp2(-float64(c.Steps))), size/500, size*500)
	}, c.Steps)
}

// Pivot makes the surface under a point of the picture the camera's target.
type Pivot struct{ X, Y float32 }

func (c Pivot) apply(w *World) error {
	if err := checkFinite("a point of the picture", c.X, c.Y); err != nil {
		return err
	}
	w.leaveFirstPerson()
	hit, found := raycast(&w.View, w.framing.aspect, c.X, c.Y, w.Instances)
	if !found {
		return nil
	}
	return w.moveCamera(func(camera *scene.Camera) {
		if !camera.Orthographic {
			camera.Distance = hit.point.Sub(camera.Eye()).Len()
		}
		camera.Target = hit.point
	})
}

// Turntable takes the camera round the vertical axis through the middle of what is framed, by degrees.
type Turntable struct{ Degrees float32 }

func (c Turntable) apply(w *World) error {
	if err := checkFinite("an angle", c.Degrees); err != nil {
		return err
	}
	w.leaveFirstPerson()
	camera := &w.View.Camera
	if w.framing.automatic && len(w.framing.points) > 0 { // it may aim beside the middle, to centre the picture
		center := scene.BoundsOf(w.framing.points).Center().Add(w.framing.followed)
		camera.Target = center.Add(mgl32.Rotate3DY(mgl32.DegToRad(c.Degrees)).Mul3x1(camera.Target.Sub(center)))
	}
	camera.Orbit(c.Degrees, 0)
	return nil
}

// setFirstPerson puts the camera at the player's eye, or else back to the default view. The window shows a little more
// than the game, so that both guides fit.
func (w *World) setFirstPerson(on bool) {
	camera, aspect := &w.View.Camera, w.framing.aspect
	if !on {
		if camera.FirstPerson {
			*camera = scene.NewCamera()
		}
		return
	}
	weapon := w.Active().Model.Game
	slope := weapon.WeaponSlope(aspect) / aspect
	if w.config.Interactive {
		slope = 0
		for _, guide := range scene.GuideAspects() {
			slope = max(slope, 1.04*weapon.WeaponSlope(guide)/min(guide, aspect))
		}
	}
	*camera = weapon.WeaponCamera(slope)
	w.framing.automatic = true
}

// leaveFirstPerson frames the weapon from behind, ready to be orbited.
func (w *World) leaveFirstPerson() {
	if w.View.Camera.FirstPerson {
		w.setFirstPerson(false)
		w.View.Camera.Yaw = 180
		w.fitCamera()
	}
}

// LookFirstPerson shows a weapon as the player sees it.
type LookFirstPerson struct{}

func (LookFirstPerson) apply(w *World) error {
	in := w.Active()
	if in == nil {
		return ErrNoModel
	}
	if game := in.Model.Game; game == nil || !game.Weapon {
		return fmt.Errorf("%s: only a package's weapon has a first-person view", in.Model.Name)
	}
	w.setFirstPerson(true)
	return nil
}
