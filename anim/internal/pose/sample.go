package pose

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// Rest writes the rest pose of the nodes that the mask gives any weight.
func Rest(dst *Local, nodes []scene.Node, mask Mask) {
	for i := range nodes {
		if mask.weight(i) == 0 {
			continue
		}
		dst.Transforms[i] = nodes[i].Rest
		dst.Animated[i] = false
		dst.Hidden[i] = nodes[i].Hidden
		dst.Morphs[i] = dst.Morphs[i][:0]
		for target, weight := range nodes[i].Morph {
			dst.Morphs[i] = appendWeight(dst.Morphs[i], target, weight)
		}
	}
}

// Sample writes a clip's pose for the nodes that the mask gives any weight. What the clip has no channel for is at rest.
// Outside its keys a channel holds the nearest one, but a cyclic clip that loops interpolates back to the loop's first keys.
func Sample(dst *Local, nodes []scene.Node, clip *scene.Clip, seconds float32, looping bool, mask Mask) {
	Rest(dst, nodes, mask)
	// Channels often share their times, and exporters give those that are constant a second list.
	var times, otherTimes []float32
	var keys, otherKeys interval
	for i := range clip.Channels {
		c := &clip.Channels[i]
		if mask.weight(c.Node) == 0 {
			continue
		}
		if !sameList(c.Times, times) {
			times, otherTimes, keys, otherKeys = otherTimes, times, otherKeys, keys
			if !sameList(c.Times, times) {
				times, keys = c.Times, findClipInterval(clip, c.Times, seconds, looping)
			}
		}
		switch c.Property {
		case scene.Translation:
			sampleVector(&dst.Transforms[c.Node].Translation, c, keys)
		case scene.Rotation:
			sampleRotation(&dst.Transforms[c.Node].Rotation, c, keys)
		case scene.Scale:
			sampleVector(&dst.Transforms[c.Node].Scale, c, keys)
		case scene.Visibility:
			dst.Hidden[c.Node] = c.Values[keys.from] == 0
			continue
		default:
			dst.Morphs[c.Node] = sampleMorph(dst.Morphs[c.Node][:0], c, keys)
			continue
		}
		dst.Animated[c.Node] = true
	}
}

func sameList(a, b []float32) bool { return len(a) == len(b) && &a[0] == &b[0] }

// An interval is the two keys around a time. At either end of a channel, they are the same key.
type interval struct {
	from, to int
	t        float32 // the interpolation factor, from 0 to 1
}

// findClipInterval also spans the gap from the last key of a cyclic clip to the start of its loop.
func findClipInterval(clip *scene.Clip, times []float32, seconds float32, looping bool) interval {
	keys := findInterval(times, seconds)
	if last, end := times[len(times)-1], float32(clip.Duration); looping && clip.Cyclic && seconds > last && end > last {
		keys.to = findInterval(times, float32(clip.LoopStart)).from
		keys.t = (seconds - last) / (end - last)
	}
	return keys
}

func findInterval(times []float32, seconds float32) interval {
	last := len(times) - 1
	if seconds >= times[last] {
		return interval{from: last, to: last}
	}
	if !(seconds >= times[0]) {
		return interval{}
	}
	low, high := 0, last
	for high-low > 1 {
		if middle := (low + high) / 2; times[middle] <= seconds {
			low = middle
		} else {
			high = middle
		}
	}
	return interval{from: low, to: high, t: (seconds - times[low]) / (times[high] - times[low])}
}

// sampleComponent interpolates component i of a channel whose values have that width.
func sampleComponent(c *scene.Channel, keys interval, width, i int) float32 {
	switch c.Interpolation {
	case scene.Step:
		return c.Values[keys.from*width+i]
	case scene.Cubic:
		from, to := keys.from*3*width+i, keys.to*3*width+i
		seconds := c.Times[keys.to] - c.Times[keys.from]
		t := keys.t
		t2, t3 := t*t, t*t*t
		return (2*t3-3*t2+1)*c.Values[from+width] + (t3-2*t2+t)*seconds*c.Values[from+2*width] +
			(3*t2-2*t3)*c.Values[to+width] + (t3-t2)*seconds*c.Values[to]
	default:
		a, b := c.Values[keys.from*width+i], c.Values[keys.to*width+i]
		return a + (b-a)*keys.t
	}
}

func sampleVector(dst *mgl32.Vec3, c *scene.Channel, keys interval) {
	if c.Interpolation == scene.Linear {
		lerp(dst, (*mgl32.Vec3)(c.Values[3*keys.from:]), (*mgl32.Vec3)(c.Values[3*keys.to:]), keys.t)
		return
	}
	for i := range dst {
		dst[i] = sampleComponent(c, keys, 3, i)
	}
}

func sampleRotation(dst *mgl32.Quat, c *scene.Channel, keys interval) {
	if c.Interpolation == scene.Linear {
		slerp(dst, rotationKey(c, keys.from), rotationKey(c, keys.to), keys.t)
		return
	}
	v := mgl32.Vec3{sampleComponent(c, keys, 4, 0), sampleComponent(c, keys, 4, 1), sampleComponent(c, keys, 4, 2)}
	*dst = mgl32.Quat{V: v, W: sampleComponent(c, keys, 4, 3)}.Normalize()
}

func rotationKey(c *scene.Channel, key int) quaternion {
	v := c.Values[key*4 : key*4+4]
	return quaternion{v[0], v[1], v[2], v[3]}
}

// sampleMorph appends the targets that have any weight.
func sampleMorph(weights []scene.MorphWeight, c *scene.Channel, keys interval) []scene.MorphWeight {
	if c.Property == scene.VertexFrame {
		if c.Interpolation == scene.Step {
			keys.t = 0
		}
		weights = appendWeight(weights, int(c.Values[keys.from]), 1-keys.t)
		return appendWeight(weights, int(c.Values[keys.to]), keys.t)
	}
	width := c.Width()
	for target := range width {
		weights = appendWeight(weights, target, sampleComponent(c, keys, width, target))
	}
	return weights
}

func appendWeight(weights []scene.MorphWeight, target int, weight float32) []scene.MorphWeight {
	if weight == 0 {
		return weights
	}
	return append(weights, scene.MorphWeight{Target: target, Weight: weight})
}

// AppendValue appends the components of a channel's value at a time.
func AppendValue(dst []float32, c *scene.Channel, seconds float32) []float32 {
	keys, width := findInterval(c.Times, seconds), c.Width()
	if c.Property == scene.Rotation {
		var q mgl32.Quat
		sampleRotation(&q, c, keys)
		return append(dst, q.V[0], q.V[1], q.V[2], q.W)
	}
	for i := range width {
		dst = append(dst, sampleComponent(c, keys, width, i))
	}
	return dst
}
