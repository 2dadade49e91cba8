package tessellate

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// A term is a control point's weight at one parameter of a patch.
type term struct {
	point  int // in Patch.Points
	weight float64
}

// A stencil is a patch's position and derivatives at one parameter, as weighted sums of its control points.
type stencil struct {
	s, t     [2]float64 // (1-u, u) and (1-v, v)
	position []term
	du, dv   []term
}

// A patchKind is what patches must have in common to share their stencils.
type patchKind struct {
	points, columns int
	auto            bool
}

func kindOf(patch *scene.Patch) patchKind {
	bicubic := patch.Columns == 4 && len(patch.Points) == 16
	return patchKind{len(patch.Points), patch.Columns, patch.AutoInterior && (patch.Columns == 0 || bicubic)}
}

// bernstein takes 1-t and t apart, so that a curve gets the very same numbers from either end.
func bernstein(degree, i int, at [2]float64) float64 {
	if i < 0 || i > degree {
		return 0
	}
	binomial := 1.0
	for k := range min(i, degree-i) {
		binomial = binomial * float64(degree-k) / float64(k+1)
	}
	return binomial * (math.Pow(at[0], float64(degree-i)) * math.Pow(at[1], float64(i)))
}

func bernsteinDerivative(degree, i int, at [2]float64) float64 {
	return float64(degree) * (bernstein(degree-1, i-1, at) - bernstein(degree-1, i, at))
}

// The points along each edge of a triangle patch, and each interior point with its two handles and its vertex.
var (
	triangleEdges     = [3][4]int{{0, 3, 4, 1}, {1, 5, 6, 2}, {2, 7, 8, 0}}
	triangleInteriors = [][4]int{{9, 3, 8, 0}, {10, 4, 5, 1}, {11, 6, 7, 2}}
	quadInteriors     = [][4]int{{5, 1, 4, 0}, {6, 2, 7, 3}, {10, 11, 14, 15}, {9, 13, 8, 12}}
)

// stencilAt takes u and v in units of 1/divisions.
func (k patchKind) stencilAt(u, v, divisions float64) stencil {
	st := stencil{s: [2]float64{(divisions - u) / divisions, u / divisions}, t: [2]float64{(divisions - v) / divisions, v / divisions}}
	weights := make([]mgl64.Vec3, k.points) // each point's in the position and in its two derivatives
	barycentric := [3]float64{(divisions - u - v) / divisions, u / divisions, v / divisions}
	interiors := triangleInteriors
	if k.columns == 0 {
		triangleBasis(weights, barycentric)
	} else {
		interiors = quadInteriors
		for i := range weights {
			degreeU, degreeV, column, row := k.columns-1, k.points/k.columns-1, i%k.columns, i/k.columns
			bu, bv := bernstein(degreeU, column, st.s), bernstein(degreeV, row, st.t)
			weights[i] = mgl64.Vec3{bu * bv, bernsteinDerivative(degreeU, column, st.s) * bv, bu * bernsteinDerivative(degreeV, row, st.t)}
		}
	}
	for _, in := range interiors {
		if k.auto {
			weight := weights[in[0]]
			weights[in[0]] = mgl64.Vec3{}
			weights[in[1]] = weights[in[1]].Add(weight)
			weights[in[2]] = weights[in[2]].Add(weight)
			weights[in[3]] = weights[in[3]].Sub(weight)
		}
	}
	for point, weight := range weights {
		for i, terms := range [3]*[]term{&st.position, &st.du, &st.dv} {
			if weight[i] != 0 {
				*terms = append(*terms, term{point, weight[i]})
			}
		}
	}
	// A triangle's edge is worked out as the cubic that it was elevated from, which is what a quad beside it has.
	if opposite := slices.Index(barycentric[:], 0); k.columns == 0 && opposite >= 0 {
		edge := (opposite + 1) % 3
		st.position = st.position[:0]
		for i, point := range triangleEdges[edge] {
			if weight := bernstein(3, i, [2]float64{barycentric[edge], barycentric[(edge+1)%3]}); weight != 0 {
				st.position = append(st.position, term{point, weight})
			}
		}
	}
	return st
}

