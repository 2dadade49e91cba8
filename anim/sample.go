package anim

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A span is where a time falls among a channel's keys. At either end, both keys are the same.
type span struct {
	from, to int
	share    float32 // how far toward the second key
}

func findSpan(times []float32, t float32) span {
	last := len(times) - 1
	if t >= times[last] {
		return span{from: last, to: last}
	}
	if !(t >= times[0]) {
		return span{}
	}
	low, high := 0, last
	for high-low > 1 {
		if middle := (low + high) / 2; times[middle] <= t {
			low = middle
		} else {
			high = middle
		}
	}
	return span{from: low, to: high, share: (t - times[low]) / (times[high] - times[low])}
}

// component returns number i of the channel's value, interpolated on its own.
func component(c *scene.Channel, s span, width, i int) float32 {
	switch c.Interpolation {
	case scene.Step:
		return c.Values[s.from*width+i]
	case scene.Cubic:
		from, to := s.from*3*width+i, s.to*3*width+i
		seconds := c.Times[s.to] - c.Times[s.from]
		t := s.share
		t2, t3 := t*t, t*t*t
		return (2*t3-3*t2+1)*c.Values[from+width] + (t3-2*t2+t)*seconds*c.Values[from+2*width] +
			(3*t2-2*t3)*c.Values[to+width] + (t3-t2)*seconds*c.Values[to]
	default:
		a, b := c.Values[s.from*width+i], c.Values[s.to*width+i]
		return a + (b-a)*s.share
	}
}

func sampleVector(c *scene.Channel, s span) mgl32.Vec3 {
	return mgl32.Vec3{component(c, s, 3, 0), component(c, s, 3, 1), component(c, s, 3, 2)}
}

func sampleRotation(c *scene.Channel, s span) mgl32.Quat {
	if c.Interpolation == scene.Linear {
		return slerp(rotationKey(c, s.from), rotationKey(c, s.to), s.share)
	}
	v := mgl32.Vec3{component(c, s, 4, 0), component(c, s, 4, 1), component(c, s, 4, 2)}
	return mgl32.Quat{V: v, W: component(c, s, 4, 3)}.Normalize()
}

func rotationKey(c *scene.Channel, key int) mgl32.Quat {
	v := c.Values[key*4 : key*4+4]
	return mgl32.Quat{V: mgl32.Vec3{v[0], v[1], v[2]}, W: v[3]}
}

// slerp takes the shorter arc, which mathgl's own does not.
func slerp(a, b mgl32.Quat, share float32) mgl32.Quat {
	cosine := float64(a.Dot(b))
	if cosine < 0 {
		b, cosine = b.Scale(-1), -cosine
	}
	fromA, fromB := 1-share, share
	if cosine < 0.9995 {
		angle := math.Acos(cosine)
		fromA, fromB = float32(math.Sin(angle*float64(fromA))), float32(math.Sin(angle*float64(fromB)))
	}
	return a.Scale(fromA).Add(b.Scale(fromB)).Normalize()
}

// sampleMorph appends the targets that have any weight.
func sampleMorph(weights []scene.MorphWeight, c *scene.Channel, s span) []scene.MorphWeight {
	if c.Property == scene.VertexFrame {
		if c.Interpolation == scene.Step {
			s.share = 0
		}
		weights = appendWeight(weights, int(c.Values[s.from]), 1-s.share)
		return appendWeight(weights, int(c.Values[s.to]), s.share)
	}
	width := c.Width()
	for target := range width {
		weights = appendWeight(weights, target, component(c, s, width, target))
	}
	return weights
}

func appendWeight(weights []scene.MorphWeight, target int, weight float32) []scene.MorphWeight {
	if weight == 0 {
		return weights
	}
	return append(weights, scene.MorphWeight{Target: target, Weight: weight})
}
