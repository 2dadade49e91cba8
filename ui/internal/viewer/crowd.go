package viewer

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

const (
	// MostCopies bounds a crowd.
	MostCopies = 10000
	// mostCrowdNodes bounds its memory: a node takes about 300 bytes in each copy.
	mostCrowdNodes = 4_000_000
)

// SetCopies shows the model on view that many times, and frames them all. 1 is the model alone.
type SetCopies struct{ Count int }

func (c SetCopies) apply(v *Viewer) error {
	s := v.Subject
	if s == nil {
		return errNoModel
	}
	if nodes := len(s.Pose().Matrices); (c.Count-1)*nodes > mostCrowdNodes {
		return fmt.Errorf("%s: with its %d nodes and joints, a crowd can have at most %d copies", s.Model.Name, nodes, 1+mostCrowdNodes/nodes)
	}
	s.gather(c.Count)
	v.survey()
	return nil
}

func (s *Subject) gather(count int) {
	if s.crowd = nil; count > 1 {
		size := scene.BoundsOf(anim.Points(s.Model, s.Pose(), s.Materials)).Size()
		s.crowd = anim.NewCrowd(s.Model, count-1, 1.15*max(size[0], size[2], size[1]/2, 0))
	}
}

// Copies counts the model itself too.
func (s *Subject) Copies() int {
	if s.crowd == nil {
		return 1
	}
	return 1 + len(s.crowd.Places())
}

// Crowd poses the further copies. They loop the clip that plays on the whole model.
func (s *Subject) Crowd() []*scene.Pose {
	if s.crowd == nil {
		return nil
	}
	clip := s.Clip
	if clip == scene.None {
		clip = s.Run.RootClip()
	}
	return s.crowd.Pose(s.poser, clip, s.Time)
}

// crowdCorners returns those of a box, as it stands around each copy.
func (s *Subject) crowdCorners(box scene.Bounds) (corners []mgl32.Vec3) {
	if s.crowd == nil || box.Empty() {
		return nil
	}
	spread := scene.BoundsOf(s.crowd.Places())
	whole := scene.Bounds{Min: box.Min.Add(spread.Min), Max: box.Max.Add(spread.Max)}.Corners()
	return whole[:]
}
