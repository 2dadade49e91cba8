package gltf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/geometry"
	"plinth/scene"
)

// A nodeReader adds the hierarchy, parents first.
type nodeReader struct {
	*input
	model  *scene.Model
	order  []int // the file's node, by the model's
	nodeOf []int // the model's node, by the file's
}

func (n *nodeJSON) translation() mgl64.Vec3 {
	if n.Matrix != nil {
		return mgl64.Vec3(n.Matrix[12:15])
	}
	return n.Translation
}

func rotationOf(q [4]float32) mgl32.Quat {
	return mgl32.Quat{V: mgl32.Vec3(q[:3]), W: q[3]}.Normalize()
}

func readNodes(in *input, model *scene.Model) *nodeReader {
	r := &nodeReader{input: in, model: model}
	model.Nodes = make([]scene.Node, 0, len(in.Nodes))
	parents := slices.Repeat([]int{scene.None}, len(r.Nodes))
	for i, node := range r.Nodes {
		for _, child := range node.Children {
			if item(r.input, r.Nodes, "nodes", child, at("nodes", i)) == nil {
				return r
			}
			if parents[child] != scene.None {
				r.fail(at("nodes", child), "it is a child of both nodes[%d] and nodes[%d]", parents[child], i)
			}
			parents[child] = i
		}
	}
	var cut []int
	r.order, r.nodeOf, cut = geometry.ParentsFirst(parents)
	if len(cut) > 0 {
		r.fail(at("nodes", cut[0]), "it is its own ancestor")
	}
	for _, i := range r.order {
		source, parent := &r.Nodes[i], parents[i]
		if parent != scene.None {
			parent = r.nodeOf[parent]
		}
		node := scene.NewNode(source.Name, parent, scene.Transform{
			Translation: geometry.Narrow(source.Translation), Rotation: rotationOf(or(source.Rotation, [4]float32{3: 1})), Scale: or(source.Scale, [3]float32{1, 1, 1}),
		})
		if source.Matrix != nil {
			for k, v := range source.Matrix {
				node.Matrix[k] = float32(v)
			}
			node.Rest = scene.Decompose(node.Matrix)
		}
		node.Hidden = !or(source.Extensions.Visibility.Visible, true)
		node.Extras = extrasOf(source.Extras)
		r.model.Nodes = append(r.model.Nodes, node)
	}
	return r
}

// shown marks the model's nodes that are in the wanted scene, or all of them in a file that has none.
func (r *nodeReader) shown() []bool {
	if len(r.Scenes) == 0 {
		return slices.Repeat([]bool{true}, len(r.model.Nodes))
	}
	shown, index := make([]bool, len(r.model.Nodes)), r.sceneIndex()
	if s := item(r.input, r.Scenes, "scenes", index, "scene"); s != nil {
		for _, root := range s.Nodes {
			if item(r.input, r.Nodes, "nodes", root, at("scenes", index)) != nil {
				shown[r.nodeOf[root]] = true
			}
		}
	}
	for i, node := range r.model.Nodes {
		shown[i] = shown[i] || node.Parent != scene.None && shown[node.Parent]
	}
	return shown
}

// finish comes last, since it needs to know the parts and the clips.
func (r *nodeReader) finish() {
	translations := make([]mgl64.Vec3, len(r.model.Nodes))
	for i := range r.model.Nodes {
		node := &r.model.Nodes[i]
		translations[i] = geometry.Widen(node.Rest.Translation)
		if i < len(r.order) {
			translations[i] = r.Nodes[r.order[i]].translation()
		}
		// An animation that was exported alone has no skin to say what its bones are.
		node.Bone = node.Bone || len(r.model.Parts) == 0 && len(r.model.Clips) > 0 && len(r.Skins) == 0
	}
	geometry.Recentre(r.model, translations)
}
