package fbx

import (
	"math"
	"sort"
)

// An interpolation says how a curve goes from a key to the next.
type interpolation uint8

const (
	linear interpolation = iota
	cubic
	constant
	constantNext // holds the next key's value
)

// A tangent is a Bezier handle: a slope per second, and its length as a share of its segment's time.
type tangent struct{ slope, weight float32 }

const defaultWeight float32 = 1.0 / 3

type key struct {
	time, value   float64
	left, right   tangent
	interpolation interpolation
}

// Kinds of extrapolation, by the letters that files have for them.
const (
	hold           = 'C'
	repeat         = 'R'
	mirror         = 'M'
	keepSlope      = 'K'
	repeatRelative = 'A'
)

// An extrapolation says what a curve does beyond its keys.
type extrapolation struct {
	kind        int64
	repetitions float64
}

func readExtrapolation(r record) extrapolation {
	e := extrapolation{kind: r.child("Type").first().integer(), repetitions: r.child("Repetition").first().float()}
	if e.repetitions < 0 || e.repetitions > math.MaxInt32 {
		e.repetitions = math.Inf(1)
	}
	if e.kind != keepSlope && !e.cycles() {
		e.kind = hold
	}
	return e
}

func (e extrapolation) cycles() bool {
	return (e.kind == repeat || e.kind == mirror || e.kind == repeatRelative) && e.repetitions >= 1
}

// A curve is one number over time. It has at least one key, and its keys ascend.
type curve struct {
	keys      []key
	pre, post extrapolation
	latest    int // the segment that was last looked up, since sampling goes forward
}

func (c *curve) first() *key { return &c.keys[0] }

func (c *curve) last() *key { return &c.keys[len(c.keys)-1] }

// flat reports whether the curve has one value at all times.
func (c *curve) flat() bool {
	for i := 1; i < len(c.keys); i++ {
		from, to := &c.keys[i-1], &c.keys[i]
		if from.value != to.value || from.interpolation == cubic && (from.right.slope != 0 || to.left.slope != 0) {
			return false
		}
	}
	return true
}

// segment returns the key that governs a time from the first key up to, but not including, the last.
func (c *curve) segment(time float64) int {
	for i := c.latest; i < c.latest+2 && i+1 < len(c.keys); i++ {
		if c.keys[i].time <= time && time < c.keys[i+1].time {
			c.latest = i
			return i
		}
	}
	c.latest = sort.Search(len(c.keys), func(i int) bool { return c.keys[i].time > time }) - 1
	return c.latest
}

func (c *curve) at(time float64) float64 {
	switch {
	case time < c.first().time:
		return c.extrapolate(c.pre, c.first(), time)
	case time > c.last().time:
		return c.extrapolate(c.post, c.last(), time)
	default:
		return c.interpolate(time)
	}
}

func (c *curve) interpolate(time float64) float64 {
	if !(time > c.first().time) {
		return c.first().value
	}
	if time >= c.last().time {
		return c.last().value
	}
	i := c.segment(time)
	from, to := &c.keys[i], &c.keys[i+1]
	span := to.time - from.time
	share := (time - from.time) / span
	switch {
	case share == 0 || from.interpolation == constant:
		return from.value
	case from.interpolation == constantNext:
		return to.value
	case from.interpolation == linear:
		return from.value + (to.value-from.value)*share
	}
	out, in := float64(from.right.weight), float64(to.left.weight)
	if from.right.weight != defaultWeight || to.left.weight != defaultWeight {
		share = bezierParameter(out, 1-in, share)
	}
	return bezier(from.value, from.value+float64(from.right.slope)*out*span, to.value-float64(to.left.slope)*in*span, to.value, share)
}

func bezier(p0, p1, p2, p3, t float64) float64 {
	u := 1 - t
	return u*u*(u*p0+3*t*p1) + t*t*(3*u*p2+t*p3)
}

// bezierParameter finds where the curve through 0, p1, p2 and 1 reaches x. Bisection holds where Newton's method does
// not: at a handle of no length.
func bezierParameter(p1, p2, x float64) float64 {
	t, step := 0.5, 0.25
	for range 24 {
		t += math.Copysign(step, x-bezier(0, p1, p2, 1, t))
		step /= 2
	}
	return t
}

// extrapolate takes the key at the end that the time lies beyond.
func (c *curve) extrapolate(e extrapolation, end *key, time float64) float64 {
	period := c.last().time - c.first().time
	before := time < end.time
	switch {
	case period == 0:
		return end.value
	case e.kind == keepSlope && before:
		return end.value + float64(end.right.slope)*(time-end.time)
	case e.kind == keepSlope:
		return end.value + float64(end.left.slope)*(time-end.time)
	case !e.cycles():
		return end.value
	}
	cycle, phase := math.Modf(math.Abs(time-end.time) / period)
	if cycle >= e.repetitions {
		cycle, phase = e.repetitions-1, 1
	}
	backward := e.kind == mirror && math.Mod(cycle, 2) == 0
	if backward != before {
		phase = 1 - phase
	}
	value := c.interpolate(c.first().time + phase*period)
	if e.kind == repeatRelative {
		value += math.Copysign(cycle+1, time-end.time) * (c.last().value - c.first().value)
	}
	return value
}

// shapeAt says what the curve does around a time that is not a key's.
func (c *curve) shapeAt(time float64) (curved, jumps bool) {
	switch {
	case time < c.first().time:
		return c.pre.cycles(), c.pre.cycles()
	case time >= c.last().time:
		return c.post.cycles(), c.post.cycles()
	default:
		kind := c.keys[c.segment(time)].interpolation
		return kind == cubic, kind == constant || kind == constantNext
	}
}

// cycleRange returns the first and the last repetition that a stretch of time touches. The keys themselves are 0.
func (c *curve) cycleRange(start, stop float64) (first, last float64) {
	period := c.last().time - c.first().time
	if period > 0 && c.pre.cycles() {
		first = min(max(math.Floor((start-c.first().time)/period), -c.pre.repetitions), 0)
	}
	if period > 0 && c.post.cycles() {
		last = max(min(math.Floor((stop-c.first().time)/period), c.post.repetitions), 0)
	}
	return first, last
}

// appendKeyTimes appends those that fall between two times, with their repetitions.
func (c *curve) appendKeyTimes(times []float64, start, stop float64) []float64 {
	period := c.last().time - c.first().time
	first, last := c.cycleRange(start, stop)
	for cycle := first; cycle <= last; cycle++ {
		mirrored := math.Mod(cycle, 2) != 0 && (cycle < 0 && c.pre.kind == mirror || cycle > 0 && c.post.kind == mirror)
		for i := range c.keys {
			time := c.keys[i].time
			if mirrored {
				time = c.first().time + c.last().time - time
			}
			time += cycle * period
			if time > start && time < stop {
				times = append(times, time)
			}
		}
	}
	return times
}
