package world

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// Points of the picture are in normalised device coordinates: from -1 to 1, rightward and upward. A radius is in the
// units of their Y.

// screenDistance returns how far from a point of the picture a line is drawn.
func screenDistance(camera *scene.Camera, aspect, x, y float32, from, to mgl32.Vec3) float32 {
	a, aheadA := camera.Project(from, aspect)
	b, aheadB := camera.Project(to, aspect)
	if !aheadA || !aheadB {
		return math.MaxFloat32
	}
	at, along := mgl32.Vec2{(x - a[0]) * aspect, y - a[1]}, mgl32.Vec2{(b[0] - a[0]) * aspect, b[1] - a[1]}
	if square := along.Dot(along); square > 0 {
		at = at.Sub(along.Mul(mgl32.Clamp(at.Dot(along)/square, 0, 1)))
	}
	return at.Len()
}

// Pick selects what is drawn at a point of the picture, and makes its instance the active one. That is a bone or a tag
// if they are on view, or else the mesh. While weights are shown, a mesh stands for the bone that moves it most there.
type Pick struct {
	X, Y, Radius float32
	Toggle       bool // as for Select
}

func (c Pick) apply(w *World) error {
	if err := checkFinite("a point of the picture", c.X, c.Y, c.Radius); err != nil || len(w.Instances) == 0 {
		return err
	}
	pickable := w.Comparison.pickable(w.Instances, c.X)
	for _, in := range pickable {
		if node := c.nodeOf(in, &w.View, w.framing.aspect); node != scene.None {
			c.selectInstance(w, in)
			return Select{Item{Kind: NodeItem, Index: node}, c.Toggle}.apply(w)
		}
	}
	hit, found := raycast(&w.View, w.framing.aspect, c.X, c.Y, pickable)
	c.selectInstance(w, hit.instance)
	if !found {
		return Select{Toggle: c.Toggle}.apply(w)
	}
	in := hit.instance
	item := Item{Kind: MeshItem, Index: in.Model.Parts[hit.vertex.Part].Mesh}
	showsWeights := w.View.Shading == scene.WeightShading || w.View.Shading == scene.BoneShading
	if bone := heaviestBone(in.Model, hit.vertex); bone != scene.None && showsWeights {
		item = Item{Kind: NodeItem, Index: bone}
	}
	err := Select{item, c.Toggle}.apply(w)
	if in.Selection.Active() == item {
		in.Selection.Picked = new(hit.vertex)
	}
	return err
}

// nodeOf returns the bone or tag of an instance that is drawn at the point, or None. A joint wins over a limb.
func (c Pick) nodeOf(in *Instance, view *scene.View, aspect float32) int {
	model, pose, show := in.Model, in.Pose(), view.Show
	skeleton := show&scene.Skeleton != 0 || len(model.Parts) == 0
	found, nearest := scene.None, c.Radius
	try := func(node int, from, to mgl32.Vec3) {
		if distance := screenDistance(&view.Camera, aspect, c.X, c.Y, from, to); distance <= nearest {
			found, nearest = node, distance
		}
	}
	for i := range model.Nodes {
		if node := &model.Nodes[i]; node.Bone && (skeleton || show&(scene.BoneNames|scene.BoneAxes) != 0) || node.Tag && show&scene.Tags != 0 {
			try(i, pose.NodePlace(i), pose.NodePlace(i))
		}
	}
	if skeleton && found == scene.None {
		for limb := range model.Limbs(pose) {
			try(limb.Bone, limb.From, limb.To)
		}
	}
	return found
}

// heaviestBone returns the node that moves a vertex most, or None.
func heaviestBone(model *scene.Model, vertex TriangleVertex) int {
	part := model.Parts[vertex.Part]
	if part.Skin == scene.None {
		return model.Carrier(part.Node)
	}
	if joint := model.Meshes[part.Mesh].HeaviestJoint(vertex.MeshIndex(model)); joint != scene.None {
		return model.Skins[part.Skin].Joints[joint].Node
	}
	return scene.None
}

// PickVertex goes to another vertex of the part that was picked. Numbers out of range go to the nearest that there is.
type PickVertex struct{ Triangle, Index int }

func (c PickVertex) apply(w *World) error {
	return w.changeActive(func(in *Instance) error {
		if picked := in.Selection.Picked; picked != nil {
			last := in.Model.Meshes[in.Model.Parts[picked.Part].Mesh].TriangleCount() - 1
			in.Selection.Picked = &TriangleVertex{picked.Part, min(max(c.Triangle, 0), last), min(max(c.Index, 0), 2)}
		}
		return nil
	})
}

// selectInstance selects the instance that was clicked on, or none. Unless it adds to the selection, the other instances
// let go of their items.
func (c Pick) selectInstance(w *World, picked *Instance) {
	if !c.Toggle {
		w.Instances.selectOnly(picked)
		for _, in := range w.Instances {
			if in != picked {
				in.setSelection(nil)
			}
		}
	}
	if picked != nil {
		picked.Selected = len(w.Instances) > 1
		w.activate(picked)
	}
}
