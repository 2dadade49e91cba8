package deform

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// AppendPositions appends the posed vertices of a part.
func AppendPositions(dst []mgl32.Vec3, model *scene.Model, pose *scene.Pose, part scene.Part) []mgl32.Vec3 {
	p := NewPosedPart(model, pose, part)
	start := len(dst)
	dst = append(dst, p.mesh.Positions...)
	points := dst[start:]
	if p.bend == nil && p.dualQuaternions == nil && (len(p.mesh.Weights) == 0 || len(p.mesh.Weights[0].Leans) == 0) {
		p.morphAndSkin(points)
		return dst
	}
	for v := range points {
		points[v], _ = p.Vertex(v)
	}
	return dst
}

// morphAndSkin is the fast path, for a mesh with nothing but morph targets and linear blend skinning. It works on plain
// numbers, which stay in registers where mathgl's vectors do not.
func (p *PosedPart) morphAndSkin(points []mgl32.Vec3) {
	for _, morph := range p.morphs {
		if morph.Target < len(p.mesh.Targets) {
			addTarget(points, &p.mesh.Targets[morph.Target], morph.Weight)
		}
	}
	for v := range points {
		point := &points[v]
		if !p.skinned {
			point[0], point[1], point[2] = transform(&p.matrices[0], point)
			continue
		}
		var sumX, sumY, sumZ float32
		for s := range p.mesh.Weights {
			set := &p.mesh.Weights[s]
			for k, weight := range &set.Weights[v] {
				if weight != 0 {
					x, y, z := transform(&p.matrices[set.Joints[v][k]], point)
					sumX, sumY, sumZ = sumX+x*weight, sumY+y*weight, sumZ+z*weight
				}
			}
		}
		point[0], point[1], point[2] = sumX, sumY, sumZ
	}
}

func addTarget(points []mgl32.Vec3, target *scene.Target, weight float32) {
	for i := range target.Positions {
		point, offset := &points[target.VertexOf(i)], &target.Positions[i]
		point[0], point[1], point[2] = point[0]+offset[0]*weight, point[1]+offset[1]*weight, point[2]+offset[2]*weight
	}
}

func transform(m *mgl32.Mat4, point *mgl32.Vec3) (x, y, z float32) {
	x, y, z = point[0], point[1], point[2]
	return m[0]*x + m[4]*y + m[8]*z + m[12], m[1]*x + m[5]*y + m[9]*z + m[13], m[2]*x + m[6]*y + m[10]*z + m[14]
}

// A PosedPart evaluates single vertices, with all that can move them. It is the reference for shaders/bend.glsl.
type PosedPart struct {
	mesh     *scene.Mesh
	skinned  bool
	matrices []mgl32.Mat4 // a skin's palette, or a rigid part's one matrix
	morphs   []scene.MorphWeight
	bend     *scene.Bend // nil without deformers
	// dualQuaternions is nil for linear blend skinning.
	dualQuaternions *dualQuaternionSkin
}

// NewPosedPart returns a part with the pose's morph targets, skinning and deformers.
func NewPosedPart(model *scene.Model, pose *scene.Pose, part scene.Part) PosedPart {
	p := newUndeformedPart(model, pose, part)
	p.bend = pose.Bends[part]
	if p.bend != nil && len(p.bend.Joints) > 0 {
		p.matrices = p.bend.Joints
	}
	p.splitPalette(model, pose, part)
	return p
}

// NewControlNet returns the control points of a tessellated part, with the pose's morph targets and skinning.
func NewControlNet(model *scene.Model, pose *scene.Pose, part scene.Part) PosedPart {
	p := newUndeformedPart(model, pose, part)
	p.mesh = p.mesh.Net
	p.splitPalette(model, pose, part)
	return p
}

func (p *PosedPart) splitPalette(model *scene.Model, pose *scene.Pose, part scene.Part) {
	if p.skinned && model.Skins[part.Skin].DualQuaternion && len(p.mesh.Weights) > 0 {
		p.dualQuaternions = newDualQuaternionSkin(*pose.NodeMatrix(scene.None), p.matrices)
	}
}

// newUndeformedPart leaves out splines and springs.
func newUndeformedPart(model *scene.Model, pose *scene.Pose, part scene.Part) PosedPart {
	return PosedPart{mesh: &model.Meshes[part.Mesh], skinned: part.Skin != scene.None, matrices: paletteOf(model, pose, part), morphs: pose.MorphOf(part)}
}

// paletteOf returns a skinned part's skin matrices, or a rigid part's one matrix.
func paletteOf(model *scene.Model, pose *scene.Pose, part scene.Part) []mgl32.Mat4 {
	if part.Skin == scene.None {
		return pose.Matrices[pose.FirstMatrix(part):][:1]
	}
	return pose.Matrices[pose.FirstMatrix(part):][:len(model.Skins[part.Skin].Joints)]
}

// skinMatrix returns a vertex's linear blend of a palette, mixed with that of any dual quaternions. Its per-joint
// offsets are added to the translation.
func (p *PosedPart) skinMatrix(palette []mgl32.Mat4, dualQuaternions *dualQuaternionSkin, v int) (blended mgl32.Mat4) {
	if !p.skinned {
		return palette[0]
	}
	var offset mgl32.Vec4
	for s := range p.mesh.Weights {
		set := &p.mesh.Weights[s]
		for k, weight := range set.Weights[v] {
			if weight == 0 {
				continue
			}
			m := &palette[set.Joints[v][k]]
			for i := range m {
				blended[i] += weight * m[i]
			}
			if len(set.Leans) > 0 {
				offset = offset.Add(m.Mul4x1(set.Leans[v][k].Vec4(0)))
			}
		}
	}
	if dualQuaternions != nil {
		amount := float32(1)
		if len(p.mesh.DualQuaternionBlend) > 0 {
			amount = p.mesh.DualQuaternionBlend[v]
		}
		blended = blended.Mul(1 - amount).Add(dualQuaternions.matrix(p.mesh.Weights, v).Mul(amount))
	}
	blended.SetCol(3, blended.Col(3).Add(offset))
	return blended
}

