package viewer

import (
	"fmt"

	"plinth/anim"
	"plinth/scene"
)

// place stands the model as the game would, which may depend on the camera.
func (v *Viewer) place() {
	s := v.Subject
	if s == nil {
		return
	}
	var camera *scene.Camera
	if v.config.Prepare != nil { // with no picture, there is no camera to turn toward
		camera = &v.View.Camera
	}
	if placement := v.Up.turn().Mul4(s.Run.Placement(camera)); placement != s.poser.Placement {
		s.poser.Placement = placement
		s.repose()
	}
	v.followRoot()
}

// lookFirstPerson puts the camera at the player's eye, or else back to the usual view. The window shows a little more
// than the game, so that both guides fit.
func (v *Viewer) lookFirstPerson(on bool) {
	camera := &v.View.Camera
	if !on {
		if camera.FirstPerson {
			*camera = scene.NewCamera()
		}
		return
	}
	weapon := v.Subject.Model.Game
	slope := weapon.WeaponSlope(v.aspect) / v.aspect
	if v.config.Interactive {
		slope = 0
		for _, aspect := range scene.GuideAspects() {
			slope = max(slope, 1.04*weapon.WeaponSlope(aspect)/min(aspect, v.aspect))
		}
	}
	*camera, v.framed = weapon.WeaponCamera(slope), true
}

// leaveFirstPerson frames the weapon from behind, ready to be orbited.
func (v *Viewer) leaveFirstPerson() {
	if v.View.Camera.FirstPerson {
		v.lookFirstPerson(false)
		v.View.Camera.Yaw = 180
		v.frame()
	}
}

// LookFirstPerson shows a weapon as the player sees it.
type LookFirstPerson struct{}

func (LookFirstPerson) apply(v *Viewer) error {
	if v.Subject == nil {
		return errNoModel
	}
	if game := v.Subject.Model.Game; game == nil || !game.Weapon {
		return fmt.Errorf("%s: only a package's weapon has a first-person view", v.Subject.Model.Name)
	}
	v.lookFirstPerson(true)
	return nil
}

// Send gives the state animator an input now, such as damage or a switch of a pass.
type Send struct{ Input anim.Input }

func (c Send) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		forget[*otherLog](&s.Draft.history)
		s.Run.Log(c.Input, s.Run.TicTime())
		s.SelectedInput = scene.None
		switch c.Input.(type) {
		case anim.Damage:
			s.Playing = true
		case anim.SetPace:
			s.Clip, s.Time, s.Playing, s.Reverse = scene.None, s.Run.Time(), true, false
		}
		return nil
	})
}

// SetTimed says whether states run on by the game's timing.
type SetTimed struct{ On bool }

func (c SetTimed) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		s.Run.SetTimed(c.On)
		return nil
	})
}

// SetReflection picks one of the asset's cube maps.
type SetReflection struct{ Index int }

func (c SetReflection) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		s.Materials.Reflection = c.Index
		return nil
	})
}
