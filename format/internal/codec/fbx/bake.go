package fbx

import (
	"math"
	"slices"

	"plinth/scene"
)

// How closely linear keys must follow a signal: in a quaternion's components (0.06 degrees), and as a share of any
// other signal's range. Keys are not put closer together than shortestSegment seconds.
const rotationTolerance, rangeTolerance, shortestSegment = 5e-4, 2.5e-4, 1e-3

// longestFrame tells keys that an exporter sampled, one a frame, from those that an animator set.
const longestFrame = 1 / 19.5

// A signal is a property of a node as a function of time.
type signal struct {
	property scene.Property
	width    int
	evaluate func(time float64, into []float64)
	// curves are all that it depends on, and angles those of them that are Euler angles.
	curves, angles []*curve
	// nonlinear says that it may bend even where its curves are straight.
	nonlinear bool
}

type sample struct {
	time   float64
	values []float64
}

// A baker turns signals into linear keys: one at each key of the curves, and as many between as it takes to follow them.
type baker struct {
	take *take

	signal
	channel   scene.Channel
	tolerance float64
	times     []float64
	samples   []sample
	arena     []float64
}

func (b *baker) bake(node int, s signal) scene.Channel {
	s.curves = slices.DeleteFunc(s.curves, (*curve).flat)
	b.signal, b.arena, b.samples = s, b.arena[:0], b.samples[:0]
	for _, time := range b.keyTimes() {
		b.samples = append(b.samples, b.sample(time))
	}
	b.tolerance = b.toleranceFor(b.samples)
	b.channel = scene.Channel{Node: node, Property: s.property, Times: make([]float32, 0, len(b.samples)), Values: make([]float32, 0, len(b.samples)*s.width)}
	for i, at := range b.samples {
		if i > 0 {
			b.fill(b.samples[i-1], at)
		}
		b.emit(at)
	}
	return b.channel
}

func (b *baker) afford(count, size int) bool {
	return b.take.container.afford(b.take.record, count, size)
}

// sampleCost is what it takes to evaluate the signal once, and to keep the result.
func (b *baker) sampleCost() int { return 32 + 12*b.width + 8*len(b.curves) }

// keyTimes returns the ends of the take, and every key between them.
func (b *baker) keyTimes() []float64 {
	start, stop := b.take.start, b.take.stop
	b.times = append(b.times[:0], start)
	if len(b.curves) == 0 {
		return b.times
	}
	for _, c := range b.curves {
		first, last := c.cycleRange(start, stop)
		if !b.afford(int(min((last-first+1)*float64(len(c.keys)), 1<<40)), 16) {
			return b.times[:1]
		}
		known := len(b.times)
		b.times = c.appendKeyTimes(b.times, start, stop)
		if slices.Equal(b.times[1:known], b.times[known:]) { // the usual case, which then needs no sorting
			b.times = b.times[:known]
		}
	}
	b.times = append(b.times, stop)
	slices.Sort(b.times)
	b.times = slices.Compact(b.times)
	if !b.afford(len(b.times), b.sampleCost()) {
		return b.times[:1]
	}
	return b.times
}

func (b *baker) sample(time float64) sample {
	if cap(b.arena)-len(b.arena) < b.width {
		b.arena = make([]float64, 0, max(b.width, 4096))
	}
	start := len(b.arena)
	b.arena = b.arena[:start+b.width]
	b.evaluate(time, b.arena[start:])
	return sample{time, b.arena[start:]}
}

func (b *baker) toleranceFor(samples []sample) float64 {
	if b.property == scene.Rotation {
		return rotationTolerance
	}
	var extent float64
	for _, s := range samples {
		for i, value := range s.values {
			extent = max(extent, math.Abs(value-samples[0].values[i]))
		}
	}
	return max(rangeTolerance*extent, 1e-6)
}

func (b *baker) emit(s sample) {
	c := &b.channel
	time := float32(s.time - b.take.start)
	if last := len(c.Times) - 1; last >= 0 && time <= c.Times[last] { // too close for float32, and the later one holds
		c.Values = c.Values[:last*b.width]
	} else {
		c.Times = append(c.Times, time)
	}
	for _, value := range s.values {
		c.Values = append(c.Values, float32(value))
	}
}

