package anim

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// A pull is all that one joint does to a vertex of a tessellation.
type pull struct {
	joint  uint16
	weight float64
	lean   mgl64.Vec3
}

// skin returns weights that move each vertex as the patch of the skinned control points would. Gathered by joint, that
// patch is the joint's matrix times a weighted sum of control points: the vertex's own share, and the rest as its lean.
func (t *tessellator) skin(positions []mgl32.Vec3) (sets []scene.WeightSet) {
	if len(t.control.Weights) == 0 {
		return nil
	}
	var pulls []pull
	t.eachVertex(func(v int, patch *scene.Patch, terms []term) {
		pulls = strongest(t.gather(pulls[:0], patch, terms, widen(positions[v])))
		for i, p := range pulls {
			if i/4 == len(sets) {
				sets = append(sets, scene.WeightSet{
					Joints: make([][4]uint16, t.vertices), Weights: make([]mgl32.Vec4, t.vertices), Leans: make([][4]mgl32.Vec3, t.vertices),
				})
			}
			set := &sets[i/4]
			set.Joints[v][i%4], set.Weights[v][i%4], set.Leans[v][i%4] = p.joint, float32(p.weight), narrow(p.lean)
		}
	})
	return sets
}

func (t *tessellator) gather(pulls []pull, patch *scene.Patch, terms []term, vertex mgl64.Vec3) []pull {
	for _, term := range terms {
		point := patch.Points[term.point]
		if len(patch.Weights) > 0 {
			term.weight *= float64(patch.Weights[term.point])
		}
		away := widen(t.control.Positions[point]).Sub(vertex)
		for _, set := range t.control.Weights {
			for k, weight := range set.Weights[point] {
				if weight == 0 {
					continue
				}
				joint, share := set.Joints[point][k], term.weight*float64(weight)
				i := slices.IndexFunc(pulls, func(p pull) bool { return p.joint == joint })
				if i < 0 {
					i, pulls = len(pulls), append(pulls, pull{joint: joint})
				}
				pulls[i].weight, pulls[i].lean = pulls[i].weight+share, pulls[i].lean.Add(away.Mul(share))
			}
		}
	}
	return pulls
}

// strongest keeps as many pulls as a vertex can have. Their weights sum to 1, and their leans to nothing.
func strongest(pulls []pull) []pull {
	slices.SortFunc(pulls, func(a, b pull) int {
		return cmp.Or(cmp.Compare(float32(b.weight), float32(a.weight)), cmp.Compare(a.joint, b.joint))
	})
	pulls = pulls[:min(len(pulls), 4*scene.MaxWeightSets)]
	var total pull
	for _, p := range pulls {
		total.weight, total.lean = total.weight+p.weight, total.lean.Add(p.lean)
	}
	for i := range pulls {
		p := &pulls[i]
		p.weight /= total.weight
		p.lean = p.lean.Sub(total.lean.Mul(p.weight)).Mul(1 / total.weight)
	}
	return pulls
}
