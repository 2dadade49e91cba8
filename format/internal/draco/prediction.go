package draco

import (
	"math"
	"slices"
)

// The prediction schemes.
const (
	unpredicted       = -2
	byDifference      = 0
	byParallelogram   = 1
	byParallelograms  = 4 // the constrained multi-parallelogram
	byTriangleShape   = 5 // for texture coordinates
	byGeometricNormal = 6
)

// A predictor decodes integers, each stored as its correction to a guess from the ones before it.
type predictor struct {
	*stream
	order
	indices   []uint32
	positions []int32 // quantized, by point

	// The attribute at hand, in which corrections give way to values.
	numbers []int32
	width   int
}

// A guess predicts a value into a vector, which holds the value before it, or zeros for the first.
type guess func(value int, into []int32)

// A correction turns a stored vector into its value, given the guess.
type correction func(vector, guessed []int32)

// decode returns that many vectors, or nil after failing.
func (p *predictor) decode(count, width int) []int32 {
	const wrapped, onOctahedron = 1, 3
	scheme, transform := int(int8(p.byte())), wrapped
	if scheme != unpredicted {
		transform = p.byte()
	}
	p.numbers, p.width = make([]int32, count*width), width
	p.readNumbers()
	var predict guess
	var correct correction
	switch {
	case transform == wrapped:
		for i, number := range p.numbers {
			p.numbers[i] = int32(uint32(number)>>1) ^ -(number & 1)
		}
		if scheme == unpredicted {
			return p.numbers
		}
		predict = p.readScheme(scheme)
		correct = readWrapping(p.stream)
	case transform == onOctahedron && width == 2:
		o := readOctahedron(p.stream)
		correct = o.correct
		if scheme == byGeometricNormal && p.table != nil {
			predict = p.readNormalScheme(o)
		} else {
			predict = p.readScheme(scheme)
		}
	default:
		p.Unsupported("its corrections have transform %d; export it again", transform)
	}
	guessed := make([]int32, width)
	for value := 0; value < count && p.ok(); value++ {
		predict(value, guessed)
		correct(p.vector(value), guessed)
		copy(guessed, p.vector(value))
	}
	if !p.ok() {
		return nil
	}
	return p.numbers
}

func (p *predictor) vector(value int) []int32 { return p.numbers[value*p.width:][:p.width] }

func (p *predictor) readNumbers() {
	if entropyCoded := p.byte() > 0; entropyCoded {
		readSymbols(p.stream, p.numbers, p.width)
		return
	}
	size := p.byte()
	for i := 0; i < len(p.numbers) && p.require(size <= 4, "integers"); i++ {
		p.numbers[i] = int32(p.unsigned(size))
	}
}

// readWrapping reads the range of the values, around which corrections wrap.
func readWrapping(s *stream) correction {
	least, most := int32(s.unsigned(4)), int32(s.unsigned(4))
	s.require(least <= most, "range of values")
	return func(vector, guessed []int32) {
		for i := range vector {
			vector[i] += min(max(guessed[i], least), most)
			if vector[i] > most {
				vector[i] -= most - least + 1
			} else if vector[i] < least {
				vector[i] += most - least + 1
			}
		}
	}
}

func (p *predictor) readScheme(scheme int) guess {
	switch {
	case scheme == byDifference || p.table == nil: // the others need to know the neighbours
		return func(int, []int32) {}
	case scheme == byParallelogram:
		return func(value int, into []int32) { p.parallelogram(value, p.corners[value], into) }
	case scheme == byParallelograms:
		return p.readParallelogramsScheme()
	case scheme == byTriangleShape:
		return p.readShapeScheme()
	}
	p.Unsupported("it uses prediction scheme %d; export it again", scheme)
	return nil
}

