package fbx

import "math"

// setTangents applies a key's attribute. The keys before it must have had theirs, since a key also holds the left
// tangent of the next.
func (c *curve) setTangents(i int, a *keyAttribute) {
	k := &c.keys[i]
	k.right = tangent{a.data[0], a.rightWeight}
	nextLeft := tangent{a.data[1], a.nextLeftWeight}
	switch {
	case a.flags&flagConstant != 0:
		k.interpolation = constant
		if a.flags&flagConstantNext != 0 {
			k.interpolation = constantNext
		}
		k.right, nextLeft = tangent{0, defaultWeight}, tangent{0, defaultWeight}
	case a.flags&flagCubic == 0:
		k.right = tangent{float32(c.chord(i)), defaultWeight}
		nextLeft = k.right
	case a.flags&flagTCB != 0:
		k.interpolation = cubic
		k.left.slope = c.tcbSlope(i, a.data[0], -a.data[1], a.data[2])
		k.right.slope = c.tcbSlope(i, a.data[0], a.data[1], a.data[2])
		nextLeft = tangent{0, defaultWeight}
	case a.flags&flagUser == 0:
		k.interpolation = cubic
		k.left.slope = c.autoSlope(i, a.flags, float64(-k.left.slope))
		k.right.slope = c.autoSlope(i, a.flags, float64(k.right.slope))
	default:
		k.interpolation = cubic
	}
	if i+1 < len(c.keys) {
		c.keys[i+1].left = nextLeft
	}
}

// hasSegment reports whether any time passes between key i and the next.
func (c *curve) hasSegment(i int) bool {
	return i >= 0 && i+1 < len(c.keys) && c.keys[i+1].time > c.keys[i].time
}

// chord returns the slope of the straight line from key i to the next, or 0 if there is none.
func (c *curve) chord(i int) float64 {
	if !c.hasSegment(i) {
		return 0
	}
	return (c.keys[i+1].value - c.keys[i].value) / (c.keys[i+1].time - c.keys[i].time)
}

// tcbSlope is Kochanek and Bartels' outgoing tangent. The incoming one has the continuity negated.
func (c *curve) tcbSlope(i int, tension, continuity, bias float32) float32 {
	slope := (1 - tension) * ((1+bias)*(1+continuity)*float32(c.chord(i-1)) + (1-bias)*(1-continuity)*float32(c.chord(i)))
	if c.hasSegment(i-1) && c.hasSegment(i) {
		return slope / 2
	}
	return slope
}

// autoSlope finds a tangent from a key's neighbours. The bias is a percentage.
func (c *curve) autoSlope(i int, flags int64, bias float64) float32 {
	left, right := c.chord(i-1), c.chord(i)
	if !c.hasSegment(i-1) || !c.hasSegment(i) {
		if flags&flagClampProgressive != 0 {
			return 0
		}
		return float32(left + right)
	}
	if flags&flagClamp != 0 && (left == 0 || right == 0) {
		return 0
	}
	previous, k, next := &c.keys[i-1], &c.keys[i], &c.keys[i+1]
	slope := (next.value - previous.value) / (next.time - previous.time)
	if flags&flagTimeIndependent == 0 {
		share := (k.time - previous.time) / (next.time - previous.time)
		slope = biased((slope+left*(1-share)+right*share)/2, left, right, bias)
	}
	if flags&flagClampProgressive != 0 { // neither handle may pass its neighbour's value
		sign := math.Copysign(1, slope)
		steepest := min(sign*left/max(float64(k.left.weight), 1e-9), sign*right/max(float64(k.right.weight), 1e-9))
		slope = sign * max(min(math.Abs(slope), steepest), 0)
	}
	return float32(slope)
}

// biased leans a slope toward the right chord or, for a negative bias, the left. Past 500% MotionBuilder adds a slope
// that does not depend on the chords.
func biased(slope, left, right, bias float64) float64 {
	weight, target := math.Abs(bias)/100, right
	if bias < 0 {
		target = left
	}
	direction := target - slope
	slope += weight * direction
	if math.Abs(direction) <= 1e-5 {
		direction = bias
	}
	excess := max(weight-5, 0)
	return slope + math.Copysign(40*excess*excess, direction)
}
