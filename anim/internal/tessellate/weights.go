package tessellate

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// An influence is all that one joint does to a vertex of a tessellation.
type influence struct {
	joint  uint16
	weight float64
	offset mgl64.Vec3
}

// skinWeights returns weights that move each vertex as the patch of the skinned control points would. Gathered by joint, that
// patch is the joint's matrix times a weighted sum of control points: the vertex times a weight, and the rest as its
// per-joint offset.
func (t *tessellator) skinWeights(positions []mgl32.Vec3) (sets []scene.WeightSet) {
	if len(t.control.Weights) == 0 {
		return nil
	}
	var influences []influence
	t.eachVertex(func(v int, patch *scene.Patch, terms []term) {
		influences = strongest(t.appendInfluences(influences[:0], patch, terms, vecmath.To64(positions[v])))
		for i, p := range influences {
			if i/4 == len(sets) {
				sets = append(sets, scene.WeightSet{
					Joints: make([][4]uint16, t.vertices), Weights: make([]mgl32.Vec4, t.vertices), Leans: make([][4]mgl32.Vec3, t.vertices),
				})
			}
			set := &sets[i/4]
			set.Joints[v][i%4] = p.joint
			set.Weights[v][i%4] = float32(p.weight)
			set.Leans[v][i%4] = vecmath.To32(p.offset)
		}
	})
	return sets
}

func (t *tessellator) appendInfluences(influences []influence, patch *scene.Patch, terms []term, vertex mgl64.Vec3) []influence {
	for _, term := range terms {
		point := patch.Points[term.point]
		if len(patch.Weights) > 0 {
			term.weight *= float64(patch.Weights[term.point])
		}
		delta := vecmath.To64(t.control.Positions[point]).Sub(vertex)
		for _, set := range t.control.Weights {
			for k, weight := range set.Weights[point] {
				if weight == 0 {
					continue
				}
				joint := set.Joints[point][k]
				contribution := term.weight * float64(weight)
				i := slices.IndexFunc(influences, func(p influence) bool { return p.joint == joint })
				if i < 0 {
					i = len(influences)
					influences = append(influences, influence{joint: joint})
				}
				influences[i].weight += contribution
				influences[i].offset = influences[i].offset.Add(delta.Mul(contribution))
			}
		}
	}
	return influences
}

// strongest keeps as many influences as a vertex can have. Their weights sum to 1, and their offsets to nothing.
func strongest(influences []influence) []influence {
	slices.SortFunc(influences, func(a, b influence) int {
		return cmp.Or(cmp.Compare(float32(b.weight), float32(a.weight)), cmp.Compare(a.joint, b.joint))
	})
	influences = influences[:min(len(influences), 4*scene.MaxWeightSets)]
	var total influence
	for _, p := range influences {
		total.weight += p.weight
		total.offset = total.offset.Add(p.offset)
	}
	for i := range influences {
		p := &influences[i]
		p.weight /= total.weight
		p.offset = p.offset.Sub(total.offset.Mul(p.weight)).Mul(1 / total.weight)
	}
	return influences
}