// parallelogram mirrors the face across from a corner, and reports whether that is all decoded.
func (p *predictor) parallelogram(value int, c corner, into []int32) bool {
	far := p.table.opposite[c]
	if far == none {
		return false
	}
	opposite, next, previous := p.valueAt(far), p.valueAt(far.next()), p.valueAt(far.previous())
	if max(opposite, next, previous) >= value {
		return false
	}
	for i := range into {
		into[i] = p.numbers[next*p.width+i] + p.numbers[previous*p.width+i] - p.numbers[opposite*p.width+i]
	}
	return true
}

// readParallelogramsScheme averages up to four, but for those across an edge that is flagged as a crease.
func (p *predictor) readParallelogramsScheme() guess {
	var creases [4]*codedBits // by how many parallelograms a vertex has
	for i := range creases {
		if p.count() > 0 {
			creases[i] = readCodedBits(p.stream)
		}
	}
	candidates, sum := make([]int32, len(creases)*p.width), make([]int32, p.width)
	return func(value int, into []int32) {
		found, used := 0, int32(0)
		for c := range p.table.around(p.corners[value]) {
			if p.parallelogram(value, c, candidates[found*p.width:][:p.width]) {
				found++
			}
			if found == len(creases) {
				break
			}
		}
		if found == 0 || !p.require(creases[found-1] != nil, "creases") {
			return
		}
		clear(sum)
		for candidate := range slices.Chunk(candidates[:found*p.width], p.width) {
			if creases[found-1].next() {
				continue
			}
			used++
			for i := range sum {
				sum[i] += candidate[i]
			}
		}
		for i := 0; i < len(into) && used > 0; i++ {
			into[i] = sum[i] / used
		}
	}
}

// A vector3 is exact, so that the encoder and every decoder make the same guess.
type vector3 [3]int64

func (a vector3) minus(b vector3) vector3 { return vector3{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }
func (a vector3) dot(b vector3) int64     { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a vector3) manhattan() int64        { return abs(a[0]) + abs(a[1]) + abs(a[2]) }

func abs[T int32 | int64](n T) T { return max(n, -n) }

func (p *predictor) positionAt(c corner) vector3 {
	position := p.positions[3*int(p.indices[c]):]
	return vector3{int64(position[0]), int64(position[1]), int64(position[2])}
}

// readShapeScheme gives a face the shape in the texture that it has in space. Flags say to which side of its known edge.
func (p *predictor) readShapeScheme() guess {
	count := int(p.unsigned(4))
	if !p.require(p.positions != nil && p.width == 2 && count <= len(p.corners), "texture coordinates") {
		return nil
	}
	unchanged, sides, side := readCodedBits(p.stream), make([]int8, count), int8(1)
	for i := range sides {
		if !unchanged.next() {
			side = -side
		}
		sides[i] = side
	}
	return func(value int, into []int32) {
		c := p.corners[value]
		next, previous := p.valueAt(c.next()), p.valueAt(c.previous())
		if next >= value {
			return
		}
		from, to := p.vector(next), p.vector(previous)
		copy(into, from)
		if previous >= value || slices.Equal(from, to) {
			return
		}
		origin := p.positionAt(p.corners[next])
		edge, tip := p.positionAt(p.corners[previous]).minus(origin), p.positionAt(c).minus(origin)
		squared, along := edge.dot(edge), edge.dot(tip)
		if squared <= 0 || !p.require(len(sides) > 0, "texture coordinates") {
			return
		}
		height := tip.minus(vector3{along * edge[0] / squared, along * edge[1] / squared, along * edge[2] / squared})
		aside := int64(sides[len(sides)-1]) * floorSqrt(uint64(height.dot(height)*squared))
		sides = sides[:len(sides)-1]
		u, v := int64(to[0])-int64(from[0]), int64(to[1])-int64(from[1])
		into[0] = int32((int64(from[0])*squared + along*u + aside*v) / squared)
		into[1] = int32((int64(from[1])*squared + along*v - aside*u) / squared)
	}
}

func floorSqrt(n uint64) int64 {
	root := min(uint64(math.Sqrt(float64(n))), math.MaxUint32)
	if root*root > n { // float64 has rounded n up
		root--
	}
	return int64(root)
}
