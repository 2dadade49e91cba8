package draco

import (
	"encoding/binary"
	"math"
)

// The ways in which an attribute's values are stored.
const (
	verbatim = iota
	integers
	quantized
	octahedral
)

// A dataType is that of an attribute's components.
type dataType struct {
	size int
	read func(data []byte) float32
}

var dataTypes = map[int]dataType{
	1:  {1, func(b []byte) float32 { return float32(int8(b[0])) }},
	2:  {1, func(b []byte) float32 { return float32(b[0]) }},
	3:  {2, func(b []byte) float32 { return float32(int16(binary.LittleEndian.Uint16(b))) }},
	4:  {2, func(b []byte) float32 { return float32(binary.LittleEndian.Uint16(b)) }},
	5:  {4, func(b []byte) float32 { return float32(int32(binary.LittleEndian.Uint32(b))) }},
	6:  {4, func(b []byte) float32 { return float32(binary.LittleEndian.Uint32(b)) }},
	9:  {4, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }},
	10: {8, func(b []byte) float32 { return float32(math.Float64frombits(binary.LittleEndian.Uint64(b))) }},
}

// A group is some attributes whose values come in one order.
type group struct {
	table              *cornerTable
	byPredictionDegree bool
	members            []packedAttribute
}

// A packedAttribute has Values by value, and not yet by point.
type packedAttribute struct {
	Attribute
	dataType
	isPosition bool
	storage    int
	numbers    []int32 // unless it is verbatim
}

func readAttributes(s *stream, c *connectivity) (attributes []Attribute) {
	groups := make([]group, s.byte())
	for i := range groups {
		if c.table != nil {
			groups[i].readTraversal(s, c)
		}
	}
	for i := range groups {
		groups[i].readMembers(s)
	}
	p := predictor{stream: s, indices: c.indices}
	for _, g := range groups {
		if !s.afford(c.points + len(c.indices)/4) {
			return nil
		}
		valueOf, count := g.arrange(c, &p.order)
		for i := range g.members {
			a := &g.members[i]
			if !s.afford(max(count, c.points) * a.Width) {
				return nil
			}
			a.readValues(&p, count)
			if a.isPosition && p.positions == nil && a.Width == 3 && len(a.numbers) == 3*count {
				p.positions = byPoint(a.numbers, 3, valueOf)
			}
		}
		for _, a := range g.members {
			a.restore(s)
			if !s.ok() {
				return nil
			}
			a.Values = byPoint(a.Values, a.Width, valueOf)
			attributes = append(attributes, a.Attribute)
		}
	}
	return attributes
}

func (g *group) readTraversal(s *stream, c *connectivity) {
	cut, hasSeams, method := int(int8(s.byte())), s.byte() != 0, s.byte()
	g.table, g.byPredictionDegree = c.table, method == 1
	if s.require(method <= 1, "order of values") && hasSeams && s.require(cut >= 0 && cut < len(c.cuts), "seams") {
		g.table = c.cuts[cut]
	}
}

func (g *group) readMembers(s *stream) {
	const position, firstFloat = 0, 9
	for count := s.count(); len(g.members) < count && s.afford(64); {
		a := packedAttribute{isPosition: s.byte() == position}
		code := s.byte()
		a.dataType, a.Width = dataTypes[code], s.byte()
		a.Integers = code < firstFloat
		s.byte() // whether it is normalized, which its accessor says too
		a.ID = int(s.id())
		if a.size == 0 || a.Width == 0 {
			s.Unsupported("an attribute has %d components of type %d", a.Width, code)
		}
		g.members = append(g.members, a)
	}
	for i := range g.members {
		a := &g.members[i]
		a.storage = s.byte()
		s.require(a.storage < octahedral || a.storage == octahedral && a.Width == 3, "attributes")
	}
}

// arrange sets the order of the values. It returns each point's, or nil if that is the point's own number, and how many there are.
func (g *group) arrange(c *connectivity, o *order) (valueOf []int32, count int) {
	if g.table == nil {
		return nil, c.points
	}
	*o = traverse(g.table, g.byPredictionDegree)
	valueOf = make([]int32, c.points)
	for i, point := range c.indices {
		valueOf[point] = int32(o.valueAt(corner(i)))
	}
	return valueOf, len(o.corners)
}

func byPoint[T int32 | float32](values []T, width int, valueOf []int32) []T {
	if valueOf == nil {
		return values
	}
	points := make([]T, 0, width*len(valueOf))
	for _, value := range valueOf {
		points = append(points, values[int(value)*width:][:width]...)
	}
	return points
}

func (a *packedAttribute) readValues(p *predictor, count int) {
	a.Values = make([]float32, count*a.Width)
	switch a.storage {
	case verbatim:
		data := p.Take("values", len(a.Values), a.size)
		for i := range len(data) / a.size {
			a.Values[i] = a.read(data[i*a.size:])
		}
	case octahedral:
		a.numbers = p.decode(count, 2)
	default:
		a.numbers = p.decode(count, a.Width)
	}
}

// restore reads how the numbers were made from the values, and undoes it.
func (a *packedAttribute) restore(s *stream) {
	switch a.storage {
	case integers:
		var bytes [8]byte
		for i, number := range a.numbers {
			binary.LittleEndian.PutUint32(bytes[:], uint32(number))
			a.Values[i] = a.read(bytes[:])
		}
	case quantized:
		least := make([]float32, a.Width)
		for i := range least {
			least[i] = math.Float32frombits(s.unsigned(4))
		}
		extent, bits := math.Float32frombits(s.unsigned(4)), s.byte()
		s.require(bits >= 1 && bits <= 30, "quantization")
		step := extent / float32(int32(1)<<bits-1)
		for i, number := range a.numbers {
			a.Values[i] = float32(float32(number)*step) + least[i%a.Width] // rounded twice on every processor
		}
	case octahedral:
		bits := s.byte()
		if !s.require(bits >= 2 && bits <= 30, "normals") {
			return
		}
		for i := range len(a.numbers) / 2 {
			normal := octahedron(1<<(bits-1)-1).direction(a.numbers[2*i], a.numbers[2*i+1])
			copy(a.Values[3*i:], normal[:])
		}
	}
}
