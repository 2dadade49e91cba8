package scene

import (
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// BoneColor returns the colour that a node has wherever bones are told apart. Hues step by the golden ratio, so that
// neighbours differ, and three tones separate the hues that come close again.
func BoneColor(node int) (color mgl32.Vec3) {
	_, hue := math.Modf(float64(node) * (math.Phi - 1))
	tone := [3]struct{ low, span float64 }{{0.3, 0.7}, {0.62, 0.38}, {0.14, 0.6}}[3*(11*node%40)/40]
	for c, offset := range [3]float64{0, 4, 2} {
		pure := min(max(math.Abs(math.Mod(6*hue+offset, 6)-3)-1, 0), 1)
		color[c] = float32(tone.low + tone.span*pure)
	}
	return color
}

// A Limb is a bone segment: the line that a bone is drawn along.
type Limb struct {
	Bone     int // the node that rotates it
	From, To mgl32.Vec3
}

// Limbs runs from each bone to each of its child bones or, in a DMF file, along each bone's own length.
func (m *Model) Limbs(pose *Pose) iter.Seq[Limb] {
	return func(yield func(Limb) bool) {
		if m.DMF != nil {
			for i := range m.DMF.Bones {
				node := m.Skins[0].Joints[i].Node
				// Mirroring the file's Z makes its bones point along their own -Z.
				end := TransformPoint(pose.NodeMatrix(node), mgl32.Vec3{0, 0, -m.DMF.Bones[i].Length})
				if !yield(Limb{node, pose.NodePlace(node), end}) {
					return
				}
			}
			return
		}
		for i := range m.Nodes {
			if parent := m.Nodes[i].Parent; m.Nodes[i].Bone && parent != None && m.Nodes[parent].Bone &&
				!yield(Limb{parent, pose.NodePlace(parent), pose.NodePlace(i)}) {
				return
			}
		}
	}
}

// NodePlace returns a node's position in the viewer's space.
func (p *Pose) NodePlace(node int) mgl32.Vec3 { return p.NodeMatrix(node).Col(3).Vec3() }

// Carrier returns the nearest bone among a node and its ancestors. If there is none, it returns the node.
func (m *Model) Carrier(node int) int {
	for ancestor := node; ancestor != None; ancestor = m.Nodes[ancestor].Parent {
		if m.Nodes[ancestor].Bone {
			return ancestor
		}
	}
	return node
}

// HeaviestJoint returns a vertex's dominant joint, which has the most weight on it, or None.
func (m *Mesh) HeaviestJoint(vertex int) int {
	joint := None
	most := float32(0)
	for _, set := range m.Weights {
		for k, weight := range set.Weights[vertex] {
			if weight > most {
				joint = int(set.Joints[vertex][k])
				most = weight
			}
		}
	}
	return joint
}
