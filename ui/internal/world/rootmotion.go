package world

import "github.com/go-gl/mathgl/mgl32"

// A RootMotion says what becomes of a character's travel over the floor.
type RootMotion uint8

// The modes.
const (
	FreeRoot RootMotion = iota
	LockedRoot
	FollowedRoot
)

// RootMotions lists them, the default first.
var RootMotions = []Choice[RootMotion]{{"free", FreeRoot}, {"locked", LockedRoot}, {"followed", FollowedRoot}}

// SetRootMotion applies to all instances, and to later ones. The camera follows the active one.
type SetRootMotion struct{ Motion RootMotion }

func (c SetRootMotion) apply(w *World) error {
	if err := checkChoice("root motion", c.Motion, RootMotions); err != nil {
		return err
	}
	w.RootMotion = c.Motion
	return nil
}

// followRoot moves the camera and the floor by as much as the root has moved since the view was fitted.
func (w *World) followRoot() {
	in := w.Active()
	if in == nil {
		return
	}
	var wanted mgl32.Vec3
	if w.RootMotion == FollowedRoot && !w.View.Camera.FirstPerson {
		wanted = in.poser.Travel().Sub(w.framing.rootAtFit)
	}
	step := wanted.Sub(w.framing.followed)
	w.View.Camera.Target = w.View.Camera.Target.Add(step)
	w.View.Floor.Center = w.View.Floor.Center.Add(step)
	w.framing.followed = wanted
}
