package renderer

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// An extent bounds a mesh in any pose, without touching its vertices. A skinned vertex is a weighted mean of its
// joints' results, so it lies within the boxes of those joints.
type extent struct {
	whole   scene.Bounds
	joints  []jointBox
	targets []scene.Bounds // of each target's offsets
}

type jointBox struct {
	joint int
	box   scene.Bounds
}

func newExtent(mesh *scene.Mesh) extent {
	e := extent{whole: scene.BoundsOf(mesh.Positions)}
	var slots []int // by joint: its place in e.joints, plus one
	for _, set := range mesh.Weights {
		for v, weights := range set.Weights {
			for k, weight := range weights {
				if weight == 0 {
					continue
				}
				joint := int(set.Joints[v][k])
				if joint >= len(slots) {
					slots = append(slots, make([]int, joint+1-len(slots))...)
				}
				if slots[joint] == 0 {
					e.joints = append(e.joints, jointBox{joint, scene.EmptyBounds()})
					slots[joint] = len(e.joints)
				}
				point := mesh.Positions[v]
				if len(set.Leans) > 0 {
					point = point.Add(set.Leans[v][k].Mul(1 / weight))
				}
				e.joints[slots[joint]-1].box.Add(point)
			}
		}
	}
	for _, target := range mesh.Targets {
		e.targets = append(e.targets, scene.BoundsOf(target.Positions))
	}
	return e
}

// posed returns a box that holds the part, and whether its transform mirrors it.
func (e *extent) posed(pose *scene.Pose, part scene.Part) (box scene.Bounds, mirrored bool) {
	var reach scene.Bounds
	for _, m := range pose.MorphOf(part) {
		if m.Target < len(e.targets) && !e.targets[m.Target].Empty() {
			low, high := e.targets[m.Target].Min.Mul(m.Weight), e.targets[m.Target].Max.Mul(m.Weight)
			if m.Weight < 0 {
				low, high = high, low
			}
			reach = scene.Bounds{Min: reach.Min.Add(low), Max: reach.Max.Add(high)}
		}
	}
	moved := func(b scene.Bounds, m *mgl32.Mat4) scene.Bounds {
		return scene.Bounds{Min: b.Min.Add(reach.Min), Max: b.Max.Add(reach.Max)}.Transformed(m)
	}
	matrices := pose.Matrices[pose.FirstMatrix(part):]
	if part.Skin == scene.None || len(e.joints) == 0 {
		return moved(e.whole, &matrices[0]), scene.Mirrors(&matrices[0])
	}
	box = scene.EmptyBounds()
	for _, j := range e.joints {
		box.Join(moved(j.box, &matrices[j.joint]))
	}
	return box, scene.Mirrors(&matrices[e.joints[0].joint])
}
