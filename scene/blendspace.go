package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// MaxBlendPoints is how many sequences a blend space mixes. Further ones are left out.
const MaxBlendPoints = 64

// A BlendSpace is the sequences of a state that are placed at a velocity, joined to their neighbours. Points on one line
// have edges but no triangles.
type BlendSpace struct {
	Points    []BlendPoint
	Edges     [][2]int // indices of points
	Triangles [][3]int
}

// A BlendPoint is one sequence of a blend space.
type BlendPoint struct {
	Sequence int // its index in the state
	Clip     int
	Velocity mgl64.Vec2
}

// A BlendWeight is the share of one point.
type BlendWeight struct {
	Point  int
	Weight float64
}

// NewBlendSpace returns nil unless the state is the movement, and places a clip that the model has. Of sequences at one
// velocity, only the first counts.
func NewBlendSpace(model *Model, state *State) *BlendSpace {
	if state.Name != MovementState {
		return nil
	}
	space := &BlendSpace{}
	for i, sequence := range state.Sequences {
		clip := model.FindClip(sequence.Clip)
		taken := slices.ContainsFunc(space.Points, func(p BlendPoint) bool { return p.Velocity == sequence.Velocity })
		if sequence.HasVelocity && clip != None && !taken && len(space.Points) < MaxBlendPoints {
			space.Points = append(space.Points, BlendPoint{i, clip, sequence.Velocity})
		}
	}
	if len(space.Points) == 0 {
		return nil
	}
	space.addEdges()
	space.addTriangles()
	return space
}

func (s *BlendSpace) at(point int) mgl64.Vec2 { return s.Points[point].Velocity }

// signedArea is twice that of a triangle, and positive if it is counter-clockwise.
func signedArea(a, b, c mgl64.Vec2) float64 {
	return (b[0]-a[0])*(c[1]-a[1]) - (b[1]-a[1])*(c[0]-a[0])
}

// addEdges makes a greedy triangulation: the shortest edges that cross no others. Of two diagonals of one length, the one
// that points away from standing still wins.
func (s *BlendSpace) addEdges() {
	var candidates [][2]int
	for a := range s.Points {
		for b := a + 1; b < len(s.Points); b++ {
			candidates = append(candidates, [2]int{a, b})
		}
	}
	length := func(e [2]int) float32 { return float32(s.at(e[0]).Sub(s.at(e[1])).Len()) } // narrowed, so that ties are ties
	slowest := func(e [2]int) float64 { return min(s.at(e[0]).Len(), s.at(e[1]).Len()) }
	slices.SortStableFunc(candidates, func(x, y [2]int) int {
		return cmp.Or(cmp.Compare(length(x), length(y)), cmp.Compare(slowest(x), slowest(y)))
	})
	for _, edge := range candidates {
		if !s.grazesPoint(edge) && !slices.ContainsFunc(s.Edges, func(other [2]int) bool { return s.cross(edge, other) }) {
			s.Edges = append(s.Edges, edge)
		}
	}
}

// grazesPoint reports whether a point lies almost on an edge. Measured velocities are never quite in line, and an edge
// from idle to run would bypass the walk.
func (s *BlendSpace) grazesPoint(edge [2]int) bool {
	const straight = -0.985 // the cosine of 170 degrees
	return slices.ContainsFunc(s.Points, func(p BlendPoint) bool {
		a, b := s.at(edge[0]).Sub(p.Velocity), s.at(edge[1]).Sub(p.Velocity)
		return a.Dot(b) < straight*a.Len()*b.Len()
	})
}

func (s *BlendSpace) cross(x, y [2]int) bool {
	if x[0] == y[0] || x[0] == y[1] || x[1] == y[0] || x[1] == y[1] {
		return false
	}
	a, b, c, d := s.at(x[0]), s.at(x[1]), s.at(y[0]), s.at(y[1])
	return signedArea(a, b, c)*signedArea(a, b, d) < 0 && signedArea(c, d, a)*signedArea(c, d, b) < 0
}

func (s *BlendSpace) addTriangles() {
	for _, edge := range s.Edges {
		for c := edge[1] + 1; c < len(s.Points); c++ {
			if !slices.Contains(s.Edges, [2]int{edge[0], c}) || !slices.Contains(s.Edges, [2]int{edge[1], c}) {
				continue
			}
			triangle := [3]int{edge[0], edge[1], c}
			encloses := func(p BlendPoint) bool {
				w := s.barycentric(triangle, p.Velocity)
				return min(w[0].Weight, w[1].Weight, w[2].Weight) > negligibleWeight
			}
			if !slices.ContainsFunc(s.Points, encloses) {
				s.Triangles = append(s.Triangles, triangle)
			}
		}
	}
}

// negligibleWeight is below the precision of a velocity that has been a float32.
const negligibleWeight = 1e-6

func (s *BlendSpace) barycentric(triangle [3]int, v mgl64.Vec2) [3]BlendWeight {
	a, b, c := s.at(triangle[0]), s.at(triangle[1]), s.at(triangle[2])
	area := signedArea(a, b, c)
	return [3]BlendWeight{
		{triangle[0], signedArea(v, b, c) / area}, {triangle[1], signedArea(a, v, c) / area}, {triangle[2], signedArea(a, b, v) / area},
	}
}

// Weights returns the points that mix at a velocity, in their order. The weights add up to 1, and any may be 0. A
// velocity outside the space counts as the nearest one in it.
func (s *BlendSpace) Weights(velocity mgl64.Vec2) [3]BlendWeight {
	for _, triangle := range s.Triangles {
		if w := s.barycentric(triangle, velocity); min(w[0].Weight, w[1].Weight, w[2].Weight) >= -negligibleWeight {
			return normalised(w)
		}
	}
	weights := [3]BlendWeight{{Weight: 1}}
	nearest := math.Inf(1)
	for _, edge := range s.Edges {
		from := s.at(edge[0])
		along := s.at(edge[1]).Sub(from)
		t := mgl64.Clamp(velocity.Sub(from).Dot(along)/along.Dot(along), 0, 1)
		if distance := from.Add(along.Mul(t)).Sub(velocity).Len(); distance < nearest {
			nearest = distance
			weights = [3]BlendWeight{{edge[0], 1 - t}, {edge[1], t}}
		}
	}
	return normalised(weights)
}

func normalised(weights [3]BlendWeight) [3]BlendWeight {
	sum := 0.0
	for i := range weights {
		if weights[i].Weight < negligibleWeight {
			weights[i].Weight = 0
		}
		sum += weights[i].Weight
	}
	for i := range weights {
		weights[i].Weight /= sum
	}
	return weights
}