// fill adds the keys that are needed between two of the file's.
func (b *baker) fill(from, to sample) {
	var curved, jumps bool
	for _, c := range b.curves {
		bends, steps := c.shapeAt((from.time + to.time) / 2)
		curved, jumps = curved || bends, jumps || steps
	}
	instant := max(1e-6, (to.time-b.take.start)*0x1p-22) // which float32 can still tell
	if !jumps || to.time-from.time <= 4*instant {
		b.follow(from, to, curved)
		return
	}
	after, before := b.sample(from.time+instant), b.sample(to.time-instant)
	if b.distance(from.values, after.values) > b.tolerance {
		b.emit(after)
	}
	b.follow(after, before, curved)
	if b.distance(before.values, to.values) > b.tolerance {
		b.emit(before)
	}
}

// follow is fill where the signal is continuous.
func (b *baker) follow(from, to sample, curved bool) {
	var largest, total float64 // degrees
	for _, c := range b.angles {
		turn := math.Abs(c.at(from.time) - c.at(to.time))
		largest, total = max(largest, turn), total+turn
	}
	// Sampled Euler angles flip at a gimbal pole and wrap at 180 degrees. Following them would spin the bone between two
	// frames. The engine never follows them.
	flips := largest > 180 || largest > 90 && total-largest > 90
	if to.time-from.time <= longestFrame && (flips || b.take.container.job.Engine && !curved) {
		return
	}
	// A turn about one axis is what slerp gives, and turns about several stray from that by about their product.
	stray := total * (total - largest) * math.Pi / 180 * math.Pi / 180 / 8
	bends := curved || b.nonlinear || stray > rotationTolerance
	pieces := int(min(math.Ceil(largest/90), (to.time-from.time)/shortestSegment, 1<<30))
	start := from.time
	for piece := 1; piece < pieces && b.afford(1, b.sampleCost()); piece++ {
		next := b.sample(start + (to.time-start)*float64(piece)/float64(pieces))
		if bends {
			b.subdivide(from, b.between(from, next), next)
		}
		b.emit(next)
		from = next
	}
	if !bends {
		return
	}
	// Straight curves of Euler angles stray most in the middle.
	if middle := b.between(from, to); curved || b.nonlinear || !b.straight(from, middle, to, b.tolerance) {
		b.subdivide(from, middle, to)
	}
}

func (b *baker) between(from, to sample) sample { return b.sample((from.time + to.time) / 2) }

// subdivide also looks at the quarters, since an ease in and out passes through the middle of its chord.
func (b *baker) subdivide(from, middle, to sample) {
	if to.time-from.time < 2*shortestSegment || !b.afford(2, b.sampleCost()) {
		return
	}
	early, late := b.between(from, middle), b.between(middle, to)
	if b.straight(from, middle, to, b.tolerance) && b.straight(from, early, middle, b.tolerance/2) && b.straight(middle, late, to, b.tolerance/2) {
		return
	}
	b.subdivide(from, early, middle)
	b.emit(middle)
	b.subdivide(middle, late, to)
}

// straight reports whether a sample is where interpolating halfway between two others would put it.
func (b *baker) straight(from, middle, to sample, tolerance float64) bool {
	fromShare, toShare := 0.5, 0.5
	if b.property == scene.Rotation {
		cosine := dot(from.values, to.values)
		fromShare = math.Copysign(1/math.Sqrt(2+2*math.Abs(cosine)), dot(from.values, middle.values))
		toShare = fromShare * math.Copysign(1, cosine)
	}
	for i, value := range middle.values {
		if math.Abs(fromShare*from.values[i]+toShare*to.values[i]-value) > tolerance {
			return false
		}
	}
	return true
}

func (b *baker) distance(from, to []float64) (most float64) {
	sign := 1.0
	if b.property == scene.Rotation {
		sign = math.Copysign(1, dot(from, to))
	}
	for i := range from {
		most = max(most, math.Abs(from[i]-sign*to[i]))
	}
	return most
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
