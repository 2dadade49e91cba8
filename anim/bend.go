package anim

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A posedPart works out single vertices, with all that can move them. It is the reference for shaders/bend.glsl.
type posedPart struct {
	mesh     *scene.Mesh
	skinned  bool
	matrices []mgl32.Mat4
	morphs   []scene.MorphWeight
	bend     *scene.Bend
}

func newPosedPart(model *scene.Model, pose *scene.Pose, part scene.Part) posedPart {
	p := posedPart{
		mesh: &model.Meshes[part.Mesh], skinned: part.Skin != scene.None,
		matrices: matricesOf(model, pose, part), morphs: pose.MorphOf(part), bend: pose.Bends[part],
	}
	if p.bend != nil && len(p.bend.Joints) > 0 {
		p.matrices = p.bend.Joints
	}
	return p
}

// blend returns a vertex's mix of some matrices, with its leans added to the translation.
func (p *posedPart) blend(matrices []mgl32.Mat4, v int) (mixed mgl32.Mat4) {
	if !p.skinned {
		return matrices[0]
	}
	for s := range p.mesh.Weights {
		set := &p.mesh.Weights[s]
		for k, weight := range set.Weights[v] {
			if weight == 0 {
				continue
			}
			m := &matrices[set.Joints[v][k]]
			for i := range m {
				mixed[i] += weight * m[i]
			}
			if len(set.Leans) > 0 {
				mixed.SetCol(3, mixed.Col(3).Add(m.Mul4x1(set.Leans[v][k].Vec4(0))))
			}
		}
	}
	return mixed
}

// offset returns a vertex's offsets in a target, of which either may be absent.
func (p *posedPart) offset(target, v int) (position, normal mgl32.Vec3) {
	if target < len(p.mesh.Targets) {
		t := &p.mesh.Targets[target]
		if len(t.Positions) > 0 {
			position = t.Positions[v]
		}
		if len(t.Normals) > 0 {
			normal = t.Normals[v]
		}
	}
	return position, normal
}

// vertex returns a posed vertex, and the matrix that takes a small step from it in the mesh's space to the viewer's.
func (p *posedPart) vertex(v int) (position mgl32.Vec3, linear mgl32.Mat3) {
	position = p.mesh.Positions[v]
	for _, morph := range p.morphs {
		offset, _ := p.offset(morph.Target, v)
		position = position.Add(offset.Mul(morph.Weight))
	}
	skin := p.blend(p.matrices, v)
	if position, linear = scene.TransformPoint(&skin, position), skin.Mat3(); p.bend == nil {
		return position, linear
	}
	for _, ties := range p.bend.Binding.Ties {
		if tie := ties[v]; tie.Weight != 0 {
			var turn mgl32.Mat3
			position, turn = follow(position, &p.bend.Segments[tie.Segment], tie)
			linear = turn.Mul3(linear)
		}
	}
	for i := range p.bend.Lags {
		lag, soft := &p.bend.Lags[i], p.bend.Binding.Softness[v].Mul(p.bend.Amount)
		mixed := p.blend(lag.Matrices, v)
		var behind mgl32.Vec3
		if lag.Target == scene.None {
			behind, linear = scene.TransformPoint(&mixed, p.mesh.Positions[v]), linear.Add(mixed.Mat3().Mul(soft[3]))
		} else {
			offset, _ := p.offset(lag.Target, v)
			behind = mixed.Mat3().Mul3x1(offset)
		}
		// The weight grows across the surface, which tilts it: the product rule's second term.
		position, linear = position.Add(behind.Mul(soft[3])), linear.Add(behind.OuterProd3(soft.Vec3()))
	}
	return position, linear
}

// normal returns a vertex's normal in the mesh's space, with its targets added.
func (p *posedPart) normal(v int) mgl32.Vec3 {
	normal := p.mesh.Normals[v]
	for _, morph := range p.morphs {
		_, offset := p.offset(morph.Target, v)
		normal = normal.Add(offset.Mul(morph.Weight))
	}
	for i := 1; p.bend != nil && i < len(p.bend.Lags); i++ {
		_, offset := p.offset(p.bend.Lags[i].Target, v)
		normal = normal.Add(offset.Mul(p.bend.Lags[i].Weight * p.bend.Amount * p.bend.Binding.Softness[v][3]))
	}
	return normal
}

// ControlNets appends both ends of each line of the visible parts' control nets, as their bones and targets pose them.
func ControlNets(dst []mgl32.Vec3, model *scene.Model, pose *scene.Pose, materials *scene.MaterialState) []mgl32.Vec3 {
	for i, visible := range VisibleParts(model, materials) {
		part := model.Parts[i]
		if net := model.Meshes[part.Mesh].Net; visible && net != nil {
			p := newPosedPart(model, pose, part)
			p.mesh, p.matrices, p.bend = net, matricesOf(model, pose, part), nil
			for _, v := range net.Indices {
				point, _ := p.vertex(int(v))
				dst = append(dst, point)
			}
		}
	}
	return dst
}

// matricesOf returns a rigid part's matrix, or the joints of a skinned one.
func matricesOf(model *scene.Model, pose *scene.Pose, part scene.Part) []mgl32.Mat4 {
	if part.Skin == scene.None {
		return pose.Matrices[pose.FirstMatrix(part):][:1]
	}
	return pose.Matrices[pose.FirstMatrix(part):][:len(model.Skins[part.Skin].Joints)]
}