// morphDelta returns a vertex's offsets in a morph target, of which either may be absent.
func (p *PosedPart) morphDelta(target, v int) (position, normal mgl32.Vec3) {
	if target < len(p.mesh.Targets) {
		return p.mesh.Targets[target].Offsets(v)
	}
	return position, normal
}

// Vertex returns a posed vertex, and the Jacobian there of the map from the mesh's space to the viewer's.
func (p *PosedPart) Vertex(v int) (position mgl32.Vec3, jacobian mgl32.Mat3) {
	position = p.mesh.Positions[v]
	for _, morph := range p.morphs {
		delta, _ := p.morphDelta(morph.Target, v)
		position = position.Add(delta.Mul(morph.Weight))
	}
	skin := p.skinMatrix(p.matrices, p.dualQuaternions, v)
	position = scene.TransformPoint(&skin, position)
	jacobian = skin.Mat3()
	if p.bend == nil {
		return position, jacobian
	}
	for _, bindings := range p.bend.Binding.Ties {
		if binding := bindings[v]; binding.Weight != 0 {
			var rotation mgl32.Mat3
			position, rotation = followSpline(position, &p.bend.Segments[binding.Segment], binding)
			jacobian = rotation.Mul3(jacobian)
		}
	}
	for i := range p.bend.Lags {
		lag := &p.bend.Lags[i]
		softness := p.bend.Binding.Softness[v].Mul(p.bend.Amount)
		blended := p.skinMatrix(lag.Matrices, nil, v)
		var springOffset mgl32.Vec3
		if lag.Target == scene.None {
			springOffset = scene.TransformPoint(&blended, p.mesh.Positions[v])
			jacobian = jacobian.Add(blended.Mat3().Mul(softness[3]))
		} else {
			delta, _ := p.morphDelta(lag.Target, v)
			springOffset = blended.Mat3().Mul3x1(delta)
		}
		position = position.Add(springOffset.Mul(softness[3]))
		// The weight grows across the surface, which tilts it: the product rule's second term.
		jacobian = jacobian.Add(springOffset.OuterProd3(softness.Vec3()))
	}
	return position, jacobian
}

// morphedNormal returns a vertex's normal in the mesh's space, with its morph targets added.
func (p *PosedPart) morphedNormal(v int) mgl32.Vec3 {
	normal := p.mesh.Normals[v]
	for _, morph := range p.morphs {
		_, delta := p.morphDelta(morph.Target, v)
		normal = normal.Add(delta.Mul(morph.Weight))
	}
	for i := 1; p.bend != nil && i < len(p.bend.Lags); i++ {
		_, delta := p.morphDelta(p.bend.Lags[i].Target, v)
		normal = normal.Add(delta.Mul(p.bend.Lags[i].Weight * p.bend.Amount * p.bend.Binding.Softness[v][3]))
	}
	return normal
}

// Bake returns the posed mesh, with no weights and no morph targets. Where the pose mirrors it, its winding is reversed.
func (p *PosedPart) Bake() scene.Mesh {
	mesh := p.mesh
	baked := scene.Mesh{
		Name: mesh.Name, Primitive: mesh.Primitive, Indices: mesh.Indices, Material: mesh.Material, Detail: mesh.Detail,
		Positions: slices.Clone(mesh.Positions), Normals: slices.Clone(mesh.Normals), Tangents: slices.Clone(mesh.Tangents),
		Colors: mesh.Colors, UVs: mesh.UVs, Attributes: mesh.Attributes, Extras: mesh.Extras,
	}
	mirrored := 0
	for v := range baked.Positions {
		position, jacobian := p.Vertex(v)
		baked.Positions[v] = position
		handedness := float32(1)
		if p.skinMatrix(p.matrices, p.dualQuaternions, v).Mat3().Det() < 0 { // springs may fold a surface over, but they do not mirror it
			handedness = -1
			mirrored++
		}
		if len(baked.Normals) > 0 {
			// The cofactor matrix is the inverse transpose but for a factor, and always exists.
			x, y, z := jacobian.Cols()
			cofactor := mgl32.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y))
			baked.Normals[v] = normalizeOrZero(cofactor.Mul3x1(p.morphedNormal(v)).Mul(handedness))
		}
		if len(baked.Tangents) > 0 {
			baked.Tangents[v] = normalizeOrZero(jacobian.Mul3x1(baked.Tangents[v].Vec3())).Vec4(baked.Tangents[v][3] * handedness)
		}
	}
	if 2*mirrored > len(baked.Positions) && mesh.Primitive == scene.Triangles {
		baked.Indices = slices.Clone(baked.Indices)
		for triangle := range slices.Chunk(baked.Indices, 3) {
			slices.Reverse(triangle[1:])
		}
	}
	return baked
}

func normalizeOrZero(v mgl32.Vec3) mgl32.Vec3 {
	if length := v.Len(); length > 0 {
		return v.Mul(1 / length)
	}
	return mgl32.Vec3{}
}
