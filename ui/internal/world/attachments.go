package world

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// Loading gives an attachment a root node of its name. That node's matrix is the attachment's own transform, times a
// correction for the axes of the attached file.

func attachmentMatrix(a scene.Attachment) mgl64.Mat4 {
	degrees, scale := vec64(a.Turn), float64(a.Scale)
	return mgl64.Translate3D(vec64(a.Offset).Elem()).
		Mul4(mgl64.HomogRotate3DZ(mgl64.DegToRad(degrees[2]))).
		Mul4(mgl64.HomogRotate3DY(mgl64.DegToRad(degrees[1]))).
		Mul4(mgl64.HomogRotate3DX(mgl64.DegToRad(degrees[0]))).
		Mul4(mgl64.Scale3D(scale, scale, scale))
}

// loadedAttachment returns the root node of an attachment of the setup, and the attachment as the model has it. It is
// not found while the model has another file under that name, or has it on another node.
func (c *Content) loadedAttachment(a scene.Attachment) (root int, loaded scene.Attachment, found bool) {
	i := slices.IndexFunc(c.Attachments, func(other scene.Attachment) bool {
		return other.Name == a.Name && other.Path == a.Path && other.Node == a.Node
	})
	if i < 0 {
		return scene.None, loaded, false
	}
	root = c.Model.FindNode(a.Name)
	return root, c.Attachments[i], root != scene.None
}

// attachmentOffsets returns, by root node, what takes each attachment from where it was loaded to where the setup has it.
func (c *Content) attachmentOffsets() (offsets map[int]scene.Transform) {
	for _, a := range c.Setup.Attachments {
		if slices.Contains(c.Attachments, a) {
			continue
		}
		root, loaded, found := c.loadedAttachment(a)
		if !found {
			continue
		}
		if offsets == nil {
			offsets = map[int]scene.Transform{}
		}
		node := mat64(c.Model.Nodes[root].Matrix)
		offsets[root] = scene.Decompose(mat32(node.Inv().Mul4(attachmentMatrix(a)).Mul4(attachmentMatrix(loaded).Inv()).Mul4(node)))
	}
	return offsets
}

// AttachmentAt returns the attachment that moves as a whole with a node: its root, or a node of its own that is no bone
// and has all its meshes below it.
func (c *Content) AttachmentAt(node int) (scene.Attachment, bool) {
	nodes := c.Model.Nodes
	if node < 0 || node >= len(nodes) || nodes[node].Bone {
		return scene.Attachment{}, false
	}
	isBelow := func(child, ancestor int) bool {
		for child > ancestor {
			child = nodes[child].Parent
		}
		return child == ancestor
	}
	for _, a := range slices.Backward(c.Setup.Attachments) { // one may be fixed to another
		root, _, found := c.loadedAttachment(a)
		if !found || !isBelow(node, root) {
			continue
		}
		leftBehind := func(part scene.Part) bool { return isBelow(part.Node, root) && !isBelow(part.Node, node) }
		return a, !slices.ContainsFunc(c.Model.Parts, leftBehind)
	}
	return scene.Attachment{}, false
}

// MovedAttachment returns the attachment at a node as a move of that node would place it. It is not found for any
// other node, nor for a move whose arguments are wrong.
func (in *Instance) MovedAttachment(move MoveNode) (scene.Attachment, bool) {
	a, found := in.AttachmentAt(move.Node)
	if !found || move.check(in) != nil {
		return a, false
	}
	root, loaded, _ := in.loadedAttachment(a)
	correction := attachmentMatrix(loaded).Inv().Mul4(mat64(in.Model.Nodes[root].Matrix))
	nodeToAttachment := correction
	if move.Node != root {
		nodeToAttachment = correction.Mul4(mat64(*in.Pose().NodeMatrix(root)).Inv()).Mul4(mat64(*in.Pose().NodeMatrix(move.Node)))
	}
	offset := mat64(move.after(in, scene.Identity()).Matrix())
	moved := attachmentMatrix(a).Mul4(nodeToAttachment).Mul4(offset).Mul4(nodeToAttachment.Inv())
	if move.Node != root || move.Translation != (mgl32.Vec3{}) {
		a.Offset = vec32(moved.Col(3).Vec3())
		a.Offset = rounded(a.Offset, max(a.Offset.Len(), 1e-6)/100)
	}
	if move.Rotation != mgl32.QuatIdent() {
		a.Turn = eulerAngles(moved.Mat3().Mul(1 / float64(a.Scale)))
	}
	return a, true
}

// eulerAngles returns the degrees about X, then Y, then Z that make a rotation, to a thousandth.
func eulerAngles(m mgl64.Mat3) (degrees mgl32.Vec3) {
	cosY := math.Hypot(m.At(0, 0), m.At(1, 0))
	radians := mgl64.Vec3{math.Atan2(m.At(2, 1), m.At(2, 2)), math.Atan2(-m.At(2, 0), cosY), math.Atan2(m.At(1, 0), m.At(0, 0))}
	if cosY < 1e-5 { // gimbal lock: X and Z are one axis
		radians[0], radians[2] = math.Atan2(-m.At(1, 2), m.At(1, 1)), 0
	}
	for axis, angle := range radians {
		degrees[axis] = float32(math.Round(1000*mgl64.RadToDeg(angle))/1000 + 0)
	}
	return degrees
}
