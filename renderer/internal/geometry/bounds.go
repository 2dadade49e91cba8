package geometry

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// Bounds gives a mesh a bounding box in any pose, without touching its vertices. A linearly skinned vertex is a
// weighted mean of its joints' results, so it lies within the boxes of those joints.
type Bounds struct {
	bindPose scene.Bounds
	joints   []jointBox
	pairs    []jointPair    // only under a dual-quaternion skin
	targets  []scene.Bounds // of each target's offsets
}

type jointBox struct {
	joint int
	box   scene.Bounds
}

// A jointPair bounds the vertices that have one joint first, and the other anywhere. They may be the same.
type jointPair struct {
	first, other int
	box          scene.Bounds
	// ratio is the most that any of them has of its other joints' weight, over its first joint's.
	ratio float32
}

func newBounds(mesh *scene.Mesh, dualQuaternions bool) Bounds {
	b := Bounds{bindPose: scene.BoundsOf(mesh.Positions)}
	var boxOfJoint []int // its index in b.joints, plus one
	for _, set := range mesh.Weights {
		for v, weights := range set.Weights {
			for k, weight := range weights {
				if weight == 0 {
					continue
				}
				joint := int(set.Joints[v][k])
				if joint >= len(boxOfJoint) {
					boxOfJoint = append(boxOfJoint, make([]int, joint+1-len(boxOfJoint))...)
				}
				if boxOfJoint[joint] == 0 {
					b.joints = append(b.joints, jointBox{joint, scene.EmptyBounds()})
					boxOfJoint[joint] = len(b.joints)
				}
				point := mesh.Positions[v]
				if len(set.Leans) > 0 {
					point = point.Add(set.Leans[v][k].Mul(1 / weight))
				}
				b.joints[boxOfJoint[joint]-1].box.Add(point)
			}
		}
	}
	if dualQuaternions {
		b.pairs = jointPairs(mesh)
	}
	for _, target := range mesh.Targets {
		box := scene.BoundsOf(target.Positions)
		if target.Sparse() {
			box.Add(mgl32.Vec3{}) // the offset of the vertices that it leaves
		}
		b.targets = append(b.targets, box)
	}
	return b
}

func jointPairs(mesh *scene.Mesh) (pairs []jointPair) {
	indexOf := map[[2]uint16]int{}
	for _, set := range mesh.Weights {
		for v, weights := range set.Weights {
			first, firstWeight := mesh.Weights[0].Joints[v][0], mesh.Weights[0].Weights[v][0]
			for k, weight := range weights {
				if weight == 0 {
					continue
				}
				key := [2]uint16{first, set.Joints[v][k]}
				i, found := indexOf[key]
				if !found {
					i = len(pairs)
					indexOf[key] = i
					pairs = append(pairs, jointPair{first: int(key[0]), other: int(key[1]), box: scene.EmptyBounds()})
				}
				pairs[i].box.Add(mesh.Positions[v])
				// Readers put the heaviest joint first, which has at least an eighth.
				pairs[i].ratio = max(pairs[i].ratio, 1/max(firstWeight, 0.125)-1)
			}
		}
	}
	return pairs
}

// minkowskiSum returns the box of all sums of a point of each.
func minkowskiSum(a, b scene.Bounds) scene.Bounds {
	return scene.Bounds{Min: a.Min.Add(b.Min), Max: a.Max.Add(b.Max)}
}

func padded(box scene.Bounds, margin float32) scene.Bounds {
	pad := mgl32.Vec3{margin, margin, margin}
	return minkowskiSum(box, scene.Bounds{Min: pad.Mul(-1), Max: pad})
}

// morphOffsets bounds the sum of the weighted targets.
func (b *Bounds) morphOffsets(morphs []scene.MorphWeight) (offsets scene.Bounds) {
	for _, morph := range morphs {
		if morph.Target < len(b.targets) && !b.targets[morph.Target].Empty() {
			low, high := b.targets[morph.Target].Min.Mul(morph.Weight), b.targets[morph.Target].Max.Mul(morph.Weight)
			if morph.Weight < 0 {
				low, high = high, low
			}
			offsets = minkowskiSum(offsets, scene.Bounds{Min: low, Max: high})
		}
	}
	return offsets
}

// Posed returns a box that holds the morphed and linearly skinned part, and whether its transform mirrors it.
func (b *Bounds) Posed(pose *scene.Pose, part scene.Part) (box scene.Bounds, mirrored bool) {
	offsets, matrices := b.morphOffsets(pose.MorphOf(part)), pose.Matrices[pose.FirstMatrix(part):]
	if part.Skin == scene.None || len(b.joints) == 0 {
		return minkowskiSum(b.bindPose, offsets).Transformed(&matrices[0]), scene.Mirrors(&matrices[0])
	}
	box = scene.EmptyBounds()
	for _, j := range b.joints {
		box.Join(minkowskiSum(j.box, offsets).Transformed(&matrices[j.joint]))
	}
	return box, scene.Mirrors(&matrices[b.joints[0].joint])
}

// DualQuaternionPosed returns a box, in the joints' space, that holds the part under dual-quaternion skinning.
//
// Such a vertex bulges out of the linear box. With w the first joint's weight, the blended rotation's norm is at least
// w. So the vertex lies within (1-w)/w of the farthest that another joint's result is from the first's.
func (b *Bounds) DualQuaternionPosed(joints []scene.Transform, morphs []scene.MorphWeight) scene.Bounds {
	offsets := b.morphOffsets(morphs)
	// Scales are blended apart. This is the most by which the blend moves a vertex from where its first joint's would.
	var scaleError float32
	for _, pair := range b.pairs {
		difference := mgl32.Scale3D(joints[pair.other].Scale.Sub(joints[pair.first].Scale).Elem())
		scaleError = max(scaleError, farthestFromOrigin(minkowskiSum(pair.box, offsets).Transformed(&difference)))
	}
	box := scene.EmptyBounds()
	for _, pair := range b.pairs {
		vertices, first := minkowskiSum(pair.box, offsets), joints[pair.first].Matrix()
		difference := joints[pair.other].Matrix().Sub(first)
		distance := farthestFromOrigin(vertices.Transformed(&difference))
		box.Join(padded(vertices.Transformed(&first), scaleError+pair.ratio*(distance+3*scaleError)))
	}
	return box
}

func farthestFromOrigin(box scene.Bounds) float32 {
	return mgl32.Vec3{max(-box.Min[0], box.Max[0]), max(-box.Min[1], box.Max[1]), max(-box.Min[2], box.Max[2])}.Len()
}

// Deformed grows a skinned part's box, so that it holds all that spline bones and Flex do.
func (b *Bounds) Deformed(box scene.Bounds, bend *scene.Bend) scene.Bounds {
	if bend == nil || box.Empty() {
		return box
	}
	scale := float32(0)
	for i := range bend.Joints {
		scale = max(scale, mgl32.ExtractMaxScale(bend.Joints[i]))
	}
	for i := range bend.Segments {
		box.Join(padded(scene.BoundsOf(bend.Segments[i].Posed[:]), scale*bend.Binding.Reach))
	}
	for _, spring := range bend.Lags {
		source, offsets := b.bindPose, scene.Bounds{} // a weight of 0 moves nothing
		if spring.Target != scene.None {
			source = b.targets[spring.Target]
		}
		for i := range spring.Matrices {
			offsets.Join(source.Transformed(&spring.Matrices[i]))
		}
		box = minkowskiSum(box, scene.Bounds{Min: offsets.Min.Mul(bend.Amount), Max: offsets.Max.Mul(bend.Amount)})
	}
	return box
}
