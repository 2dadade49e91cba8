package viewer

import (
	"maps"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// Offset returns how a node has been posed by hand, in its own space.
func (s *Subject) Offset(node int) scene.Transform {
	if offset, has := s.poser.Hand.Offsets[node]; has {
		return offset
	}
	return scene.Identity()
}

// PosedByHand returns how many nodes have been.
func (s *Subject) PosedByHand() int { return len(s.poser.Hand.Offsets) }

func (s *Subject) setOffset(node int, offset scene.Transform) {
	hand := &s.poser.Hand
	if hand.Offsets == nil {
		hand.Offsets = map[int]scene.Transform{}
	}
	if hand.Offsets[node] = offset; offset == scene.Identity() {
		delete(hand.Offsets, node)
	}
}

// poseByHand makes a step of a change to the offsets.
func (v *Viewer) poseByHand(name string, gesture int, change func(s *Subject)) error {
	return v.change(func(s *Subject) error {
		before := maps.Clone(s.poser.Hand.Offsets)
		if change(s); !maps.Equal(before, s.poser.Hand.Offsets) {
			record(&s.Draft.history, name, gesture, &otherPose{before})
		}
		return nil
	})
}

// otherPose reverses posing by hand.
type otherPose struct{ offsets map[int]scene.Transform }

func (r *otherPose) swap(v *Viewer) {
	hand := &v.Subject.poser.Hand
	hand.Offsets, r.offsets = r.offsets, hand.Offsets
}

// resumePose carries what was posed by hand, and the steps to it, over from an earlier version of the model.
func (s *Subject) resumePose(before *Subject, counterpart func(Item) (Item, bool)) {
	translated := func(offsets map[int]scene.Transform) map[int]scene.Transform {
		found := map[int]scene.Transform{}
		for node, offset := range offsets {
			if here, has := counterpart(Item{Kind: NodeItem, Index: node}); has {
				found[here.Index] = offset
			}
		}
		return found
	}
	s.poser.Hand.Offsets = translated(before.poser.Hand.Offsets)
	for earlier := range reversals[*otherPose](&s.Draft.history) {
		earlier.offsets = translated(earlier.offsets)
	}
}

// PoseNode sets how a node is posed by hand, on top of whatever plays.
type PoseNode struct {
	Node    int
	Offset  scene.Transform
	Gesture int // as for Edit
}

func (c PoseNode) apply(v *Viewer) error {
	return v.poseByHand("posing by hand", c.Gesture, func(s *Subject) { s.setOffset(c.Node, c.Offset) })
}

// MoveNode turns a node about its own place and slides it, both in the viewer's space.
type MoveNode struct {
	Node    int
	Turn    mgl32.Quat
	Slide   mgl32.Vec3
	Gesture int // as for Edit
}

func (c MoveNode) apply(v *Viewer) error {
	return v.poseByHand("posing by hand", c.Gesture, func(s *Subject) {
		offset, posed := s.Offset(c.Node), s.Pose().NodeMatrix(c.Node)
		// With a mirror taken as the negative of a turn, an axis goes into the node's space as it does without.
		axes := posed.Mat3()
		if scene.Mirrors(posed) {
			axes = axes.Mul(-1)
		}
		stance := scene.Decompose(axes.Mat4()).Rotation
		offset.Translation = offset.Translation.Add(offset.Matrix().Mat3().Mul3x1(solve(posed.Mat3(), c.Slide)))
		offset.Rotation = offset.Rotation.Mul(stance.Conjugate().Mul(c.Turn).Mul(stance)).Normalize()
		s.setOffset(c.Node, offset)
	})
}

// solve returns what the matrix takes to the vector, or zero if it is flat. Rigs are scaled too far for float32.
func solve(m mgl32.Mat3, v mgl32.Vec3) mgl32.Vec3 {
	var wide mgl64.Mat3
	for i, value := range m {
		wide[i] = float64(value)
	}
	x := wide.Inv().Mul3x1(widen(v))
	return mgl32.Vec3{float32(x[0]), float32(x[1]), float32(x[2])}
}

// ResetPose lets go of all that was posed by hand.
type ResetPose struct{}

func (ResetPose) apply(v *Viewer) error {
	return v.poseByHand("resetting the pose", 0, func(s *Subject) { clear(s.poser.Hand.Offsets) })
}
