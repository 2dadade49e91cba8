package overlay

import (
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/hull"
	"plinth/scene"
)

// A ModelCache holds what a model's overlays need that no pose changes. Each is worked out when it is first shown.
type ModelCache struct {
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

// NewModelCache does no work yet.
func NewModelCache(model *scene.Model) *ModelCache {
	c := &ModelCache{model: model, culling: sync.OnceValues(model.CullingBound)}
	c.carriers, c.boneBoxes = sync.OnceValue(c.findCarriers), sync.OnceValue(c.findBoneBoxes)
	for i := range model.Shapes {
		c.hulls = append(c.hulls, sync.OnceValue(func() hull.Hull {
			points := make([]mgl32.Vec3, len(model.Shapes[i].Points))
			for k, point := range model.Shapes[i].Points {
				points[k] = point.Position
			}
			return hull.Of(points)
		}))
	}
	return c
}

// Carrier is scene.Model.Carrier, from a table.
func (c *ModelCache) Carrier(node int) int {
	if node == scene.None {
		return node
	}
	return c.carriers()[node]
}

func (c *ModelCache) findCarriers() []int {
	nodes := c.model.Nodes
	carriers := make([]int, len(nodes))
	for i := range nodes {
		carriers[i] = i
		if !nodes[i].Bone && nodes[i].Parent != scene.None && nodes[carriers[nodes[i].Parent]].Bone {
			carriers[i] = carriers[nodes[i].Parent]
		}
	}
	return carriers
}

func (c *ModelCache) findBoneBoxes() [][]nodeBox {
	boxes := make([][]nodeBox, len(c.model.Parts))
	for i, part := range c.model.Parts {
		mesh := &c.model.Meshes[part.Mesh]
		if part.Skin == scene.None {
			if part.Node != scene.None && c.model.Nodes[c.Carrier(part.Node)].Bone {
				boxes[i] = []nodeBox{{part.Node, scene.BoundsOf(mesh.Positions)}}
			}
			continue
		}
		joints, slots := c.model.Skins[part.Skin].Joints, map[int]int{}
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
