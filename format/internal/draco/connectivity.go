package draco

import "slices"

// A connectivity is a mesh without its attributes.
type connectivity struct {
	points  int
	indices []uint32
	// Only Edgebreaker has tables: that of the positions, and one for each other attribute, cut along its seams.
	table *cornerTable
	cuts  []*cornerTable
}

// readSequential reads a plain list of indices.
func readSequential(s *stream) connectivity {
	const deltaCoded = 0
	corners := 3 * s.count()
	c := connectivity{points: s.count()}
	method := s.byte()
	if !s.afford(corners + c.points) {
		return connectivity{}
	}
	c.indices = make([]uint32, corners)
	if method == deltaCoded {
		deltas, index := make([]int32, corners), int32(0)
		readSymbols(s, deltas, 1)
		for i, delta := range deltas {
			index += delta >> 1 * (1 - 2*(delta&1))
			c.indices[i] = uint32(index)
		}
	} else {
		for i := 0; i < corners && s.ok(); i++ {
			c.indices[i] = readIndex(s, c.points)
		}
	}
	s.require(corners == 0 || int(slices.Max(c.indices)) < c.points, "indices")
	return c
}

func readIndex(s *stream, points int) uint32 {
	switch {
	case points < 1<<8:
		return s.unsigned(1)
	case points < 1<<16:
		return s.unsigned(2)
	case points < 1<<21:
		return s.id()
	}
	return s.unsigned(4)
}

// readEdgebreaker reads triangles that are coded by how each joins those before it.
func readEdgebreaker(s *stream) connectivity {
	const standard, byValence = 0, 2
	coding := s.byte()
	s.count() // of vertices, which the symbols tell too
	faces, attributes, symbols := s.count(), s.byte(), s.count()
	s.count() // of split symbols
	if !s.require(faces > 0 && symbols <= faces, "count of triangles") || !s.afford(3*faces*(1+attributes)) {
		return connectivity{}
	}
	e := edgebreaker{stream: s, splits: readSplits(s)}
	switch coding {
	case standard:
		e.symbols = &plainSymbols{plainBits{data: s.block("symbols")}}
	case byValence:
	default:
		s.Unsupported("its triangles are coded by scheme %d; export it again", coding)
	}
	closed, seams := readCodedBits(s), make([]*codedBits, attributes)
	for i := range seams {
		seams[i] = readCodedBits(s)
	}
	if coding == byValence {
		e.symbols = readValenceSymbols(s, symbols)
	}
	e.decode(faces, symbols, closed)
	if !s.ok() {
		return connectivity{}
	}
	c := connectivity{table: &e.cornerTable}
	for _, seam := range seams {
		c.cuts = append(c.cuts, c.table.cutAlongSeams(withSeams(c.table.opposite, seam)))
	}
	if attributes == 0 {
		c.table.compact(e.merged)
	}
	c.points, c.indices = c.table.assignPoints(c.cuts)
	return c
}

// withSeams parts the corners across each edge whose flag is set. An edge has its flag with the earlier of its faces.
func withSeams(opposite []corner, seams *codedBits) []corner {
	parted := slices.Clone(opposite)
	for c, other := range opposite {
		if other != none && int(other)/3 >= c/3 && seams.next() {
			parted[c], parted[other] = none, none
		}
	}
	return parted
}
