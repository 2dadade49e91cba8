package draco

import "slices"

// A symbol is one of Edgebreaker's CLERS. They are decoded from the encoder's last to its first, as in Spirale Reversi,
// so each attaches a face to the open boundary at the active edge.
type symbol int32

const (
	symbolC symbol = iota // fills the gap between the active edge and its neighbour
	symbolS               // joins two active edges, and merges their vertices
	symbolL               // adds a vertex
	symbolR
	symbolE // begins apart, with three new vertices
)

// A split is where a handle closes: an edge of one face waits for the S of another. Faces are in the encoder's order.
type split struct {
	source, target int
	rightEdge      bool
}

func readSplits(s *stream) (splits []split) {
	source := 0
	for count := s.count(); len(splits) < count && s.ok(); {
		source += s.count()
		splits = append(splits, split{source: source, target: source - s.count()})
	}
	edges := readPlainBits(s, len(splits))
	for i := range splits {
		splits[i].rightEdge = edges.next(1) == 1
	}
	return splits
}

// An edgebreaker builds a corner table from symbols.
type edgebreaker struct {
	*stream
	cornerTable
	symbols symbolSource
	splits  []split
	active  []corner // a stack of the corners opposite the active edges
	merged  []int32
	// patience is how many more corners may be relabelled, since merging one vertex again and again takes quadratic time.
	patience int
}

const triangles = "triangles"

// decode takes a flag for each piece of the mesh, which says whether one last face closes it.
func (e *edgebreaker) decode(faces, symbols int, closed *codedBits) {
	if !e.ok() {
		return
	}
	e.vertex, e.opposite = make([]int32, 0, 3*faces), slices.Repeat([]corner{none}, 3*faces)
	e.patience = 1<<24 + 64*faces
	waiting := map[int]corner{}
	for face := symbols - 1; face >= 0; face-- {
		next := e.symbols.next()
		if edge, waits := waiting[face]; waits && next == symbolS && len(e.active) > 0 {
			e.active = slices.Insert(e.active, len(e.active)-1, edge)
		}
		e.attach(next)
		if !e.ok() {
			return
		}
		tip := corner(len(e.vertex) - 3)
		e.active = append(e.active, tip)
		e.symbols.attached(next, [3]int32(e.vertex[tip:]))
		for last := len(e.splits) - 1; last >= 0 && e.splits[last].source == face; last-- {
			waiting[e.splits[last].target] = tip + 2
			if e.splits[last].rightEdge {
				waiting[e.splits[last].target] = tip + 1
			}
			e.splits = e.splits[:last]
		}
	}
	for len(e.active) > 0 && e.ok() {
		edge := e.pop()
		if closed.next() && e.require(len(e.vertex) < 3*faces, triangles) {
			e.closeHole(edge)
		}
	}
	e.require(e.ok() && len(e.vertex) == 3*faces && e.consistent(), triangles)
}

func (e *edgebreaker) pop() corner {
	if len(e.active) == 0 {
		return none
	}
	top := e.active[len(e.active)-1]
	e.active = e.active[:len(e.active)-1]
	return top
}

// addFace takes, for each of its corners, the vertex, or none for a new one. It returns the first corner.
func (e *edgebreaker) addFace(vertices ...int32) corner {
	for _, vertex := range vertices {
		if vertex == none {
			vertex = int32(len(e.leftmost))
			e.leftmost = append(e.leftmost, corner(len(e.vertex)))
		}
		e.vertex = append(e.vertex, vertex)
	}
	return corner(len(e.vertex) - 3)
}

func (e *edgebreaker) join(a, b corner) { e.opposite[a], e.opposite[b] = b, a }

// open fails unless the corners face distinct edges of the boundary.
func (e *edgebreaker) open(corners ...corner) bool {
	for i, c := range corners {
		e.require(c != none && e.opposite[c] == none && !slices.Contains(corners[:i], c), triangles)
	}
	return e.ok()
}

// following returns the corner that faces the next edge along the boundary.
func (e *edgebreaker) following(c corner) corner {
	if c == none {
		return none
	}
	return e.leftmost[e.vertex[c.next()]].next()
}

func (e *edgebreaker) attach(kind symbol) {
	switch kind {
	case symbolC:
		e.fillGap(e.pop())
	case symbolS:
		second := e.pop()
		e.bridge(e.pop(), second)
	case symbolL, symbolR:
		e.extend(e.pop(), kind)
	case symbolE:
		e.addFace(none, none, none)
	default:
		e.require(false, triangles)
	}
}

func (e *edgebreaker) fillGap(a corner) {
	b := e.following(a)
	if !e.open(a, b) {
		return
	}
	face := e.addFace(e.vertex[a.next()], e.vertex[b.next()], e.vertex[a.previous()])
	e.join(a, face+1)
	e.join(b, face+2)
	e.leftmost[e.vertex[face+2]] = face + 2
}

func (e *edgebreaker) extend(a corner, kind symbol) {
	if !e.open(a) {
		return
	}
	left, right := e.vertex[a.next()], e.vertex[a.previous()]
	var apex corner
	if kind == symbolR {
		apex = e.addFace(right, left, none) + 2
	} else {
		apex = e.addFace(left, none, right) + 1
	}
	e.join(a, apex)
	e.leftmost[right] = apex.next()
}

func (e *edgebreaker) bridge(a, b corner) {
	if !e.open(a, b) {
		return
	}
	kept, gone := e.vertex[a.previous()], e.vertex[b.next()]
	face := e.addFace(kept, e.vertex[a.next()], e.vertex[b.previous()])
	e.join(a, face+2)
	e.join(b, face+1)
	e.leftmost[e.vertex[face+2]] = face + 2
	e.require(kept != gone, triangles)
	for c := b.next(); c != none && e.require(e.patience > 0, triangles); c = e.swingLeft(c) {
		e.vertex[c] = kept
		e.patience--
		e.require(e.swingLeft(c) != b.next(), triangles)
	}
	e.leftmost[kept], e.leftmost[gone] = e.leftmost[gone], none
	e.merged = append(e.merged, gone)
	e.symbols.merge(kept, gone)
}

// closeHole adds the face at which the encoder began, where that is not on a boundary.
func (e *edgebreaker) closeHole(a corner) {
	b := e.following(a)
	c := e.following(b)
	if !e.open(a, b, c) {
		return
	}
	face := e.addFace(e.vertex[b.next()], e.vertex[c.next()], e.vertex[a.next()])
	e.join(face, a)
	e.join(face+1, b)
	e.join(face+2, c)
}
