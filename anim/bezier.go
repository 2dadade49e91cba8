package anim

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// A term is a control point's share in one place of a patch.
type term struct {
	point  int // in Patch.Points
	weight float64
}

// A stencil is one place of a patch, as sums over its control points.
type stencil struct {
	s, t     [2]float64 // u and v, each after what is left of it to 1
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

func bernsteinSlope(degree, i int, at [2]float64) float64 {
	return float64(degree) * (bernstein(degree-1, i-1, at) - bernstein(degree-1, i, at))
}

// The points along each edge of a triangle patch, and each interior point with its two handles and its corner.
var (
	triangleEdges     = [3][4]int{{0, 3, 4, 1}, {1, 5, 6, 2}, {2, 7, 8, 0}}
	triangleInteriors = [][4]int{{9, 3, 8, 0}, {10, 4, 5, 1}, {11, 6, 7, 2}}
	quadInteriors     = [][4]int{{5, 1, 4, 0}, {6, 2, 7, 3}, {10, 11, 14, 15}, {9, 13, 8, 12}}
)

// stencilAt takes u and v as shares of a whole.
func (k patchKind) stencilAt(u, v, whole float64) stencil {
	st := stencil{s: [2]float64{(whole - u) / whole, u / whole}, t: [2]float64{(whole - v) / whole, v / whole}}
	shares := make([]mgl64.Vec3, k.points) // each point's in the position and in its two derivatives
	corners, interiors := [3]float64{(whole - u - v) / whole, u / whole, v / whole}, triangleInteriors
	if k.columns == 0 {
		triangleShares(shares, corners)
	} else {
		interiors = quadInteriors
		for i := range shares {
			across, up, column, row := k.columns-1, k.points/k.columns-1, i%k.columns, i/k.columns
			bu, bv := bernstein(across, column, st.s), bernstein(up, row, st.t)
			shares[i] = mgl64.Vec3{bu * bv, bernsteinSlope(across, column, st.s) * bv, bu * bernsteinSlope(up, row, st.t)}
		}
	}
	for _, in := range interiors {
		if k.auto {
			share := shares[in[0]]
			shares[in[0]], shares[in[1]], shares[in[2]], shares[in[3]] = mgl64.Vec3{}, shares[in[1]].Add(share), shares[in[2]].Add(share), shares[in[3]].Sub(share)
		}
	}
	for point, share := range shares {
		for i, terms := range [3]*[]term{&st.position, &st.du, &st.dv} {
			if share[i] != 0 {
				*terms = append(*terms, term{point, share[i]})
			}
		}
	}
	// A triangle's edge is worked out as the cubic that it was raised from, which is what a quad beside it has.
	if opposite := slices.Index(corners[:], 0); k.columns == 0 && opposite >= 0 {
		edge := (opposite + 1) % 3
		st.position = st.position[:0]
		for i, point := range triangleEdges[edge] {
			if weight := bernstein(3, i, [2]float64{corners[edge], corners[(edge+1)%3]}); weight != 0 {
				st.position = append(st.position, term{point, weight})
			}
		}
	}
	return st
}

// triangleShares is the quartic basis, with the shares of the raised edges handed back to the cubics' points.
func triangleShares(shares []mgl64.Vec3, at [3]float64) {
	basis := func(powers [3]int) mgl64.Vec3 {
		factorial := [5]float64{1, 1, 2, 6, 24}
		product := func(lowered int) float64 { // differentiated by that coordinate, if any
			result := 24.0
			for c, power := range powers {
				if c == lowered {
					if power--; power < 0 {
						return 0
					}
				}
				result *= math.Pow(at[c], float64(power)) / factorial[power]
			}
			return result
		}
		return mgl64.Vec3{product(-1), product(1) - product(0), product(2) - product(0)}
	}
	for corner, edge := range triangleEdges {
		for step := range 4 {
			var powers [3]int
			powers[corner], powers[(corner+1)%3] = 4-step, step
			share, back := basis(powers), float64(step)/4
			shares[edge[step]] = shares[edge[step]].Add(share.Mul(1 - back))
			if step > 0 {
				shares[edge[step-1]] = shares[edge[step-1]].Add(share.Mul(back))
			}
		}
		powers := [3]int{1, 1, 1}
		powers[corner] = 2
		shares[triangleInteriors[corner][0]] = basis(powers)
	}
}

// sum adds from both ends inward, so that two patches that run opposite ways along an edge get the same bits. The
// conversions keep the compiler from fusing, which would undo that.
func sum(terms []term, points []mgl64.Vec4) (total mgl64.Vec4) {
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
	s.kind, s.flipped, s.points, s.size = kindOf(patch), patch.Flipped, s.points[:0], 0
	var first mgl64.Vec3
	for i, v := range patch.Points {
		point, weight := widen(positions[v]), 1.0
		if len(offsets) > 0 {
			point = point.Add(widen(offsets[v]))
		}
		if len(patch.Weights) > 0 {
			weight = float64(patch.Weights[i])
		}
		if i == 0 {
			first = point
		}
		s.points, s.size = append(s.points, point.Mul(weight).Vec4(weight)), max(s.size, point.Sub(first).LenSqr())
	}
}

func (s *surface) position(st *stencil) mgl64.Vec3 {
	p := sum(st.position, s.points)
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
		p, du, dv := sum(at.position, s.points), sum(at.du, s.points), sum(at.dv, s.points)
		slope := func(d mgl64.Vec4) mgl64.Vec3 { return d.Vec3().Sub(p.Vec3().Mul(d[3] / p[3])).Mul(1 / p[3]) }
		if normal := slope(du).Cross(slope(dv)); normal.Len() > 1e-9*s.size && s.size > 0 {
			if s.flipped {
				normal = normal.Mul(-1)
			}
			return normal.Normalize()
		}
		at = s.kind.stencilAt(st.s[1]+inward*(middle-st.s[1]), st.t[1]+inward*(middle-st.t[1]), 1)
	}
	return mgl64.Vec3{}
}

func narrow(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

// unit returns zero for a vector with no direction.
func unit(v mgl64.Vec3) mgl64.Vec3 {
	if length := v.Len(); length > 0 && !math.IsInf(length, 0) {
		return v.Mul(1 / length)
	}
	return mgl64.Vec3{}
}
