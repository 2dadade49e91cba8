// Package rig looks at a model's skeleton as a body: where its joints are over time, which of them move the mesh, and
// whether they make a humanoid. Retargeting and analysis both stand on it.
//
//	skeleton := rig.New(model)
//	motion := skeleton.Sample(&model.Clips[0])
//	if body := skeleton.Humanoid(); body != nil {
//		ankle := motion.Poses[0][body.Legs[rig.Left].End].Position
//	}
//
// All positions are in the viewer's space.
package rig

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/pose"
	"plinth/scene"
)

// A Rig is the skeleton of one model. It is for one goroutine at a time.
type Rig struct {
	Model *scene.Model
	// Rest is the stored pose. In a file that has only animation, that may be any frame of it.
	Rest Pose
	// RestMatrices is the same with scale, and Root is the parent of the nodes that have none.
	RestMatrices []mgl32.Mat4
	Root         mgl32.Mat4

	// Joint tells, by node, whether it is a bone. In a model with no bones, every node is one.
	Joint []bool
	// Deforms tells whether a node has weights, or carries a rigid part.
	Deforms []bool
	// HasMesh says that Deforms means something, and that Rest is a pose which the artist chose.
	HasMesh  bool
	Children [][]int
	Names    []Name
	// Size is the longest side of the box around the joints at rest.
	Size float64

	humanoid   *Humanoid
	recognised bool

	local     pose.Local
	matrices  []mgl32.Mat4
	inherited []mgl32.Vec3 // nil unless some node has a scale inheritance of its own
}

// New measures a model's skeleton.
func New(model *scene.Model) *Rig {
	count := len(model.Nodes)
	r := &Rig{
		Model: model, Root: model.Orientation, Joint: make([]bool, count), Deforms: make([]bool, count),
		Children: make([][]int, count), Names: make([]Name, count), local: pose.NewLocal(count), matrices: make([]mgl32.Mat4, count),
	}
	if model.Game != nil && count > 0 && model.Nodes[0].Matrix.Det() != 0 {
		r.Root = r.Root.Mul4(model.Nodes[0].Matrix.Inv()) // as the engine cancels the root's transform
	}
	boneless := model.BoneCount() == 0
	for i := range model.Nodes {
		node := &model.Nodes[i]
		r.Joint[i], r.Names[i] = node.Bone || boneless, ParseName(node.Name)
		if node.Parent != scene.None {
			r.Children[node.Parent] = append(r.Children[node.Parent], i)
		}
		if node.ScaleInheritance != scene.InheritMatrix && r.inherited == nil {
			r.inherited = make([]mgl32.Vec3, count)
		}
	}
	r.findDeformers()
	r.RestMatrices = slices.Clone(r.Matrices(nil, 0))
	r.Rest = PoseOf(r.RestMatrices)
	box := scene.EmptyBounds()
	for i := range model.Nodes {
		if r.Joint[i] && !r.IsControl(i) {
			box.Add(r.RestMatrices[i].Col(3).Vec3())
		}
	}
	if !box.Empty() {
		size := box.Size()
		r.Size = float64(max(size[0], size[1], size[2]))
	}
	return r
}

func (r *Rig) findDeformers() {
	model := r.Model
	seen := map[[2]int]bool{}
	for _, part := range model.Parts {
		if part.Skin == scene.None {
			r.markDeformer(model.Carrier(part.Node))
			continue
		}
		if seen[[2]int{part.Mesh, part.Skin}] {
			continue
		}
		seen[[2]int{part.Mesh, part.Skin}] = true
		joints := model.Skins[part.Skin].Joints
		for _, set := range model.Meshes[part.Mesh].Weights {
			for vertex, weights := range set.Weights {
				for k, joint := range set.Joints[vertex] {
					if weights[k] > 0 && int(joint) < len(joints) {
						r.markDeformer(joints[joint].Node)
					}
				}
			}
		}
	}
}

func (r *Rig) markDeformer(node int) {
	if node != scene.None && r.Joint[node] {
		r.Deforms[node], r.HasMesh = true, true
	}
}

// Parent returns a node's parent, or scene.None.
func (r *Rig) Parent(node int) int { return r.Model.Nodes[node].Parent }

// IsControl reports whether a node is there for the animator, as an IK target or a pole is, and moves no mesh.
func (r *Rig) IsControl(node int) bool { return r.Names[node].Control && !r.Deforms[node] }

// Within reports whether a node is another, or one of its descendants.
func (r *Rig) Within(node, ancestor int) bool {
	for node > ancestor {
		node = r.Parent(node)
	}
	return node == ancestor && ancestor != scene.None
}

// CommonAncestor returns the deepest node that two are both within, or scene.None.
func (r *Rig) CommonAncestor(a, b int) int {
	for a != b {
		if a > b {
			a = r.Parent(a)
		} else {
			b = r.Parent(b)
		}
	}
	return a
}

// Path returns the nodes below an ancestor, down to and including a node.
func (r *Rig) Path(ancestor, node int) (path []int) {
	for ; node > ancestor; node = r.Parent(node) {
		path = append(path, node)
	}
	slices.Reverse(path)
	return path
}

// Distance returns that between two nodes at rest.
func (r *Rig) Distance(a, b int) float64 { return r.Rest[a].Position.Sub(r.Rest[b].Position).Len() }

// Offset returns where a node rests, in the axes of another and in the viewer's units.
func (r *Rig) Offset(from, to int) mgl64.Vec3 {
	return r.Rest[from].Rotation.Conjugate().Rotate(r.Rest[to].Position.Sub(r.Rest[from].Position))
}

// Matrices poses the nodes by a clip, or for nil at rest. The next call overwrites the result.
func (r *Rig) Matrices(clip *scene.Clip, seconds float32) []mgl32.Mat4 {
	nodes := r.Model.Nodes
	if clip == nil {
		pose.Rest(&r.local, nodes, nil)
	} else {
		pose.Sample(&r.local, nodes, clip, seconds, false, nil)
	}
	pose.LocalMatrices(r.matrices, nodes, &r.local)
	if r.inherited != nil {
		pose.InheritScales(r.matrices, r.inherited, nodes, &r.local)
	}
	pose.LocalToModel(r.matrices, nodes, &r.Root)
	return r.matrices
}
