package viewer

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// A RootMotion says what becomes of a character's travel over the floor.
type RootMotion uint8

// The ways.
const (
	FreeRoot RootMotion = iota
	LockedRoot
	FollowedRoot
)

// RootMotions lists them, the default first.
var RootMotions = []Choice[RootMotion]{{"free", FreeRoot}, {"locked", LockedRoot}, {"followed", FollowedRoot}}

// SetRootMotion applies to this and later models.
type SetRootMotion struct{ Motion RootMotion }

func (c SetRootMotion) apply(v *Viewer) error {
	v.RootMotion = c.Motion
	return nil
}

// CanTravel reports whether any clip has root motion.
func (s *Subject) CanTravel() bool { return s.poser.CanTravel() }

// followRoot moves the camera and the floor by as much as the root has moved since the model was framed.
func (v *Viewer) followRoot() {
	s := v.Subject
	if lock := v.RootMotion == LockedRoot; lock != s.poser.LockRoot {
		s.poser.LockRoot = lock
		s.repose()
	}
	var wanted mgl32.Vec3
	if v.RootMotion == FollowedRoot && !v.View.Camera.FirstPerson {
		wanted = s.poser.Travel().Sub(v.surveyedAt)
	}
	step := wanted.Sub(v.followed)
	v.View.Camera.Target, v.View.Floor.Center, v.followed = v.View.Camera.Target.Add(step), v.View.Floor.Center.Add(step), wanted
}

// An OnionSkin shows the poses before and after the one on view.
type OnionSkin struct {
	Count  int // on each side; 0 is off
	Frames int // between two of them
}

// MostOnionSkins bounds an OnionSkin's Count.
const MostOnionSkins = 5

// UsualOnionSkin is the one that the switch turns on.
var UsualOnionSkin = OnionSkin{Count: 2, Frames: 3}

// SetOnionSkin applies to this and later models.
type SetOnionSkin struct{ Skin OnionSkin }

func (c SetOnionSkin) apply(v *Viewer) error {
	if v.Onion = c.Skin; v.Subject != nil {
		v.Subject.Revision++
	}
	return nil
}

// A Ghost is the model at another time.
type Ghost struct {
	Pose  *scene.Pose
	Color mgl32.Vec4
}

type ghostPoser struct {
	poser *anim.Poser
	run   *anim.Run
}

// Ghosts poses the onion skin: the past in warm colours and the future in cool ones, the faintest first.
func (v *Viewer) Ghosts() (ghosts []Ghost) {
	s := v.Subject
	for len(s.ghosts) < 2*v.Onion.Count {
		s.ghosts = append(s.ghosts, ghostPoser{poser: anim.NewPoser(s.Model)})
	}
	for n := v.Onion.Count; n > 0; n-- {
		for side, color := range []mgl32.Vec3{{1, 0.45, 0.3}, {0.3, 0.7, 1}} {
			g, time := &s.ghosts[2*(n-1)+side], s.Time+float64((2*side-1)*n*v.Onion.Frames)/s.FrameRate()
			g.poser.Placement, g.poser.LockRoot, g.poser.Hand = s.poser.Placement, s.poser.LockRoot, s.poser.Hand
			if s.Clip != scene.None && s.Loop && s.End() > 0 && time < 0 {
				time = s.End() + math.Mod(time, s.End())
			}
			switch {
			case time < 0 || s.Clip != scene.None && !s.Loop && time > s.End():
				continue
			case s.Clip != scene.None:
				g.poser.PlayClip(s.Clip, time, s.Loop)
			default:
				g.run = s.Run.Follow(g.run, time)
				g.poser.PlayRun(g.run)
			}
			s.bending.rig.Bend(g.poser.Pose())
			ghosts = append(ghosts, Ghost{g.poser.Pose(), color.Vec4(0.42 * float32(v.Onion.Count+1-n) / float32(v.Onion.Count+1))})
		}
	}
	return ghosts
}

// Record returns a run that has gone at least as far as a time, with all that was triggered.
func (s *Subject) Record(until float64) *anim.Run {
	if until <= s.Run.Time() {
		return s.Run
	}
	s.scout = s.Run.Follow(s.scout, until)
	return s.scout
}
