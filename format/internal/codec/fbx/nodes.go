package fbx

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// rootName is Assimp's, which stored sequences may play from.
const rootName = "RootNode"

// A node is a Model object in its place in the hierarchy.
type node struct {
	*object
	stack transformStack
	rest  transform
	// connected is false where the way up does not end at the scene. Assimp leaves such a node out.
	connected bool
	channels  []morphChannel
}

// addNodes goes depth first, with children in the order of their connections.
func (im *importer) addNodes() {
	count := 1
	for _, o := range im.objects {
		if o.class == "Model" {
			count++
		}
	}
	if !im.afford(record{}, count, 512) {
		return
	}
	im.nodeIndex, im.nodes, im.model.Nodes = make(map[*object]int, count), make([]node, 0, count), make([]scene.Node, 0, count)
	im.addSubtree(im.graph.root, scene.None, true)
	for _, o := range im.objects {
		hasParent := slices.ContainsFunc(o.destinations, func(c connection) bool { return c.class == "Model" && c.property == "" })
		if o.class == "Model" && !hasParent && o.subtype != "Camera" && o.subtype != "CameraSwitcher" {
			im.addSubtree(o, 0, false)
		}
	}
	for _, o := range im.objects {
		if _, placed := im.nodeIndex[o]; o.class == "Model" && !placed && o.subtype != "Camera" && o.subtype != "CameraSwitcher" {
			im.fail(o.record, "the node %q is among its own ancestors, or below one that is", o.name)
		}
	}
}

func (im *importer) addSubtree(top *object, parent int, connected bool) {
	type visit struct {
		*object
		parent int
	}
	for pending := []visit{{top, parent}}; len(pending) > 0; {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if _, placed := im.nodeIndex[v.object]; placed {
			continue
		}
		index := len(im.nodes)
		im.nodeIndex[v.object] = index
		im.addNode(v.object, v.parent, connected)
		for _, child := range slices.Backward(slices.Collect(v.sourcesOf("Model"))) {
			pending = append(pending, visit{child, index})
		}
	}
}

func (im *importer) addNode(o *object, parent int, connected bool) {
	n := node{object: o, stack: readTransformStack(o), connected: connected}
	n.rest = n.stack.collapse()
	made := scene.NewNode(o.name, parent, n.rest.narrow())
	switch o.integer("InheritType", 1) {
	case 0:
		made.ScaleInheritance = scene.InheritByAxis
	case 2:
		made.ScaleInheritance = scene.CompensateScale
	}
	if parent == scene.None {
		made.Name = rootName
	}
	im.nodes = append(im.nodes, n)
	im.model.Nodes = append(im.model.Nodes, made)
}

// restMatrix returns a node's world matrix at rest, taking scale as plainly inherited. It stands in for the matrices
// that a cluster may lack.
func (im *importer) restMatrix(index int) mgl64.Mat4 {
	world := mgl64.Ident4()
	for at := index; at != scene.None && im.afford(im.nodes[index].record, 1, 64); at = im.model.Nodes[at].Parent {
		world = im.nodes[at].rest.matrix().Mul4(world)
	}
	return world
}

// hideNodes makes the meshes of hidden nodes optional, so that they can be shown on request. Where a clip decides, it
// is left to the pose.
func (im *importer) hideNodes() {
	nodes := im.model.Nodes
	animated, hidden := make([]bool, len(nodes)), make([]bool, len(nodes))
	for _, clip := range im.model.Clips {
		for _, c := range clip.Channels {
			animated[c.Node] = animated[c.Node] || c.Property == scene.Visibility
		}
	}
	for i := 1; i < len(nodes); i++ {
		invisible := im.nodes[i].float("Visibility", 1) <= 0
		nodes[i].Hidden = invisible && animated[i]
		hidden[i] = invisible && !animated[i] || hidden[nodes[i].Parent] && im.nodes[i].integer("Visibility Inheritance", 1) != 0
	}
	for i := range im.model.Parts {
		part := &im.model.Parts[i]
		part.Optional = hidden[part.Node]
		if part.Optional {
			im.assimpDrops(im.nodes[part.Node].object, "the node %q is hidden, and the game draws it", nodes[part.Node].Name)
		}
	}
}

// markBones adds, to the bones of skins, those that the file calls so. A file of only animation is all bones.
func (im *importer) markBones() {
	onlyAnimation := len(im.model.Parts) == 0 && len(im.model.Clips) > 0
	for i := 1; i < len(im.nodes); i++ {
		isLimb := im.nodes[i].subtype == "LimbNode" || im.nodes[i].subtype == "Limb"
		im.model.Nodes[i].Bone = im.model.Nodes[i].Bone || isLimb || onlyAnimation
	}
}
