package gltf

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/geometry"
	"plinth/scene"
)

type outNode struct {
	Name        string          `json:"name,omitempty"`
	Children    []int           `json:"children,omitempty"`
	Translation mgl64.Vec3      `json:"translation,omitzero"`
	Rotation    *[4]float32     `json:"rotation,omitempty"`
	Scale       *mgl32.Vec3     `json:"scale,omitempty"`
	Mesh        *int            `json:"mesh,omitempty"`
	Skin        *int            `json:"skin,omitempty"`
	Weights     []float32       `json:"weights,omitempty"`
	Camera      *int            `json:"camera,omitempty"`
	Extras      json.RawMessage `json:"extras,omitempty"`
	Extensions  struct {
		Light      *outLightUse   `json:"KHR_lights_punctual,omitempty"`
		Visibility *outVisibility `json:"KHR_node_visibility,omitempty"`
	} `json:"extensions,omitzero"`
}

type outVisibility struct {
	Visible bool `json:"visible"`
}

type outSkin struct {
	InverseBindMatrices int   `json:"inverseBindMatrices"`
	Joints              []int `json:"joints"`
}

// A skinMap says what one of the model's skins has become.
type skinMap struct {
	index   int
	jointOf []int // by the model's joint
}

func unitRotation(q mgl32.Quat) [4]float32 {
	length := q.Len()
	unit := q.Scale(1 / length)
	if length > 0 && geometry.Finite([]float32{length}) {
		return unit.V.Vec4(unit.W)
	}
	return [4]float32{3: 1}
}

// addNode takes a matrix and its parts, and tells if the parts do not make it up.
func (w *writer) addNode(name string, parent int, t scene.Transform, matrix mgl32.Mat4) int {
	node := outNode{Name: name, Translation: geometry.Widen(t.Translation)}
	if rotation := unitRotation(t.Rotation); rotation != [4]float32{3: 1} {
		node.Rotation = &rotation
	}
	if t.Scale != (mgl32.Vec3{1, 1, 1}) {
		node.Scale = &t.Scale
	}
	shear := t.Matrix().Mat3().Sub(matrix.Mat3())
	if slices.ContainsFunc(shear[:], func(n float32) bool { return mgl32.Abs(n) > 1e-3*t.Scale.Len() }) {
		w.job.ReportLoss("the nodes of glTF cannot be sheared, so those that are lose it")
	}
	w.Nodes = append(w.Nodes, node)
	w.parents = append(w.parents, parent)
	return len(w.Nodes) - 1
}

func (w *writer) addPlainNode(name string, parent int) int {
	return w.addNode(name, parent, scene.Identity(), mgl32.Ident4())
}

func (w *writer) addNodes() {
	for i, node := range w.model.Nodes {
		w.addNode(node.Name, node.Parent, node.Rest, node.Matrix)
		w.Nodes[i].Extras = json.RawMessage(node.Extras)
		if node.Hidden {
			w.addVisibility(i)
		}
	}
	if w.model.Orientation != mgl32.Ident4() || w.model.Origin != (mgl64.Vec3{}) {
		w.rootNode()
	}
	// The engine cancels the transform of a package's first node.
	if nodes := w.model.Nodes; w.model.Game != nil && len(nodes) > 0 && nodes[0].Matrix != mgl32.Ident4() && nodes[0].Matrix.Det() != 0 {
		space, back := w.rootNode(), nodes[0].Matrix.Inv()
		w.reparent(space, w.addNode("", space, scene.Decompose(back), back))
	}
}

// addVisibility gives one of the model's nodes the extension, which a pointer to it needs too.
func (w *writer) addVisibility(node int) {
	w.uses(visibilityExtension)
	w.Nodes[node].Extensions.Visibility = &outVisibility{!w.model.Nodes[node].Hidden}
}

// reparent moves the model's roots from one parent to another.
func (w *writer) reparent(from, to int) {
	for i, parent := range w.parents {
		if parent == from && i != to {
			w.parents[i] = to
		}
	}
}

// rootNode returns the node above all others, which rotates the model to glTF's axes.
func (w *writer) rootNode() int {
	if w.space == nil {
		w.space = new(w.addNode(w.job.Stem, scene.None, scene.Decompose(w.model.Orientation), w.model.Orientation))
		w.Nodes[*w.space].Translation = w.Nodes[*w.space].Translation.Add(w.model.Origin)
		w.reparent(scene.None, *w.space)
	}
	return *w.space
}

// nodeFor returns the file's node for one of the model's, or for its own space.
func (w *writer) nodeFor(node int) int {
	if node == scene.None && w.space != nil {
		return *w.space
	}
	return node
}

