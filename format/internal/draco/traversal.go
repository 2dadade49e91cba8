package draco

import "slices"

// An order says where an attribute's values belong. With no table, there is one for each point in turn.
type order struct {
	table   *cornerTable
	corners []corner // by value: where the traversal reached it
	values  []int32  // by vertex
}

func (o *order) valueAt(c corner) int { return int(o.values[o.table.vertex[c]]) }

// A traversal numbers the vertices of a table, in the order in which the encoder walked over its faces.
type traversal struct {
	order
	entered []bool // by face
}

func traverse(table *cornerTable, byPredictionDegree bool) order {
	t := traversal{
		order:   order{table, make([]corner, 0, len(table.leftmost)), slices.Repeat([]int32{none}, len(table.leftmost))},
		entered: make([]bool, len(table.vertex)/3),
	}
	walk := t.depthFirst
	if byPredictionDegree {
		degrees := make([]bool, len(table.leftmost))
		walk = func(start corner) { t.bestPredictedFirst(start, degrees) }
	}
	for face := range t.entered {
		if start := corner(3 * face); t.fresh(start) {
			t.visit(start.next())
			t.visit(start.previous())
			walk(start)
		}
	}
	return t.order
}

// fresh reports whether there is a face that has not been entered.
func (t *traversal) fresh(c corner) bool { return c != none && !t.entered[c/3] }

// visit reports whether the corner's vertex was new.
func (t *traversal) visit(c corner) bool {
	value := &t.values[t.table.vertex[c]]
	if *value != none {
		return false
	}
	*value = int32(len(t.corners))
	t.corners = append(t.corners, c)
	return true
}

// enter goes into a face toward a corner. It returns the tips of the faces to either side.
func (t *traversal) enter(c corner) (left, right corner) {
	t.entered[c/3] = true
	return t.table.opposite[c.previous()], t.table.opposite[c.next()]
}

func (t *traversal) depthFirst(start corner) {
	for stack := []corner{start}; len(stack) > 0; {
		c := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !t.fresh(c) {
			continue
		}
		left, right := t.enter(c)
		// Going round a new vertex, the walk will come to the left face by itself.
		if circles := t.visit(c) && !t.table.onBoundary(t.table.vertex[c]); !circles && t.fresh(left) {
			stack = append(stack, left)
		}
		stack = append(stack, right)
	}
}

// bestPredictedFirst prefers the faces whose tips are known, and then those whose tips it has approached before.
func (t *traversal) bestPredictedFirst(start corner, approached []bool) {
	const known, again, first = 0, 1, 2
	stacks := [first + 1][]corner{{start}}
	best := known
	// postpone stacks a face, unless it may be entered at once and there is none better.
	postpone := func(c corner, mayEnter bool) bool {
		priority := first
		switch tip := t.table.vertex[c]; {
		case t.values[tip] != none:
			priority = known
		case approached[tip]:
			priority = again
		default:
			approached[tip] = true
		}
		if mayEnter && priority <= best {
			return false
		}
		stacks[priority], best = append(stacks[priority], c), min(best, priority)
		return true
	}
	for best <= first {
		top := len(stacks[best]) - 1
		if top < 0 {
			best++
			continue
		}
		c := stacks[best][top]
		stacks[best] = stacks[best][:top]
		for t.fresh(c) {
			left, right := t.enter(c)
			t.visit(c)
			if t.fresh(left) && !postpone(left, !t.fresh(right)) {
				c = left
			} else if t.fresh(right) && !postpone(right, true) {
				c = right
			}
		}
	}
}
