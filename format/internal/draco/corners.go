package draco

import (
	"iter"
	"slices"
)

// A corner is one of a triangle's: those of face f are 3f, 3f+1 and 3f+2.
type corner int32

const none = -1

func (c corner) next() corner {
	switch {
	case c == none:
		return none
	case c%3 == 2:
		return c - 2
	}
	return c + 1
}

func (c corner) previous() corner {
	switch {
	case c == none:
		return none
	case c%3 == 0:
		return c + 2
	}
	return c - 1
}

// A cornerTable is Rossignac's: it holds a manifold mesh as which corners face each other across an edge.
type cornerTable struct {
	vertex   []int32  // by corner
	opposite []corner // by corner; none at a boundary
	leftmost []corner // by vertex; none for one that has been merged into another
}

func (t *cornerTable) across(c corner) corner {
	if c == none {
		return none
	}
	return t.opposite[c]
}

// swingLeft and swingRight return the neighbouring corner at the same vertex.
func (t *cornerTable) swingLeft(c corner) corner  { return t.across(c.next()).next() }
func (t *cornerTable) swingRight(c corner) corner { return t.across(c.previous()).previous() }

func (t *cornerTable) onBoundary(vertex int32) bool { return t.swingLeft(t.leftmost[vertex]) == none }

// rightward yields a corner and those to its right, up to a boundary or once round.
func (t *cornerTable) rightward(first corner) iter.Seq[corner] {
	return func(yield func(corner) bool) {
		for c := first; c != none && yield(c); {
			c = t.swingRight(c)
			if c == first {
				return
			}
		}
	}
}

// around yields all the corners at a corner's vertex: itself, those to its left, and then those to its right.
func (t *cornerTable) around(first corner) iter.Seq[corner] {
	return func(yield func(corner) bool) {
		for c := first; c != none; {
			if !yield(c) {
				return
			}
			c = t.swingLeft(c)
			if c == first {
				return
			}
		}
		for c := t.swingRight(first); c != none && yield(c); {
			c = t.swingRight(c)
		}
	}
}

// consistent reports whether each vertex has just one fan, and each corner lies in its vertex's.
func (t *cornerTable) consistent() bool {
	corners := 0
	for vertex, first := range t.leftmost {
		for c := range t.rightward(first) {
			if int(t.vertex[c]) != vertex {
				return false
			}
			corners++
		}
	}
	return corners == len(t.vertex)
}

// cutAlongSeams returns the table of an attribute that is discontinuous across some edges, which have no opposite corners.
func (t *cornerTable) cutAlongSeams(opposite []corner) *cornerTable {
	cut := &cornerTable{vertex: make([]int32, len(t.vertex)), opposite: opposite, leftmost: make([]corner, 0, len(t.leftmost))}
	for _, start := range t.leftmost {
		first := start
		for c := cut.swingLeft(start); c != none; c = cut.swingLeft(c) {
			first = c
			if c == start { // it is on no seam
				break
			}
		}
		for c := range t.rightward(first) {
			if c == first || opposite[c.next()] == none {
				cut.leftmost = append(cut.leftmost, c)
			}
			cut.vertex[c] = int32(len(cut.leftmost) - 1)
		}
	}
	return cut
}

// compact moves the last vertices into the places of those that were merged away, in the order of merging.
func (t *cornerTable) compact(merged []int32) {
	for _, vacant := range merged {
		for t.leftmost[len(t.leftmost)-1] == none {
			t.leftmost = t.leftmost[:len(t.leftmost)-1]
		}
		last := len(t.leftmost) - 1
		if last < int(vacant) {
			continue
		}
		for c := range t.rightward(t.leftmost[last]) {
			t.vertex[c] = vacant
		}
		t.leftmost[vacant] = t.leftmost[last]
		t.leftmost = t.leftmost[:last]
	}
}

// assignPoints gives each run of corners around a vertex that agree in all attributes a point.
func (t *cornerTable) assignPoints(cuts []*cornerTable) (points int, indices []uint32) {
	indices = make([]uint32, len(t.vertex))
	for vertex, first := range t.leftmost {
		if first != none && !t.onBoundary(int32(vertex)) {
			first = t.afterSeam(first, cuts)
		}
		last := first
		for c := range t.rightward(first) {
			if c == first || slices.ContainsFunc(cuts, func(cut *cornerTable) bool { return cut.vertex[c] != cut.vertex[last] }) {
				points++
			}
			indices[c], last = uint32(points-1), c
		}
	}
	return points, indices
}

// afterSeam returns a corner of a closed fan that has a seam to its left, or with no seam the given one.
func (t *cornerTable) afterSeam(first corner, cuts []*cornerTable) corner {
	for _, cut := range cuts {
		for c := range t.rightward(first) {
			if cut.vertex[c] != cut.vertex[first] {
				return c
			}
		}
	}
	return first
}