func (w *writer) linkNodes() {
	for i, parent := range w.parents {
		if parent == scene.None {
			w.Scenes[0].Nodes = append(w.Scenes[0].Nodes, i)
		} else {
			w.Nodes[parent].Children = append(w.Nodes[parent].Children, i)
		}
	}
}

// A meshKey is the parts that make one mesh of glTF. Its primitives must agree in their skin and their targets.
type meshKey struct {
	node, skin, targets int
	name                string
}

func (w *writer) addParts() error {
	var order []meshKey
	meshes, bundles := map[meshKey][]int{}, map[int]int{}
	for _, part := range w.model.Parts {
		b := meshKey{node: part.Node, skin: part.Skin, name: w.model.Meshes[part.Mesh].Name}
		if part.Node != scene.None {
			b.targets = len(w.model.Meshes[part.Mesh].Targets)
		}
		if meshes[b] == nil {
			order = append(order, b)
			bundles[b.node]++
		}
		meshes[b] = append(meshes[b], part.Mesh)
	}
	for _, b := range order {
		if err := w.job.Context.Err(); err != nil {
			return err
		}
		var skin *skinMap
		if b.skin != scene.None {
			skin = w.skin(b.skin)
		}
		carrier := b.node
		if b.node == scene.None || bundles[b.node] > 1 {
			carrier = w.addPlainNode(b.name, w.nodeFor(b.node))
		}
		key := fmt.Sprint(b.skin, b.targets, meshes[b])
		if _, made := w.meshes[key]; !made {
			w.meshes[key] = w.addMesh(b, meshes[b], skin)
		}
		node := &w.Nodes[carrier]
		node.Mesh = new(w.meshes[key])
		if skin != nil {
			node.Skin = &skin.index
		}
		if b.targets > 0 {
			w.morphNodes[b.node] = append(w.morphNodes[b.node], carrier)
			if rest := w.model.Nodes[b.node].Morph; slices.ContainsFunc(rest, func(weight float32) bool { return weight != 0 }) {
				node.Weights = make([]float32, b.targets)
				copy(node.Weights, rest)
			}
		}
	}
	if len(w.model.Parts) == 0 {
		w.addBareSkeleton()
	}
	return nil
}

// addBareSkeleton adds a skin that no mesh uses, since nothing else in glTF says that a node is a bone.
func (w *writer) addBareSkeleton() {
	var joints []scene.Joint
	for i, node := range w.model.Nodes {
		if node.Bone {
			joints = append(joints, scene.Joint{Node: i, InverseBind: mgl32.Ident4()})
		}
	}
	w.addSkin(joints)
}

// skin leaves out the joints that only hold a place in the list.
func (w *writer) skin(index int) *skinMap {
	if w.skins[index] != nil {
		return w.skins[index]
	}
	joints := w.model.Skins[index].Joints
	used := make([]bool, len(joints))
	for _, part := range w.model.Parts {
		for _, set := range w.model.Meshes[part.Mesh].Weights {
			for v := 0; part.Skin == index && v < len(set.Joints); v++ {
				for k, joint := range set.Joints[v] {
					used[joint] = used[joint] || set.Weights[v][k] > 0
				}
			}
		}
	}
	made := &skinMap{index: len(w.Skins), jointOf: make([]int, len(joints))}
	var kept []scene.Joint
	for j, joint := range joints {
		if used[j] || joint.Node != scene.None {
			made.jointOf[j] = len(kept)
			kept = append(kept, joint)
		}
	}
	w.addSkin(kept)
	w.skins[index] = made
	return made
}

// addSkin gives each joint a node of its own, and all of them one root, as glTF demands.
func (w *writer) addSkin(joints []scene.Joint) {
	var skin outSkin
	var binds []mgl32.Mat4
	taken, roots := map[int]bool{}, map[int]bool{}
	for _, joint := range joints {
		node := joint.Node
		if node == scene.None || taken[node] {
			node = w.addPlainNode("", w.nodeFor(node))
		}
		joint.InverseBind.SetRow(3, mgl32.Vec4{3: 1})
		taken[node] = true
		skin.Joints = append(skin.Joints, node)
		binds = append(binds, joint.InverseBind)
		for w.parents[node] != scene.None {
			node = w.parents[node]
		}
		roots[node] = true
	}
	if len(roots) > 1 {
		w.rootNode()
	}
	skin.InverseBindMatrices = addAccessor(w.glbFile, flatten(binds), 16, 0)
	w.Skins = append(w.Skins, skin)
}
