package world

import (
	"cmp"
	"maps"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
	"plinth/ui/internal/undo"
)

// Offset returns how a node has been posed by hand, in its own space.
func (in *Instance) Offset(node int) scene.Transform {
	if offset, has := in.offsets[node]; has {
		return offset
	}
	return scene.Identity()
}

// PosedByHand returns how many nodes have been.
func (in *Instance) PosedByHand() int { return len(in.offsets) }

// setOffsets makes an undo step of a change to them.
func (w *World) setOffsets(in *Instance, name string, gesture int, offsets map[int]scene.Transform) {
	if !maps.Equal(offsets, in.offsets) {
		undo.Record(in.History, name, gesture, &poseStep{instanceRef{w, in.ID}, in.offsets})
		in.offsets = offsets
	}
}

// A poseStep undoes posing by hand.
type poseStep struct {
	instanceRef
	offsets map[int]scene.Transform
}

func (s *poseStep) Swap() {
	in := s.instance()
	in.offsets, s.offsets = s.offsets, in.offsets
	s.refresh()
}

// remapOffsets carries what was posed by hand, and the undo steps to it, over from an earlier version of the model.
func (in *Instance) remapOffsets(remap itemRemap) {
	remapped := func(offsets map[int]scene.Transform) map[int]scene.Transform {
		found := map[int]scene.Transform{}
		for node, offset := range offsets {
			if here, has := remap(Item{Kind: NodeItem, Index: node}); has {
				found[here.Index] = offset
			}
		}
		return found
	}
	in.offsets = remapped(in.offsets)
	for step := range undo.Steps[*poseStep](in.History) {
		if step.id == in.ID {
			step.offsets = remapped(step.offsets)
		}
	}
}

// PoseNode sets how a node is posed by hand, on top of whatever plays.
type PoseNode struct {
	Node    int
	Offset  scene.Transform
	Gesture int // as for undo.Record
}

func (c PoseNode) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		matrix := c.Offset.Matrix()
		if err := cmp.Or(checkIndex(in.Model, "node", c.Node, len(in.Model.Nodes)), checkFinite("a node's offset", matrix[:]...)); err != nil {
			return err
		}
		offsets := map[int]scene.Transform{}
		maps.Copy(offsets, in.offsets)
		offsets[c.Node] = c.Offset
		if c.Offset == scene.Identity() {
			delete(offsets, c.Node)
		}
		w.setOffsets(in, "posing by hand", c.Gesture, offsets)
		return nil
	})
}

// MoveNode rotates a node about its own position and translates it, both in world space.
type MoveNode struct {
	Node        int
	Rotation    mgl32.Quat
	Translation mgl32.Vec3
	Gesture     int // as for undo.Record
}

func (c MoveNode) check(in *Instance) error {
	return cmp.Or(
		checkIndex(in.Model, "node", c.Node, len(in.Model.Nodes)),
		checkRange("the length of a rotation's quaternion", c.Rotation.Len(), 0.5, 2),
		checkFinite("a translation", c.Translation[:]...))
}

// after returns an offset, in the node's space, with the move added to it.
func (c MoveNode) after(in *Instance, offset scene.Transform) scene.Transform {
	posed := in.Pose().NodeMatrix(c.Node)
	// With a mirror taken as the negative of a rotation, an axis goes into the node's space as it does without.
	axes := posed.Mat3()
	if scene.Mirrors(posed) {
		axes = axes.Mul(-1)
	}
	orientation := scene.Decompose(axes.Mat4()).Rotation
	translation := mat64(*posed).Mat3().Inv().Mul3x1(vec64(c.Translation)) // rigs are scaled too far for float32
	offset.Translation = offset.Translation.Add(offset.Matrix().Mat3().Mul3x1(vec32(translation)))
	offset.Rotation = offset.Rotation.Mul(orientation.Conjugate().Mul(c.Rotation).Mul(orientation)).Normalize()
	return offset
}

func (c MoveNode) apply(w *World) error {
	in := w.Active()
	if in == nil {
		return ErrNoModel
	}
	if err := c.check(in); err != nil {
		return err
	}
	return PoseNode{c.Node, c.after(in, in.Offset(c.Node)), c.Gesture}.apply(w)
}

// ResetPose lets go of all that was posed by hand.
type ResetPose struct{}

func (ResetPose) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		w.setOffsets(in, "resetting the pose", 0, nil)
		return nil
	})
}

func mat64(m mgl32.Mat4) (wide mgl64.Mat4) {
	for i, value := range m {
		wide[i] = float64(value)
	}
	return wide
}

func mat32(m mgl64.Mat4) (narrow mgl32.Mat4) {
	for i, value := range m {
		narrow[i] = float32(value)
	}
	return narrow
}

func vec32(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }
