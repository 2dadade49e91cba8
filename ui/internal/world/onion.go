package world

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// An OnionSkin shows the poses before and after the one on view.
type OnionSkin struct {
	Count  int // on each side; 0 is off
	Frames int // between two of them
}

const (
	// MaxOnionSkins bounds an OnionSkin's Count.
	MaxOnionSkins  = 5
	maxOnionFrames = 1000
)

// DefaultOnionSkin is the one that the switch turns on.
var DefaultOnionSkin = OnionSkin{Count: 2, Frames: 3}

// SetOnionSkin applies to all instances, and to later ones.
type SetOnionSkin struct{ Skin OnionSkin }

func (c SetOnionSkin) apply(w *World) error {
	err := cmp.Or(
		checkRange("the number of onion skins", c.Skin.Count, 0, MaxOnionSkins),
		checkRange("the frames between onion skins", c.Skin.Frames, 0, maxOnionFrames))
	if err != nil {
		return err
	}
	w.Onion = c.Skin
	for _, in := range w.Instances {
		in.Revision++
	}
	return nil
}

// A Ghost is an instance at another time.
type Ghost struct {
	Pose  *scene.Pose
	Color mgl32.Vec4
}

type ghostPoser struct {
	poser *anim.Poser
	run   *anim.Run
}

// Ghosts poses an onion skin around a time: the past in warm colours and the future in cool ones, the faintest first.
func (in *Instance) Ghosts(skin OnionSkin, seconds float64) (ghosts []Ghost) {
	for len(in.ghosts) < 2*skin.Count {
		in.ghosts = append(in.ghosts, ghostPoser{poser: anim.NewPoser(in.Model)})
	}
	for n := skin.Count; n > 0; n-- {
		for side, color := range []mgl32.Vec3{{1, 0.45, 0.3}, {0.3, 0.7, 1}} {
			ghost := &in.ghosts[2*(n-1)+side]
			if ghost.pose(in, seconds+float64((2*side-1)*n*skin.Frames)/in.Playback.frameRate()) {
				ghosts = append(ghosts, Ghost{ghost.poser.Pose(), color.Vec4(0.42 * float32(skin.Count+1-n) / float32(skin.Count+1))})
			}
		}
	}
	return ghosts
}

// pose reports whether the instance has a pose at that time.
func (g *ghostPoser) pose(in *Instance, time float64) bool {
	p := &in.Playback
	g.poser.Placement, g.poser.LockRoot, g.poser.Hand = in.poser.Placement, in.poser.LockRoot, in.poser.Hand
	if p.Clip != scene.None {
		time = p.clipTime(time)
	}
	switch {
	case time < 0 || p.Clip != scene.None && !p.Loop && time > p.end():
		return false
	case p.Clip != scene.None:
		g.poser.PlayClip(p.Clip, time, p.Loop)
	default:
		g.run = p.Run.Follow(g.run, time)
		g.poser.PlayRun(g.run)
	}
	in.springs.rig.Bend(g.poser.Pose())
	return true
}
