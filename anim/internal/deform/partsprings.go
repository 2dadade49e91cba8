package deform

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// partSprings are the springs of one part's matrices. A vertex's goal is a sum of those matrices' columns, each times a
// number that never changes, and a step is linear: so its own spring is the same sum of these.
type partSprings struct {
	translations []spring // one for each matrix
	bases        []basisSprings
}

// basisSprings has a spring for the three axes of each matrix, times a morph target's weight, and last one for that weight.
type basisSprings struct {
	morphTarget int // scene.None, in a part's first, for the mesh's own positions
	axes        []spring
}

func (p *partSprings) copyTo(dst *partSprings) {
	dst.translations = append(dst.translations[:0], p.translations...)
	dst.bases = slices.Grow(dst.bases[:0], len(p.bases))[:len(p.bases)]
	for i, basis := range p.bases {
		dst.bases[i] = basisSprings{basis.morphTarget, append(dst.bases[i].axes[:0], basis.axes...)}
	}
}

// allocate gives springs to the mesh's own positions, and to each morph target when it first has any weight.
func (p *partSprings) allocate(part *PosedPart) {
	addBasis := func(target int) {
		if target < len(part.mesh.Targets) && !slices.ContainsFunc(p.bases, func(b basisSprings) bool { return b.morphTarget == target }) {
			p.bases = append(p.bases, basisSprings{target, make([]spring, 3*len(part.matrices)+1)})
		}
	}
	if p.translations == nil {
		p.translations = make([]spring, len(part.matrices))
	}
	addBasis(scene.None)
	for _, morph := range part.morphs {
		addBasis(morph.Target)
	}
}

// translationGoals returns where a pose pulls the translation springs. The next call for goals overwrites them.
func (s *Solver) translationGoals(part *PosedPart) []mgl64.Vec3 {
	s.goals = s.goals[:0]
	for m := range part.matrices {
		s.goals = append(s.goals, vecmath.To64(mgl32.Vec3(part.matrices[m][12:15])))
	}
	return s.goals
}

// basisGoals is translationGoals for the springs of one morph target.
func (s *Solver) basisGoals(part *PosedPart, morphTarget int) []mgl64.Vec3 {
	weight := 0.0
	if morphTarget == scene.None {
		weight = 1
	}
	for _, morph := range part.morphs {
		if morph.Target == morphTarget {
			weight += float64(morph.Weight)
		}
	}
	s.goals = s.goals[:0]
	for i := range 3 * len(part.matrices) {
		s.goals = append(s.goals, vecmath.To64(mgl32.Vec3(part.matrices[i/3][4*(i%3):][:3])).Mul(weight))
	}
	s.goals = append(s.goals, mgl64.Vec3{weight})
	return s.goals
}

// initPart puts every spring on its goal, at rest.
func (s *Solver) initPart(p *partSprings, part *PosedPart) {
	p.allocate(part)
	placeAt(p.translations, s.translationGoals(part))
	for _, basis := range p.bases {
		placeAt(basis.axes, s.basisGoals(part, basis.morphTarget))
	}
}

// stepPart also drops the springs of the morph targets that have died away, so that a vertex sums only a few.
func (s *Solver) stepPart(p *partSprings, part *PosedPart, params springParams) {
	p.allocate(part)
	params.step(p.translations, s.translationGoals(part), 1)
	for _, basis := range p.bases {
		params.unforced().step(basis.axes, s.basisGoals(part, basis.morphTarget), 1)
	}
	p.bases = slices.DeleteFunc(p.bases, func(b basisSprings) bool {
		weight := b.axes[len(b.axes)-1]
		return math.Abs(weight.position[0])+math.Abs(weight.velocity[0]) < 1e-9
	})
}

// writeOffsets takes the springs a fraction of a step on, and writes how far each is from its goal. It returns how far
// the vertices have still to move, as a fraction of the model's radius.
func (s *Solver) writeOffsets(dst *scene.Bend, p *partSprings, part *PosedPart, params springParams, fraction, radius float64) (residual float64) {
	p.allocate(part)
	count := len(p.translations)
	dst.Lags = slices.Grow(dst.Lags[:0], len(p.bases))[:len(p.bases)]
	for b, basis := range p.bases {
		goals := s.basisGoals(part, basis.morphTarget)
		residual = max(residual, params.unforced().residual(basis.axes, goals)/max(goals[0].Len(), 1))
		params.unforced().step(basis.axes, goals, fraction)
		lag := &dst.Lags[b]
		lag.Target = basis.morphTarget
		lag.Weight = basis.axes[3*count].offsetFrom(goals[3*count])[0]
		lag.Matrices = slices.Grow(lag.Matrices[:0], count)[:count]
		clear(lag.Matrices)
		for i := range 3 * count {
			lag.Matrices[i/3].SetCol(i%3, basis.axes[i].offsetFrom(goals[i]).Vec4(0))
		}
	}
	goals := s.translationGoals(part)
	residual = max(residual, params.residual(p.translations, goals)/radius)
	params.step(p.translations, goals, fraction)
	for m := range count { // translations move the mesh's own positions, and no morph target's offsets
		dst.Lags[0].Matrices[m].SetCol(3, p.translations[m].offsetFrom(goals[m]).Vec4(0))
	}
	return residual
}
