package draco

import "github.com/go-gl/mathgl/mgl32"

// An octahedron is unfolded into a square of coordinates from 0 to twice its value. The half toward +X is the diamond
// in the middle.
type octahedron int32

func readOctahedron(s *stream) octahedron {
	side := s.unsigned(4)
	s.unsigned(4) // the middle, which follows from that
	s.require(side%2 == 1 && side >= 3 && side < 1<<30, "normals")
	return octahedron(side / 2)
}

func (o octahedron) direction(s, t int32) mgl32.Vec3 {
	y, z := float32(s)/float32(o)-1, float32(t)/float32(o)-1
	x := 1 - mgl32.Abs(y) - mgl32.Abs(z)
	fold := func(n float32) float32 {
		if n < 0 {
			return n + max(-x, 0)
		}
		return n - max(-x, 0)
	}
	return mgl32.Vec3{x, fold(y), fold(z)}.Normalize()
}

// project returns the coordinates of a direction, or of the opposite one.
func (o octahedron) project(v vector3, flipped bool) (s, t int32) {
	middle := int32(o)
	x, y := middle, int32(0)
	if length := v.manhattan(); length != 0 {
		x, y = int32(v[0]*int64(o)/length), int32(v[1]*int64(o)/length)
	}
	z := middle - abs(x) - abs(y)
	if v[2] < 0 {
		z = -z
	}
	if flipped {
		x, y, z = -x, -y, -z
	}
	s, t = y, z
	if x < 0 {
		s, t = withSignOf(middle-abs(z), y), withSignOf(middle-abs(y), z)
	}
	// Each point of the border has a twin, and the four corners are one.
	switch {
	case abs(s) == middle && abs(t) == middle:
		s, t = middle, middle
	case s == -middle && t > 0, s == middle && t < 0:
		t = -t
	case t == middle && s < 0, t == -middle && s > 0:
		s = -s
	}
	return s + middle, t + middle
}

func withSignOf(n, other int32) int32 {
	if other < 0 {
		return -n
	}
	return n
}

// invert exchanges the diamond with the corners around it. The coordinates count from the middle.
func (o octahedron) invert(s, t int32) (int32, int32) {
	middle := int32(o)
	switch {
	case s >= 0 && t >= 0:
		return middle - t, middle - s
	case s <= 0 && t <= 0:
		return -middle - t, -middle - s
	case s > 0:
		return t + middle, s - middle
	}
	return t - middle, s + middle
}

// correct is the canonicalized transform: a correction applies with the guess moved into the diamond's lower left.
func (o octahedron) correct(vector, guessed []int32) {
	middle := int32(o)
	s, t := guessed[0]-middle, guessed[1]-middle
	outside := abs(s)+abs(t) > middle
	if outside {
		s, t = o.invert(s, t)
	}
	turns := 0
	for ; turns < 3 && (s >= 0 || t > 0) && s|t != 0; turns++ {
		s, t = t, -s
	}
	wrap := func(n int32) int32 {
		if abs(n) > middle {
			return n - withSignOf(2*middle+1, n)
		}
		return n
	}
	s, t = wrap(s+vector[0]), wrap(t+vector[1])
	for range turns {
		s, t = -t, s
	}
	if outside {
		s, t = o.invert(s, t)
	}
	vector[0], vector[1] = s+middle, t+middle
}

// readNormalScheme guesses the mean of the faces' normals, weighted by area. Flags say where to turn it round.
func (p *predictor) readNormalScheme(o octahedron) guess {
	const longest = 1 << 29
	p.require(p.positions != nil, "normals")
	flips := readCodedBits(p.stream)
	return func(value int, into []int32) {
		var sum vector3
		origin := p.positionAt(p.corners[value])
		for c := range p.table.around(p.corners[value]) {
			a, b := p.positionAt(c.next()).minus(origin), p.positionAt(c.previous()).minus(origin)
			sum[0] += a[1]*b[2] - a[2]*b[1]
			sum[1] += a[2]*b[0] - a[0]*b[2]
			sum[2] += a[0]*b[1] - a[1]*b[0]
		}
		if excess := sum.manhattan() / longest; excess > 0 {
			sum = vector3{sum[0] / excess, sum[1] / excess, sum[2] / excess}
		}
		into[0], into[1] = o.project(sum, flips.next())
	}
}
