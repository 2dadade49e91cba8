package world

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

const (
	// MaxCopies bounds a crowd.
	MaxCopies = 10000
	// maxCrowdNodes bounds its memory: a node takes about 300 bytes in each copy.
	maxCrowdNodes = 4_000_000
)

// A crowd is further copies of an instance, which stand around it.
type crowd struct {
	copies  int // with the instance itself
	spacing float32
	posers  *anim.Crowd // nil until they are needed
}

// SetCopies shows the model that many times, and frames them all. 1 is the model alone.
type SetCopies struct{ Count int }

func (c SetCopies) apply(w *World) error {
	in := w.Active()
	if in == nil {
		return ErrNoModel
	}
	if err := checkRange("the number of copies", c.Count, 1, MaxCopies); err != nil {
		return err
	}
	if nodes := len(in.Pose().Matrices); (c.Count-1)*nodes > maxCrowdNodes {
		return fmt.Errorf("%s: with its %d nodes and joints, a crowd can have at most %d copies", in.Model.Name, nodes, 1+maxCrowdNodes/nodes)
	}
	in.setCopies(c.Count)
	w.fitView()
	return nil
}

func (in *Instance) setCopies(count int) {
	in.crowd = crowd{copies: count}
	if count > 1 {
		size := scene.BoundsOf(in.points(in.Materials)).Size()
		in.crowd.spacing = 1.15 * max(size[0], size[2], size[1]/2, 0)
	}
}

// Copies counts the instance itself too.
func (in *Instance) Copies() int { return in.crowd.copies }

// posersFor returns nil for an instance that stands alone.
func (c *crowd) posersFor(model *scene.Model) *anim.Crowd {
	if c.posers == nil && c.copies > 1 {
		c.posers = anim.NewCrowd(model, c.copies-1, c.spacing)
	}
	return c.posers
}

// CrowdPoses poses the further copies at a time. They loop the clip that plays on the whole model.
func (in *Instance) CrowdPoses(seconds float64) []*scene.Pose {
	posers := in.crowd.posersFor(in.Model)
	if posers == nil {
		return nil
	}
	clip := in.Playback.Clip
	if clip == scene.None {
		clip = in.Playback.Run.RootClip()
	}
	return posers.Pose(in.poser, clip, seconds)
}

// crowdCorners returns those of a box around the crowd, given the box around the instance.
func (in *Instance) crowdCorners(box scene.Bounds) []mgl32.Vec3 {
	posers := in.crowd.posersFor(in.Model)
	if posers == nil || box.Empty() {
		return nil
	}
	offsets := scene.BoundsOf(posers.Places())
	corners := scene.Bounds{Min: box.Min.Add(offsets.Min), Max: box.Max.Add(offsets.Max)}.Corners()
	return corners[:]
}
