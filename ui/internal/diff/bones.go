package diff

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A frame is where a node rests: against the nearest bone at it or above it, or with none in the viewer's space. So a
// bone that has moved is listed, and not all that it carries.
type frame struct {
	bone   int
	matrix mgl32.Mat4
}

// restFrames returns them by 1 + node.
func restFrames(model *scene.Model) []frame {
	origin := model.Origin
	root := mgl32.Translate3D(float32(origin[0]), float32(origin[1]), float32(origin[2])).Mul4(model.Orientation)
	frames := append(make([]frame, 0, 1+len(model.Nodes)), frame{scene.None, root})
	for i := range model.Nodes {
		node := &model.Nodes[i]
		parent := frames[1+node.Parent]
		if isBone(node) {
			frames = append(frames, frame{i, mgl32.Ident4()})
		} else {
			frames = append(frames, frame{parent.bone, parent.matrix.Mul4(node.Matrix)})
		}
	}
	return frames
}

func isBone(node *scene.Node) bool { return node.Bone || node.Tag }

// sameMatrix compares the transforms of something of that size.
func sameMatrix(a, b *mgl32.Mat4, size float32) bool {
	scale := max(a.Col(0).Len(), a.Col(1).Len(), a.Col(2).Len())
	return allNear(a[:12], b[:12], normalScale*scale) && allNear(a[12:15], b[12:15], max(size*scale, a.Col(3).Vec3().Len()))
}

// matchNodes also pairs those that have been renamed, but carry the same mesh.
func (c *comparer) matchNodes() matching {
	before, after := c.before.Model, c.after.Model
	m := match(before.Nodes, after.Nodes, func(n *scene.Node) string { return n.Name }, func(pair Pair) bool {
		a, b := &before.Nodes[pair.Before], &after.Nodes[pair.After]
		return a.Bone == b.Bone && a.Matrix == b.Matrix
	})
	for was, is := range c.meshes.toAfter {
		if is == scene.None || len(c.before.partsOf[was]) != 1 || len(c.after.partsOf[is]) != 1 {
			continue
		}
		a, b := before.Parts[c.before.partsOf[was][0]].Node, after.Parts[c.after.partsOf[is][0]].Node
		if a != scene.None && b != scene.None && m.toAfter[a] == scene.None && m.toBefore[b] == scene.None && !isBone(&before.Nodes[a]) {
			m.join(Pair{a, b})
		}
	}
	return m
}

// boneFrame returns where a bone rests against its parent bone.
func (s *side) boneFrame(bone int) frame {
	node := &s.Model.Nodes[bone]
	parent := s.frames[1+node.Parent]
	return frame{parent.bone, parent.matrix.Mul4(node.Matrix)}
}

func (s *side) nodeName(node int) string {
	if node == scene.None {
		return "none"
	}
	return nameOr(s.Model.Nodes[node].Name, node)
}

// boneLength returns the longest offset of a bone from its parent: the scale that rounding errors go by.
func (s *side) boneLength() (longest float32) {
	for i := range s.Model.Nodes {
		if node := &s.Model.Nodes[i]; isBone(node) {
			longest = max(longest, node.Rest.Translation.Len())
		}
	}
	return longest
}

// inverseBinds returns, by node, that of its first joint.
func (s *side) inverseBinds() map[int]*mgl32.Mat4 {
	binds := map[int]*mgl32.Mat4{}
	for _, skin := range slices.Backward(s.Model.Skins) {
		for i := range skin.Joints {
			binds[skin.Joints[i].Node] = &skin.Joints[i].InverseBind
		}
	}
	return binds
}

func (c *comparer) listBones() {
	var pairs []Pair
	for _, pair := range c.nodes.pairs() {
		if pair.Before != scene.None && !isBone(&c.before.Model.Nodes[pair.Before]) {
			pair.Before = scene.None
		}
		if pair.After != scene.None && !isBone(&c.after.Model.Nodes[pair.After]) {
			pair.After = scene.None
		}
		if pair != (Pair{scene.None, scene.None}) {
			pairs = append(pairs, pair)
		}
	}
	size, bindsBefore, bindsAfter := c.before.boneLength(), c.before.inverseBinds(), c.after.inverseBinds()
	anyMoved := false
	c.list(lister{
		kind:    Bone,
		name:    func(s *side, i int) string { return s.Model.Nodes[i].Name },
		summary: func(s *side, i int) string { return "parent " + s.nodeName(s.boneFrame(i).bone) },
		differences: func(pair Pair) (d details) {
			d = c.frameDetails(c.before.boneFrame(pair.Before), c.after.boneFrame(pair.After), size)
			// A bone that has moved changes the bind pose of all below it, which come later.
			anyMoved = anyMoved || len(d) > 0
			a, b := bindsBefore[pair.Before], bindsAfter[pair.After]
			d.addIf(!anyMoved && a != nil && b != nil && !sameMatrix(a, b, normalScale*size), "bind pose")
			return d
		},
	}, pairs)
}

func (c *comparer) frameDetails(was, is frame, size float32) (d details) {
	if !c.nodes.same(was.bone, is.bone) {
		d.add("parent %s → %s", c.before.nodeName(was.bone), c.after.nodeName(is.bone))
	} else if !sameMatrix(&was.matrix, &is.matrix, size) {
		d = restDetails(scene.Decompose(was.matrix), scene.Decompose(is.matrix), size)
	}
	return d
}

func restDetails(was, is scene.Transform, size float32) (d details) {
	if !allNear(was.Translation[:], is.Translation[:], size) {
		d.add("moved by %.4g", is.Translation.Sub(was.Translation).Len())
	}
	if degrees := degreesBetween(was.Rotation, is.Rotation); degrees > minDegrees {
		d.add("rotated by %.4g°", degrees)
	}
	d.addIf(!allNear(was.Scale[:], is.Scale[:], normalScale*was.Scale.Len()), "scaled")
	d.addIf(len(d) == 0, "rest pose")
	return d
}