// triangleBasis is the quartic basis, with the weights of the degree-elevated edges handed back to the cubics' points.
func triangleBasis(weights []mgl64.Vec3, at [3]float64) {
	basis := func(powers [3]int) mgl64.Vec3 {
		factorial := [5]float64{1, 1, 2, 6, 24}
		product := func(lowered int) float64 { // differentiated by that coordinate, if any
			result := 24.0
			for c, power := range powers {
				if c == lowered {
					power--
					if power < 0 {
						return 0
					}
				}
				result *= math.Pow(at[c], float64(power)) / factorial[power]
			}
			return result
		}
		return mgl64.Vec3{product(-1), product(1) - product(0), product(2) - product(0)}
	}
	for vertex, edge := range triangleEdges {
		for step := range 4 {
			var powers [3]int
			powers[vertex] = 4 - step
			powers[(vertex+1)%3] = step
			weight := basis(powers)
			alpha := float64(step) / 4
			weights[edge[step]] = weights[edge[step]].Add(weight.Mul(1 - alpha))
			if step > 0 {
				weights[edge[step-1]] = weights[edge[step-1]].Add(weight.Mul(alpha))
			}
		}
		powers := [3]int{1, 1, 1}
		powers[vertex] = 2
		weights[triangleInteriors[vertex][0]] = basis(powers)
	}
}

// symmetricSum adds from both ends inward, so that two patches that run opposite ways along an edge get the same bits. The
// conversions keep the compiler from fusing, which would undo that.
func symmetricSum(terms []term, points []mgl64.Vec4) (total mgl64.Vec4) {
	for i, j := 0, len(terms)-1; i <= j; i, j = i+1, j-1 {
		first, last := terms[i], terms[j]
		if i == j {
			last.weight = 0
		}
		p, q := &points[first.point], &points[last.point]
		for c := range total {
			total[c] += float64(first.weight*p[c]) + float64(last.weight*q[c])
		}
	}
	return total
}

// A surface is one patch with its control points in place.
type surface struct {
	kind    patchKind
	flipped bool
	points  []mgl64.Vec4 // each times its weight, and then the weight
	size    float64
}

// load takes the control points from a mesh's positions, plus a target's offsets if there are any.
func (s *surface) load(patch *scene.Patch, positions, offsets []mgl32.Vec3) {
	s.kind = kindOf(patch)
	s.flipped = patch.Flipped
	s.points = s.points[:0]
	s.size = 0
	var first mgl64.Vec3
	for i, v := range patch.Points {
		point := vecmath.To64(positions[v])
		weight := 1.0
		if len(offsets) > 0 {
			point = point.Add(vecmath.To64(offsets[v]))
		}
		if len(patch.Weights) > 0 {
			weight = float64(patch.Weights[i])
		}
		if i == 0 {
			first = point
		}
		s.points = append(s.points, point.Mul(weight).Vec4(weight))
		s.size = max(s.size, point.Sub(first).LenSqr())
	}
}

func (s *surface) position(st *stencil) mgl64.Vec3 {
	p := symmetricSum(st.position, s.points)
	return p.Vec3().Mul(1 / p[3])
}

// normal is exact. Where an edge has collapsed to a point it is 0/0, and is taken a little way in. A patch with no area
// has none.
func (s *surface) normal(st *stencil) mgl64.Vec3 {
	middle := 0.5
	if s.kind.columns == 0 {
		middle = 1.0 / 3
	}
	at := *st
	for _, inward := range [...]float64{1e-4, 1e-2, 0} {
		p, du, dv := symmetricSum(at.position, s.points), symmetricSum(at.du, s.points), symmetricSum(at.dv, s.points)
		derivative := func(d mgl64.Vec4) mgl64.Vec3 { return d.Vec3().Sub(p.Vec3().Mul(d[3] / p[3])).Mul(1 / p[3]) }
		if normal := derivative(du).Cross(derivative(dv)); normal.Len() > 1e-9*s.size && s.size > 0 {
			if s.flipped {
				normal = normal.Mul(-1)
			}
			return normal.Normalize()
		}
		at = s.kind.stencilAt(st.s[1]+inward*(middle-st.s[1]), st.t[1]+inward*(middle-st.t[1]), 1)
	}
	return mgl64.Vec3{}
}
