package sketch

import (
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/hull"
	"plinth/scene"
)

// A Figure holds what a model's overlays need that no pose changes. Each is worked out when it is first shown.
type Figure struct {
	model     *scene.Model
	carriers  func() []int       // by node
	boneBoxes func() [][]nodeBox // by part
	hulls     []func() hull.Hull // by shape
	culling   func() (scene.Bounds, bool)
}

// A nodeBox is in its node's own space.
type nodeBox struct {
	node int
	box  scene.Bounds
}

// NewFigure costs next to nothing.
func NewFigure(model *scene.Model) *Figure {
	f := &Figure{model: model, culling: sync.OnceValues(model.CullingBound)}
	f.carriers, f.boneBoxes = sync.OnceValue(f.findCarriers), sync.OnceValue(f.findBoneBoxes)
	for i := range model.Shapes {
		f.hulls = append(f.hulls, sync.OnceValue(func() hull.Hull {
			points := make([]mgl32.Vec3, len(model.Shapes[i].Points))
			for k, point := range model.Shapes[i].Points {
				points[k] = point.Position
			}
			return hull.Of(points)
		}))
	}
	return f
}

// Carrier is scene.Model.Carrier, from a table.
func (f *Figure) Carrier(node int) int {
	if node == scene.None {
		return node
	}
	return f.carriers()[node]
}

func (f *Figure) findCarriers() []int {
	nodes := f.model.Nodes
	carriers := make([]int, len(nodes))
	for i := range nodes {
		if carriers[i] = i; !nodes[i].Bone && nodes[i].Parent != scene.None && nodes[carriers[nodes[i].Parent]].Bone {
			carriers[i] = carriers[nodes[i].Parent]
		}
	}
	return carriers
}

func (f *Figure) findBoneBoxes() [][]nodeBox {
	boxes := make([][]nodeBox, len(f.model.Parts))
	for i, part := range f.model.Parts {
		mesh := &f.model.Meshes[part.Mesh]
		if part.Skin == scene.None {
			if part.Node != scene.None && f.model.Nodes[f.Carrier(part.Node)].Bone {
				boxes[i] = []nodeBox{{part.Node, scene.BoundsOf(mesh.Positions)}}
			}
			continue
		}
		joints, slots := f.model.Skins[part.Skin].Joints, map[int]int{}
		for v, position := range mesh.Positions {
			joint := mesh.HeaviestJoint(v)
			if joint == scene.None || joints[joint].Node == scene.None {
				continue
			}
			slot, begun := slots[joint]
			if !begun {
				slot, slots[joint] = len(boxes[i]), len(boxes[i])
				boxes[i] = append(boxes[i], nodeBox{joints[joint].Node, scene.EmptyBounds()})
			}
			boxes[i][slot].box.Add(scene.TransformPoint(&joints[joint].InverseBind, position))
		}
	}
	return boxes
}
