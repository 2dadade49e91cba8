package world

import (
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// FlexOf returns the index of the Flex that a mesh has, or scene.None.
func (c *Content) FlexOf(mesh int) int {
	return slices.IndexFunc(c.Setup.Deformers.Flexes, func(f scene.Flex) bool {
		return slices.ContainsFunc(f.Meshes, func(ref string) bool { return slices.Contains(c.Model.MeshesNamed(ref), mesh) })
	})
}

// FlexCandidates returns the selected meshes that have no Flex, or the model's one mesh.
func (in *Instance) FlexCandidates() (meshes []int) {
	for _, part := range in.Selection.marks.Parts {
		meshes = append(meshes, in.Model.Parts[part].Mesh)
	}
	if len(in.Model.Meshes) == 1 {
		meshes = []int{0}
	}
	slices.Sort(meshes)
	return slices.DeleteFunc(slices.Compact(meshes), func(mesh int) bool { return in.FlexOf(mesh) != scene.None })
}

// GuessAnchor returns where some meshes seem to be fixed: their point that is nearest the middle of the others or, with
// no others, the middle of their base.
func (in *Instance) GuessAnchor(meshes []int, up Axis) mgl32.Vec3 {
	poser := anim.NewPoser(in.Model)
	poser.Placement = up.rotation()
	poser.Rest()
	rest, others := poser.Pose(), scene.EmptyBounds()
	var own []mgl32.Vec3
	for i, part := range in.Model.Parts {
		if slices.Contains(meshes, part.Mesh) {
			own = anim.Deform(own, in.Model, rest, part)
		} else if !in.Materials.Hidden[i] {
			others.Join(scene.BoundsOf(anim.Deform(nil, in.Model, rest, part)))
		}
	}
	if len(own) == 0 {
		return mgl32.Vec3{}
	}
	box := scene.BoundsOf(own)
	anchor := mgl32.Vec3{box.Center()[0], box.Min[1], box.Center()[2]}
	for i, p := range own {
		if !others.Empty() && (i == 0 || p.Sub(others.Center()).LenSqr() < anchor.Sub(others.Center()).LenSqr()) {
			anchor = p
		}
	}
	return rounded(up.rotation().Mat3().Transpose().Mul3x1(anchor), box.Radius())
}

// AnchorAt returns the point of the active instance under a point of the picture, as it lies in the rest pose.
func (w *World) AnchorAt(x, y float32) (anchor mgl32.Vec3, found bool) {
	hit, found := raycast(&w.View, w.framing.aspect, x, y, w.Instances)
	if !found || hit.instance != w.Active() {
		return anchor, false
	}
	in := hit.instance
	part := in.Model.Parts[hit.vertex.Part]
	size := scene.BoundsOf(anim.Deform(nil, in.Model, anim.NewPoser(in.Model).Pose(), part)).Radius()
	return rounded(anim.AtRest(in.Model, in.Pose(), part, hit.point), size), true
}

// rounded keeps a position to about a thousandth of a size, so that it is short to read in a file.
func rounded(p mgl32.Vec3, size float32) mgl32.Vec3 {
	decimals := 3 - int(math.Floor(math.Log10(max(float64(size), 1e-12))))
	for c := range p {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(float64(p[c]), 'f', max(0, decimals), 32), 32)
		p[c] = float32(short + 0)
	}
	return p
}

// SelectedChain returns the bones from the highest one selected to the lowest. One bone alone stands for its descendants,
// as far as they do not branch. It is empty if that makes no chain.
func (in *Instance) SelectedChain() []int {
	nodes := in.Selection.Indices(NodeItem)
	if len(nodes) == 0 {
		return nil
	}
	first, last := slices.Min(nodes), slices.Max(nodes) // parents come before their children
	for len(nodes) == 1 {
		var children []int
		for i := range in.Model.Nodes {
			if in.Model.Nodes[i].Parent == last && in.Model.Nodes[i].Bone {
				children = append(children, i)
			}
		}
		if len(children) != 1 {
			break
		}
		last = children[0]
	}
	chain := anim.ChainTo(in.Model, first, last)
	if slices.ContainsFunc(nodes, func(node int) bool { return !slices.Contains(chain, node) }) {
		return nil
	}
	return chain
}
