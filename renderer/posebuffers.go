package renderer

import (
	"math"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/geometry"
	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// A partRecord tells the vertex shader how to pose and shade one part. It has the layout of shaders/part.glsl.
type partRecord struct {
	firstMatrix, skinned, materialRow, lightRig           int32
	morphs, firstVertex, bend, dualQuaternions            int32
	jointOffsetBase, jointOffsetStride, heatBase, hasHeat int32
}

const partRecordTexels = 3

// poseBuffers hold what changes with the poses of a frame.
type poseBuffers struct {
	// matrices has the rows of affine matrices, and whatever else takes three vectors at a time.
	matrices [][3]mgl32.Vec4
	// parts has the part records, and the lists of morphs and springs that they refer to.
	parts [][4]int32

	matrixTexture, partTexture, bindingTexture gpu.BufferTexture
	// firstOfBinding says where bindingTexture has what a part's vertices know of their deformers.
	firstOfBinding map[*scene.Binding]int
	latestSkin     decomposedSkin
}

// A decomposedSkin is joint matrices split for dual-quaternion skinning. The parts of one skin share it.
type decomposedSkin struct {
	source *mgl32.Mat4 // the first joint's
	joints []scene.Transform
	first  int32 // among the matrices
}

func newPoseBuffers() poseBuffers {
	return poseBuffers{
		matrixTexture:  gpu.NewBufferTexture(gl.RGBA32F, gpu.MatricesUnit),
		partTexture:    gpu.NewBufferTexture(gl.RGBA32I, gpu.PartsUnit),
		bindingTexture: gpu.NewBufferTexture(gl.RGBA32F, gpu.BindingsUnit),
	}
}

func (b *poseBuffers) release() {
	b.matrixTexture.Release()
	b.partTexture.Release()
	b.bindingTexture.Release()
}

func (b *poseBuffers) bind() {
	b.matrixTexture.Bind()
	b.partTexture.Bind()
	b.bindingTexture.Bind()
}

func (b *poseBuffers) begin(instances []Instance) {
	b.matrices, b.parts = b.matrices[:0], b.parts[:0]
	b.updateBindings(instances)
}

func (b *poseBuffers) end() {
	b.latestSkin.source = nil
	gpu.Upload(&b.matrixTexture, b.matrices)
	gpu.Upload(&b.partTexture, b.parts)
}

// updateBindings sends them again only when there is a new one.
func (b *poseBuffers) updateBindings(instances []Instance) {
	used, allKnown := 0, true
	for i := range instances {
		for _, bend := range instances[i].Pose.Bends {
			_, known := b.firstOfBinding[bend.Binding]
			allKnown = allKnown && known
			used++
		}
	}
	if used == 0 {
		b.firstOfBinding = nil
	}
	if allKnown {
		return
	}
	var texels []mgl32.Vec4
	b.firstOfBinding = map[*scene.Binding]int{}
	for i := range instances {
		for _, bend := range instances[i].Pose.Bends {
			if _, known := b.firstOfBinding[bend.Binding]; known {
				continue
			}
			b.firstOfBinding[bend.Binding] = len(texels)
			texels = append(texels, bend.Binding.Softness...)
			for _, spline := range slices.Concat(bend.Binding.Ties...) {
				texels = append(texels, mgl32.Vec4{float32(spline.Segment), spline.At, spline.Weight})
			}
		}
	}
	gpu.Upload(&b.bindingTexture, texels)
}

func floatBits(value float32) int32 { return int32(math.Float32bits(value)) }

// addMatrices returns the index of the first.
func (b *poseBuffers) addMatrices(matrices ...mgl32.Mat4) int32 {
	first := int32(len(b.matrices))
	for i := range matrices {
		m := &matrices[i]
		b.matrices = append(b.matrices, [3]mgl32.Vec4{{m[0], m[4], m[8], m[12]}, {m[1], m[5], m[9], m[13]}, {m[2], m[6], m[10], m[14]}})
	}
	return first
}

// addLightRig returns the index of its first texel.
func (b *poseBuffers) addLightRig(rig *lightRig) int32 {
	first := int32(3 * len(b.matrices))
	b.matrices = append(b.matrices,
		[3]mgl32.Vec4{rig.ambient, rig.vectors[0], rig.vectors[1]},
		[3]mgl32.Vec4{rig.vectors[2], rig.vectors[3], rig.colors[0]},
		[3]mgl32.Vec4{rig.colors[1], rig.colors[2], rig.colors[3]},
		[3]mgl32.Vec4(rig.cones[:3]), [3]mgl32.Vec4{rig.cones[3]})
	return first
}

// reserveRecords returns the index of the first one's first texel.
func (b *poseBuffers) reserveRecords(count int) int {
	first := len(b.parts)
	b.parts = resized(b.parts, first+count*partRecordTexels)
	return first
}

func (b *poseBuffers) setRecord(texel int, r *partRecord) {
	b.parts[texel] = [4]int32{r.firstMatrix, r.skinned, r.materialRow, r.lightRig}
	b.parts[texel+1] = [4]int32{r.morphs, r.firstVertex, r.bend, r.dualQuaternions}
	b.parts[texel+2] = [4]int32{r.jointOffsetBase, r.jointOffsetStride, r.heatBase, r.hasHeat}
}

// addPart returns the record of a part, but for its material and lights. The pose's matrices begin at firstMatrix.
func (b *poseBuffers) addPart(m *Model, pose *scene.Pose, firstMatrix int32, index int) partRecord {
	part, slot := m.source.Parts[index], m.geometry.Slot(m.geometry.SlotOfPart[index])
	record := partRecord{
		firstMatrix: firstMatrix + int32(pose.FirstMatrix(part)), firstVertex: int32(slot.FirstVertex),
		morphs: b.addMorphs(m.geometry, slot, pose.MorphOf(part)), bend: scene.None, dualQuaternions: scene.None,
	}
	bend := pose.Bends[part]
	if bend != nil {
		record.bend = b.addBend(m.geometry, slot, bend, record.firstMatrix)
	}
	if part.Skin == scene.None {
		return record
	}
	record.skinned = 1
	record.jointOffsetBase = int32(m.geometry.JointOffsetBase(slot))
	record.jointOffsetStride = int32(m.geometry.Meshes[part.Mesh].JointOffsetStride)
	if skin := &m.source.Skins[part.Skin]; skin.DualQuaternion && len(skin.Joints) > 0 {
		joints := pose.Matrices[pose.FirstMatrix(part):][:len(skin.Joints)]
		if bend != nil && len(bend.Joints) > 0 {
			joints = bend.Joints
		}
		record.dualQuaternions = b.addDualQuaternions(pose.NodeMatrix(scene.None), joints)
	}
	return record
}

// addMorphs writes the list that shaders/morph.glsl reads, and returns its index. A mesh with no targets has none.
func (b *poseBuffers) addMorphs(meshes *geometry.Allocation, slot geometry.Slot, weights []scene.MorphWeight) int32 {
	targets := meshes.Model.Meshes[slot.Mesh].Targets
	if len(targets) == 0 {
		return scene.None
	}
	head := len(b.parts)
	b.parts = append(b.parts, [4]int32{})
	for _, weight := range weights {
		if weight.Target >= len(targets) {
			continue
		}
		if base, dense := meshes.DenseTargetBase(slot, weight.Target); dense {
			b.parts = append(b.parts, [4]int32{int32(base), floatBits(weight.Weight)})
		}
	}
	firstSparse := len(b.parts)
	b.addSparseWeights(targets, weights)
	table, offsetBase := meshes.SparseTargets(slot.Mesh)
	b.parts[head] = [4]int32{int32(firstSparse - head - 1), int32(len(b.parts) - firstSparse), int32(table), int32(offsetBase)}
	return int32(head)
}

// addSparseWeights lists the run of targets that holds all the sparse ones with weight, so that the shader can index it.
func (b *poseBuffers) addSparseWeights(targets []scene.Target, weights []scene.MorphWeight) {
	sparse := func(target int) bool { return target < len(targets) && targets[target].Sparse() }
	first, end := len(targets), 0
	for _, weight := range weights {
		if sparse(weight.Target) {
			first, end = min(first, weight.Target), max(end, weight.Target+1)
		}
	}
	base := len(b.parts) - first
	for target := first; target < end; target++ {
		b.parts = append(b.parts, [4]int32{int32(target)})
	}
	for _, weight := range weights {
		if sparse(weight.Target) { // which may be there twice
			bits := &b.parts[base+weight.Target][1]
			*bits = floatBits(math.Float32frombits(uint32(*bits)) + weight.Weight)
		}
	}
}

// addDualQuaternions writes what shaders/dual_quaternion.glsl reads. The joints are split in the model's own space,
// since a stretched or sheared placement is no rotation and scale of theirs.
func (b *poseBuffers) addDualQuaternions(modelToWorld *mgl32.Mat4, joints []mgl32.Mat4) int32 {
	skin := &b.latestSkin
	if skin.source == &joints[0] {
		return skin.first
	}
	skin.source, skin.joints = &joints[0], skin.joints[:0]
	skin.first = b.addMatrices(*modelToWorld)
	toModel := modelToWorld.Inv()
	for i := range joints {
		joint := scene.Decompose(toModel.Mul4(joints[i]))
		skin.joints = append(skin.joints, joint)
		dual := mgl32.Quat{V: joint.Translation.Mul(0.5)}.Mul(joint.Rotation)
		b.matrices = append(b.matrices, [3]mgl32.Vec4{joint.Rotation.V.Vec4(joint.Rotation.W), dual.V.Vec4(dual.W), joint.Scale.Vec4(0)})
	}
	return skin.first
}

// addBend writes the record that shaders/bend.glsl reads, and returns its index.
func (b *poseBuffers) addBend(meshes *geometry.Allocation, slot geometry.Slot, bend *scene.Bend, joints int32) int32 {
	if len(bend.Joints) > 0 {
		joints = b.addMatrices(bend.Joints...)
	}
	first, vertices := int32(len(b.parts)), len(meshes.Model.Meshes[slot.Mesh].Positions)
	b.parts = append(b.parts,
		[4]int32{int32(len(bend.Binding.Ties)), int32(len(bend.Lags)), int32(vertices), int32(min(1, len(bend.Binding.Softness)))},
		[4]int32{int32(b.firstOfBinding[bend.Binding] - slot.FirstVertex), joints, int32(len(b.matrices)), floatBits(bend.Amount)})
	for _, segment := range bend.Segments {
		for _, p := range [2][4]mgl32.Vec3{segment.Carried, segment.Posed} {
			b.addMatrices(mgl32.Mat4FromCols(p[0].Vec4(0), p[1].Vec4(0), p[2].Vec4(0), p[3].Vec4(0)))
		}
	}
	for _, spring := range bend.Lags {
		entry := [4]int32{b.addMatrices(spring.Matrices...), int32(spring.Target), floatBits(spring.Weight)}
		if spring.Target != scene.None {
			if base, dense := meshes.DenseTargetBase(slot, spring.Target); dense {
				entry[1], entry[3] = int32(base), 1
			}
		}
		b.parts = append(b.parts, entry)
	}
	return first
}

// boundPart returns a box that holds the part that was added last, and whether its transform mirrors it.
func (b *poseBuffers) boundPart(m *Model, pose *scene.Pose, part scene.Part, record *partRecord) (box scene.Bounds, mirrored bool) {
	bounds := &m.geometry.Meshes[part.Mesh].Bounds
	box, mirrored = bounds.Posed(pose, part)
	if record.dualQuaternions != scene.None {
		box.Join(bounds.DualQuaternionPosed(b.latestSkin.joints, pose.MorphOf(part)).Transformed(pose.NodeMatrix(scene.None)))
	}
	return bounds.Deformed(box, pose.Bends[part]), mirrored
}
