package renderer

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// bindings holds on the GPU what a pose's vertices know of their deformers. It is sent again only when that changes.
type bindings struct {
	texture bufferTexture
	first   map[*scene.Binding]int // texel
}

func (b *bindings) update(pose *scene.Pose) {
	known := true
	for _, bend := range pose.Bends {
		_, found := b.first[bend.Binding]
		known = known && found
	}
	if known {
		return
	}
	var texels []mgl32.Vec4
	b.first = map[*scene.Binding]int{}
	for _, bend := range pose.Bends {
		b.first[bend.Binding], texels = len(texels), append(texels, bend.Binding.Softness...)
		for _, tie := range slices.Concat(bend.Binding.Ties...) {
			texels = append(texels, mgl32.Vec4{float32(tie.Segment), tie.At, tie.Weight})
		}
	}
	fill(&b.texture, texels)
}

func bitsOf(value float32) int32 { return int32(math.Float32bits(value)) }

// addMatrices returns the index of the first.
func (l *drawList) addMatrices(matrices []mgl32.Mat4) int32 {
	for i := range matrices {
		m := &matrices[i]
		l.rows = append(l.rows, [3]mgl32.Vec4{{m[0], m[4], m[8], m[12]}, {m[1], m[5], m[9], m[13]}, {m[2], m[6], m[10], m[14]}})
	}
	return int32(len(l.rows) - len(matrices))
}

// addBend writes the record that shaders/bend.glsl reads, after a part's morphs.
func (l *drawList) addBend(m *Model, pose *scene.Pose, part scene.Part) {
	bend, placed := pose.Bends[part], &m.meshes[part.Mesh]
	if bend == nil {
		l.placements = append(l.placements, [4]int32{})
		return
	}
	vertices, joints := len(m.source.Meshes[part.Mesh].Positions), int32(pose.FirstMatrix(part))
	if len(bend.Joints) > 0 {
		joints = l.addMatrices(bend.Joints)
	}
	l.placements = append(l.placements,
		[4]int32{int32(len(bend.Binding.Ties)), int32(len(bend.Lags)), int32(vertices), int32(min(1, len(bend.Binding.Softness)))},
		[4]int32{int32(l.bindings.first[bend.Binding] - placed.firstVertex), joints, int32(len(l.rows)), bitsOf(bend.Amount)})
	for _, segment := range bend.Segments {
		for _, p := range [2][4]mgl32.Vec3{segment.Carried, segment.Posed} {
			l.addMatrices([]mgl32.Mat4{mgl32.Mat4FromCols(p[0].Vec4(0), p[1].Vec4(0), p[2].Vec4(0), p[3].Vec4(0))})
		}
	}
	for _, lag := range bend.Lags {
		first := placed.firstTarget + 2*(lag.Target*vertices-placed.firstVertex)
		l.placements = append(l.placements, [4]int32{l.addMatrices(lag.Matrices), int32(first), bitsOf(lag.Weight)})
	}
}

// bent grows the box that a part's bones give it, so that it holds all that the deformers do.
func (e *extent) bent(box scene.Bounds, bend *scene.Bend) scene.Bounds {
	if bend == nil || box.Empty() {
		return box
	}
	scale := float32(0)
	for i := range bend.Joints {
		scale = max(scale, mgl32.ExtractMaxScale(bend.Joints[i]))
	}
	for i := range bend.Segments {
		hull, reach := scene.BoundsOf(bend.Segments[i].Posed[:]), mgl32.Vec3{1, 1, 1}.Mul(scale*bend.Binding.Reach)
		box.Join(scene.Bounds{Min: hull.Min.Sub(reach), Max: hull.Max.Add(reach)})
	}
	for _, lag := range bend.Lags {
		moved, reach := e.whole, scene.Bounds{} // a weight of 0 moves nothing
		if lag.Target != scene.None {
			moved = e.targets[lag.Target]
		}
		for i := range lag.Matrices {
			reach.Join(moved.Transformed(&lag.Matrices[i]))
		}
		box = scene.Bounds{Min: box.Min.Add(reach.Min.Mul(bend.Amount)), Max: box.Max.Add(reach.Max.Mul(bend.Amount))}
	}
	return box
}

// leanTexels returns how many each vertex of a model has, at the start of its targets.
func leanTexels(model *scene.Model) int {
	sets, leaning := 0, false
	for i := range model.Meshes {
		weights := model.Meshes[i].Weights
		sets, leaning = max(sets, len(weights)), leaning || len(weights) > 0 && len(weights[0].Leans) > 0
	}
	if !leaning {
		return 0
	}
	return 4 * sets
}

func (m *Model) writeLeans(texels []mgl32.Vec3) {
	stride := leanTexels(m.source)
	for i, placed := range m.meshes {
		for s, set := range m.source.Meshes[i].Weights {
			for v := range set.Leans {
				copy(texels[(placed.firstVertex+v)*stride+4*s:], set.Leans[v][:])
			}
		}
	}
}
