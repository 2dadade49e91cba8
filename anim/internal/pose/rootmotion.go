package pose

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A MotionRoot is the node whose translation moves a character over the floor.
type MotionRoot struct {
	Node int        // or scene.None
	rest mgl32.Vec3 // its position in the rest pose, in the file's space
}

// FindMotionRoot takes the highest node that some clip translates, and whose subtree holds at least half of all the
// animated nodes.
func FindMotionRoot(model *scene.Model) MotionRoot {
	translated := make([]bool, len(model.Nodes))
	animatedBelow := make([]int, len(model.Nodes)) // the node itself included
	animated := 0
	for _, clip := range model.Clips {
		for i := range clip.Channels {
			c := &clip.Channels[i]
			if animatedBelow[c.Node] == 0 {
				animatedBelow[c.Node] = 1
				animated++
			}
			translated[c.Node] = translated[c.Node] || c.Property == scene.Translation && varies(c)
		}
	}
	root := MotionRoot{Node: scene.None}
	for i := len(model.Nodes) - 1; i >= 0; i-- {
		if parent := model.Nodes[i].Parent; parent != scene.None {
			animatedBelow[parent] += animatedBelow[i]
		}
		if translated[i] && 2*animatedBelow[i] >= animated {
			root.Node = i
		}
	}
	for node := root.Node; node != scene.None; node = model.Nodes[node].Parent {
		root.rest = scene.TransformPoint(&model.Nodes[node].Matrix, root.rest)
	}
	return root
}

func varies(c *scene.Channel) bool {
	const noise = 1e-4
	var start, value mgl32.Vec3
	sampleVector(&start, c, interval{})
	for key := range c.Times {
		sampleVector(&value, c, interval{from: key, to: key})
		if value.Sub(start).Len() > noise*(1+start.Len()) {
			return true
		}
	}
	return false
}

// Displacement returns the root motion of a pose: how far the node lies from its rest position, in X and Z. The
// matrices and root are those of LocalToModel.
func (r MotionRoot) Displacement(matrices []mgl32.Mat4, root *mgl32.Mat4) mgl32.Vec3 {
	if r.Node == scene.None {
		return mgl32.Vec3{}
	}
	displacement := matrices[r.Node].Col(3).Vec3().Sub(scene.TransformPoint(root, r.rest))
	displacement[1] = 0
	return displacement
}

// RemoveRootMotion takes a displacement out of model-space matrices, so that the clip plays in place.
func RemoveRootMotion(matrices []mgl32.Mat4, displacement mgl32.Vec3) {
	for i := range matrices {
		matrices[i][12] -= displacement[0]
		matrices[i][14] -= displacement[2]
	}
}
