// Package pose holds the jobs that turn clips into matrices. Each names its inputs and its output, and owns neither:
//
//	pose.Sample(&walk, model.Nodes, walkClip, seconds, true, nil)
//	pose.Sample(&run, model.Nodes, runClip, seconds, true, nil)
//	pose.Blend(&local, pose.Weighted{Pose: &walk, Weight: 0.7}, pose.Weighted{Pose: &run, Weight: 0.3})
//	pose.LocalMatrices(matrices, model.Nodes, &local)
//	pose.LocalToModel(matrices, model.Nodes, &root)
//	pose.SkinMatrices(palette, skin, matrices, &root)
//
// Nothing allocates, once each node's list of morph weights has grown to its size.
package pose

import "plinth/scene"

// A Local is a pose in local space: by node, its transform relative to its parent.
type Local struct {
	Transforms []scene.Transform
	// Animated tells whether a channel wrote to the transform. If none did, the node keeps its rest matrix, which may
	// have shear.
	Animated []bool
	Morphs   [][]scene.MorphWeight // the targets that have any weight
	Hidden   []bool
}

// NewLocal returns the buffers of a pose of that many nodes.
func NewLocal(nodes int) Local {
	return Local{
		Transforms: make([]scene.Transform, nodes),
		Animated:   make([]bool, nodes),
		Morphs:     make([][]scene.MorphWeight, nodes),
		Hidden:     make([]bool, nodes),
	}
}

// A Mask holds a weight for each node. A nil mask gives every node 1.
type Mask []float32

func (m Mask) weight(node int) float32 {
	if m == nil {
		return 1
	}
	return m[node]
}

// SelectSubtree gives 1 to a node and its descendants, and 0 to the others.
func (m Mask) SelectSubtree(nodes []scene.Node, root int) {
	clear(m)
	m[root] = 1
	for i := root + 1; i < len(nodes); i++ {
		if parent := nodes[i].Parent; parent != scene.None {
			m[i] = m[parent]
		}
	}
}
