// Package hull finds the convex hull of points in space, by Quickhull.
package hull

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// A Hull refers to points by their indices.
type Hull struct {
	Faces [][3]int // counter-clockwise from outside
	Edges [][2]int // those where the surface bends, and not those across a flat side
}

// tolerance is the share of the hull's size within which a point counts as lying on a face. Files keep six decimals.
const tolerance = 2e-5

type face struct {
	corners [3]int
	normal  mgl64.Vec3
	outside []int // the points that it is the first to see
	deleted bool
}

func (f *face) edge(i int) [2]int { return [2]int{f.corners[i], f.corners[(i+1)%3]} }

type builder struct {
	points  []mgl64.Vec3
	epsilon float64
	faces   []*face
	byEdge  map[[2]int]*face
}

// Of also takes points that lie in a plane, which give a polygon, or on a line, which give one edge.
func Of(points []mgl32.Vec3) Hull {
	b := builder{byEdge: map[[2]int]*face{}}
	for _, p := range points {
		b.points = append(b.points, mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])})
	}
	if len(points) == 0 {
		return Hull{}
	}
	first, _ := b.farthest(func(p mgl64.Vec3) float64 { return p.Sub(b.points[0]).Len() })
	start := b.points[first]
	second, size := b.farthest(func(p mgl64.Vec3) float64 { return p.Sub(start).Len() })
	b.epsilon = tolerance * size
	if !(size > 0) || math.IsInf(size, 0) {
		return Hull{}
	}
	along := b.points[second].Sub(start).Normalize()
	third, width := b.farthest(func(p mgl64.Vec3) float64 { return p.Sub(start).Cross(along).Len() })
	if width <= b.epsilon {
		return Hull{Edges: [][2]int{{first, second}}}
	}
	normal := along.Cross(b.points[third].Sub(start)).Normalize()
	apex, height := b.farthest(func(p mgl64.Vec3) float64 { return math.Abs(p.Sub(start).Dot(normal)) })
	if height <= b.epsilon { // a polygon is the base of a pyramid, whose tip is dropped at the end
		apex, b.points = len(b.points), append(b.points, start.Add(normal.Mul(size)))
	}
	if b.points[apex].Sub(start).Dot(normal) > 0 {
		second, third = third, second
	}
	b.addFace(first, second, third)
	b.addFace(second, first, apex)
	b.addFace(third, second, apex)
	b.addFace(first, third, apex)
	for point := range b.points {
		b.assign(point, b.faces)
	}
	for i := 0; i < len(b.faces); i++ { // the list grows
		if f := b.faces[i]; !f.deleted && len(f.outside) > 0 {
			b.grow(f)
		}
	}
	return b.result(len(points))
}

func (b *builder) farthest(distance func(mgl64.Vec3) float64) (point int, most float64) {
	for i, p := range b.points {
		if d := distance(p); d > most {
			point, most = i, d
		}
	}
	return point, most
}

func (b *builder) addFace(p, q, r int) {
	f := &face{corners: [3]int{p, q, r}, normal: b.points[q].Sub(b.points[p]).Cross(b.points[r].Sub(b.points[p])).Normalize()}
	for i := range f.corners {
		b.byEdge[f.edge(i)] = f
	}
	b.faces = append(b.faces, f)
}

func (b *builder) across(edge [2]int) *face { return b.byEdge[[2]int{edge[1], edge[0]}] }

func (b *builder) height(f *face, point int) float64 {
	return b.points[point].Sub(b.points[f.corners[0]]).Dot(f.normal)
}

func (b *builder) assign(point int, faces []*face) {
	for _, f := range faces {
		if b.height(f, point) > b.epsilon {
			f.outside = append(f.outside, point)
			return
		}
	}
}

// grow replaces the faces that a face's farthest point sees with a cone from their horizon to that point.
func (b *builder) grow(from *face) {
	tip := from.outside[0]
	for _, point := range from.outside {
		if b.height(from, point) > b.height(from, tip) {
			tip = point
		}
	}
	from.deleted = true
	visible := []*face{from}
	var horizon [][2]int
	for i := 0; i < len(visible); i++ {
		for side := range 3 {
			switch next := b.across(visible[i].edge(side)); {
			case next == nil || next.deleted:
			// Only rounding is allowed for here, or thin faces would fold inward.
			case b.height(next, tip) > 1e-7*b.epsilon:
				next.deleted, visible = true, append(visible, next)
			default:
				horizon = append(horizon, visible[i].edge(side))
			}
		}
	}
	before := len(b.faces)
	for _, edge := range horizon {
		b.addFace(edge[0], edge[1], tip)
	}
	for _, f := range visible {
		for _, point := range f.outside {
			if point != tip {
				b.assign(point, b.faces[before:])
			}
		}
		f.outside = nil
	}
}

// result leaves out what touches a point past the given ones.
func (b *builder) result(given int) (h Hull) {
	for _, f := range b.faces {
		if f.deleted {
			continue
		}
		if slices.Max(f.corners[:]) < given {
			h.Faces = append(h.Faces, f.corners)
		}
		for side := range 3 {
			edge := f.edge(side)
			if other := b.across(edge); edge[0] < edge[1] && edge[1] < given && (other == nil || f.normal.Dot(other.normal) < 1-1e-6) {
				h.Edges = append(h.Edges, edge)
			}
		}
	}
	return h
}
