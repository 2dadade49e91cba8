package anim

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// rootMotion follows the node that carries a character over the floor.
type rootMotion struct {
	node   int        // or scene.None
	rest   mgl32.Vec3 // where it rests, among the file's nodes
	home   mgl32.Vec3 // the same in the viewer's space
	travel mgl32.Vec3
}

// findRootMotion takes the highest node that some clip moves, and that carries at least half of all the nodes that clips
// touch.
func findRootMotion(model *scene.Model) rootMotion {
	moved, carried, touched := make([]bool, len(model.Nodes)), make([]int, len(model.Nodes)), 0
	for _, clip := range model.Clips {
		for i := range clip.Channels {
			c := &clip.Channels[i]
			touched, carried[c.Node] = touched+1-carried[c.Node], 1
			moved[c.Node] = moved[c.Node] || c.Property == scene.Translation && varies(c)
		}
	}
	root := rootMotion{node: scene.None}
	for i := len(model.Nodes) - 1; i >= 0; i-- {
		if parent := model.Nodes[i].Parent; parent != scene.None {
			carried[parent] += carried[i]
		}
		if moved[i] && 2*carried[i] >= touched {
			root.node = i
		}
	}
	for node := root.node; node != scene.None; node = model.Nodes[node].Parent {
		root.rest = scene.TransformPoint(&model.Nodes[node].Matrix, root.rest)
	}
	return root
}

func varies(c *scene.Channel) bool {
	const noise = 1e-4
	start := sampleVector(c, span{})
	for key := range c.Times {
		if sampleVector(c, span{from: key, to: key}).Sub(start).Len() > noise*(1+start.Len()) {
			return true
		}
	}
	return false
}

func (r *rootMotion) apply(pose *scene.Pose, nodes int, lock bool) {
	if r.node == scene.None {
		return
	}
	r.travel = pose.NodeMatrix(r.node).Col(3).Vec3().Sub(r.home)
	r.travel[1] = 0
	for i := 0; lock && i < nodes; i++ {
		matrix := pose.NodeMatrix(i)
		matrix[12], matrix[14] = matrix[12]-r.travel[0], matrix[14]-r.travel[2]
	}
}

// Travel returns how far over the floor the clips have carried the root from its place at rest, locked or not.
func (p *Poser) Travel() mgl32.Vec3 { return p.root.travel }

// CanTravel reports whether any clip moves the model's root.
func (p *Poser) CanTravel() bool { return p.root.node != scene.None }
