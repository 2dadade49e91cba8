package draco

// A symbolSource gives Edgebreaker's symbols, and is told what they did to the mesh.
type symbolSource interface {
	next() symbol
	attached(kind symbol, vertices [3]int32)
	merge(kept, gone int32)
}

// plainSymbols take one bit for a C, and three for the others.
type plainSymbols struct{ bits plainBits }

func (p *plainSymbols) next() symbol {
	if p.bits.next(1) == 0 {
		return symbolC
	}
	return symbolS + symbol(p.bits.next(2))
}

func (*plainSymbols) attached(symbol, [3]int32) {}
func (*plainSymbols) merge(_, _ int32)          {}

const minValence, maxValence = 2, 7

// valenceSymbols are entropy coded in several lists, by how many edges the active edge's vertex has so far.
type valenceSymbols struct {
	lists    [maxValence - minValence + 1][]int32
	current  *[]int32
	valences []int32 // by vertex
}

func readValenceSymbols(s *stream, total int) *valenceSymbols {
	v := &valenceSymbols{current: &[]int32{int32(symbolE)}}
	for i := range v.lists {
		count := s.count()
		total -= count
		if s.require(total >= 0, triangles) {
			v.lists[i] = make([]int32, count)
			readSymbols(s, v.lists[i], 1)
		}
	}
	return v
}

func (v *valenceSymbols) next() symbol {
	list := *v.current
	if len(list) == 0 {
		return none
	}
	*v.current = list[:len(list)-1]
	return symbol(list[len(list)-1])
}

// newEdges says how many each of a face's vertices gains.
var newEdges = [...][3]int32{symbolC: {0, 1, 1}, symbolS: {0, 1, 1}, symbolL: {1, 2, 1}, symbolR: {1, 1, 2}, symbolE: {2, 2, 2}}

func (v *valenceSymbols) attached(kind symbol, vertices [3]int32) {
	for i, vertex := range vertices {
		if int(vertex) == len(v.valences) {
			v.valences = append(v.valences, 0)
		}
		v.valences[vertex] += newEdges[kind][i]
	}
	v.current = &v.lists[min(max(v.valences[vertices[1]], minValence), maxValence)-minValence]
}

func (v *valenceSymbols) merge(kept, gone int32) { v.valences[kept] += v.valences[gone] }
