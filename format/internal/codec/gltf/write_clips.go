package gltf

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

type outAnimation struct {
	Name     string       `json:"name,omitempty"`
	Channels []outChannel `json:"channels"`
	Samplers []outKeys    `json:"samplers"`
}

type outChannel struct {
	Sampler int       `json:"sampler"`
	Target  outTarget `json:"target"`
}

type outTarget struct {
	Node int    `json:"node"`
	Path string `json:"path"`
}

type outKeys struct {
	Input         int    `json:"input"`
	Output        int    `json:"output"`
	Interpolation string `json:"interpolation,omitempty"`
}

// A track is a channel as glTF can have it, with its values apart by key.
type track struct {
	outTarget
	interpolation scene.Interpolation
	times         []float32
	keys          [][]float32
}

func (w *writer) addAnimation(clip *scene.Clip) {
	tracks := w.tracks(clip)
	if len(tracks) == 0 { // an animation must have a channel, and the clips keep their numbers
		rest := w.Nodes[0].Translation
		tracks = []track{{outTarget: outTarget{0, "translation"}, times: []float32{0}, keys: [][]float32{{float32(rest[0]), float32(rest[1]), float32(rest[2])}}}}
	}
	// An animation lasts until its last key.
	if end := float32(clip.Duration); !slices.ContainsFunc(tracks, func(t track) bool { return t.times[len(t.times)-1] >= end-1e-5 }) {
		tracks[0].holdUntil(end)
	}
	animation := outAnimation{Name: clip.Name}
	for i, t := range tracks {
		width := map[string]int{"translation": 3, "rotation": 4, "scale": 3, "weights": 1}[t.Path]
		times := fmt.Sprint(t.times)
		if _, written := w.inputs[times]; !written {
			w.inputs[times] = w.addBounded(t.times, 1, 0)
		}
		animation.Channels = append(animation.Channels, outChannel{i, t.outTarget})
		animation.Samplers = append(animation.Samplers, outKeys{
			Input: w.inputs[times], Output: addAccessor(w, slices.Concat(t.keys...), width, 0),
			Interpolation: [...]string{scene.Step: "STEP", scene.Cubic: "CUBICSPLINE"}[t.interpolation],
		})
	}
	w.Animations = append(w.Animations, animation)
}

// tracks keeps the last of the channels that have one target, as playing them does.
func (w *writer) tracks(clip *scene.Clip) (tracks []track) {
	taken := map[outTarget]bool{}
	for _, c := range slices.Backward(clip.Channels) {
		if c.Property == scene.Visibility {
			w.job.ReportLoss("the clip %q shows and hides nodes, which are all visible in this file", clip.Name)
			continue
		}
		path, nodes := "weights", w.morphNodes[c.Node]
		if c.Property <= scene.Scale {
			path, nodes = [...]string{"translation", "rotation", "scale"}[c.Property], []int{c.Node}
		}
		for _, node := range nodes {
			if target := (outTarget{node, path}); !taken[target] && len(c.Values) > 0 {
				taken[target] = true
				tracks = append(tracks, w.track(&c, target))
			}
		}
	}
	slices.Reverse(tracks)
	return tracks
}

func (w *writer) track(c *scene.Channel, target outTarget) track {
	t := track{outTarget: target, interpolation: c.Interpolation, times: slices.Clone(c.Times)}
	for k := range t.times { // they must rise, from 0 on
		t.times[k] = max(t.times[k], 0)
		if k > 0 && t.times[k] <= t.times[k-1] {
			t.times[k] = max(math.Nextafter32(t.times[k-1], math.MaxFloat32), 1e-9)
		}
	}
	for key := range slices.Chunk(c.Values, len(c.Values)/len(c.Times)) {
		var converted []float32
		for i, value := range slices.Collect(slices.Chunk(key, c.Width())) {
			isTangent := c.Interpolation == scene.Cubic && i != 1
			if isTangent && len(c.Times) == 1 { // a spline needs two keys
				t.interpolation = scene.Linear
				continue
			}
			converted = append(converted, w.value(c.Property, value, target.Node, isTangent)...)
		}
		t.keys = append(t.keys, converted)
	}
	return t
}

func (w *writer) value(property scene.Property, value []float32, node int, isTangent bool) []float32 {
	if property == scene.Rotation && !isTangent {
		unit := unitRotation(mgl32.Quat{V: mgl32.Vec3(value), W: value[3]})
		return unit[:]
	}
	if property <= scene.Scale {
		return value
	}
	weights := make([]float32, w.Meshes[*w.Nodes[node].Mesh].targets)
	if property == scene.MorphWeights {
		copy(weights, value)
	} else if frame := int(value[0]); frame < len(weights) {
		weights[frame] = 1
	}
	return weights
}

// holdUntil adds a key that keeps the last one's value.
func (t *track) holdUntil(end float32) {
	last := t.keys[len(t.keys)-1]
	held := slices.Clone(last)
	width := len(last) / 3
	if t.interpolation == scene.Cubic {
		clear(last[2*width:])
		clear(held[:width])
	}
	t.times = append(t.times, end)
	t.keys = append(t.keys, held)
}
