package gltf

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/writing"
	"plinth/scene"
)

type outAnimation struct {
	Name     string          `json:"name,omitempty"`
	Channels []outChannel    `json:"channels"`
	Samplers []outKeys       `json:"samplers"`
	Extras   json.RawMessage `json:"extras,omitempty"`
}

type outChannel struct {
	Sampler int       `json:"sampler"`
	Target  outTarget `json:"target"`
}

type outTarget struct {
	Node       *int   `json:"node,omitempty"`
	Path       string `json:"path"`
	Extensions struct {
		Pointer struct {
			Pointer string `json:"pointer"`
		} `json:"KHR_animation_pointer"`
	} `json:"extensions,omitzero"`
}

// A trackTarget is a path of a node or, with no node, an animation pointer.
type trackTarget struct {
	node int
	path string
}

type outKeys struct {
	Input         int    `json:"input"`
	Output        int    `json:"output"`
	Interpolation string `json:"interpolation,omitempty"`
}

// A track is a channel as glTF can have it, with its values apart by key.
type track struct {
	trackTarget
	width         int // of an element
	boolean       bool
	interpolation scene.Interpolation
	times         []float32
	keys          [][]float32
}

func (w *writer) addAnimation(clip *scene.Clip) {
	tracks := append(w.tracks(clip), w.pointerTracks(clip)...)
	if len(tracks) == 0 { // an animation must have a channel, and the clips keep their numbers
		rest := w.Nodes[0].Translation
		tracks = []track{{trackTarget: trackTarget{0, "translation"}, width: 3, times: []float32{0}, keys: [][]float32{{float32(rest[0]), float32(rest[1]), float32(rest[2])}}}}
	}
	// An animation lasts until its last key.
	if end := float32(clip.Duration); !slices.ContainsFunc(tracks, func(t track) bool { return t.times[len(t.times)-1] >= end-1e-5 }) {
		tracks[0].holdUntil(end)
	}
	animation := outAnimation{Name: clip.Name, Extras: json.RawMessage(clip.Extras)}
	for i, t := range tracks {
		times := fmt.Sprint(t.times)
		if _, written := w.inputs[times]; !written {
			w.inputs[times] = w.addBounded(t.times, 1, 0)
		}
		animation.Channels = append(animation.Channels, outChannel{i, w.outTarget(t.trackTarget)})
		animation.Samplers = append(animation.Samplers, outKeys{
			Input: w.inputs[times], Output: w.addKeys(&t),
			Interpolation: [...]string{scene.Step: "STEP", scene.Cubic: "CUBICSPLINE"}[t.interpolation],
		})
	}
	w.Animations = append(w.Animations, animation)
}

func (w *writer) outTarget(target trackTarget) outTarget {
	if target.node != scene.None {
		return outTarget{Node: &target.node, Path: target.path}
	}
	w.uses(pointerExtension)
	out := outTarget{Path: "pointer"}
	out.Extensions.Pointer.Pointer = target.path
	return out
}

func (w *writer) addKeys(t *track) int {
	values := slices.Concat(t.keys...)
	if !t.boolean {
		return addAccessor(w.glbFile, values, t.width, 0)
	}
	flags := make([]uint8, len(values))
	for i, value := range values {
		if value != 0 {
			flags[i] = 1
		}
	}
	return addAccessor(w.glbFile, flags, 1, 0)
}

// tracks keeps the last of the channels that have one target, as playing them does.
func (w *writer) tracks(clip *scene.Clip) (tracks []track) {
	taken := map[trackTarget]bool{}
	for _, c := range slices.Backward(clip.Channels) {
		var targets []trackTarget
		width := 1
		switch c.Property {
		case scene.Translation, scene.Rotation, scene.Scale:
			targets, width = []trackTarget{{c.Node, [...]string{"translation", "rotation", "scale"}[c.Property]}}, c.Width()
		case scene.Visibility:
			w.addVisibility(c.Node)
			asSteps(&c)
			targets = []trackTarget{{scene.None, fmt.Sprintf("/nodes/%d/%s", c.Node, visiblePath)}}
		default:
			for _, node := range w.morphNodes[c.Node] {
				targets = append(targets, trackTarget{node, "weights"})
			}
		}
		for _, target := range targets {
			if !taken[target] && len(c.Values) > 0 {
				taken[target] = true
				tracks = append(tracks, w.track(&c, target, width))
			}
		}
	}
	slices.Reverse(tracks)
	return tracks
}

// pointerTracks is tracks for the parameters.
func (w *writer) pointerTracks(clip *scene.Clip) (tracks []track) {
	taken := map[string]bool{"": true}
	for _, c := range slices.Backward(clip.ParameterChannels) {
		if pointer := w.pointer(w.model.Parameters[c.Parameter]); !taken[pointer] {
			taken[pointer] = true
			tracks = append(tracks, w.track(&c.Channel, trackTarget{scene.None, pointer}, c.Width()))
		}
	}
	slices.Reverse(tracks)
	return tracks
}

// pointer is empty for a parameter of something that has not been written.
func (w *writer) pointer(p scene.Parameter) string {
	list, index, paths := "extensions/"+lightsExtension+"/lights", p.Index, lightPaths
	switch {
	case p.Field.OfCamera():
		list, paths = "cameras", cameraPaths(&w.model.Cameras[p.Index])
	case p.Field.OfMaterial():
		written, isWritten := w.materials[p.Index]
		if !isWritten || !w.hasMapFor(p) {
			return ""
		}
		list, index, paths = "materials", written, materialPaths
	}
	found := slices.IndexFunc(paths, func(path pointerPath) bool { return path.field == p.Field && path.kind == p.Map })
	return fmt.Sprintf("/%s/%d/%s", list, index, paths[found].path)
}

// hasMapFor reports whether the map that a material's parameter belongs to, if it belongs to one, has an image.
func (w *writer) hasMapFor(p scene.Parameter) bool {
	kind, ofMap := map[scene.Field]scene.MapKind{
		scene.NormalScaleField: scene.NormalMap, scene.OcclusionField: scene.LightMap, scene.ClearcoatNormalScaleField: scene.ClearcoatNormalMap,
		scene.TextureOffsetField: p.Map, scene.TextureRotationField: p.Map, scene.TextureScaleField: p.Map,
	}[p.Field]
	image := w.model.Materials[p.Index].Map(kind).Image
	return !ofMap || image != nil && !writing.IsPlaceholder(image)
}

func (w *writer) track(c *scene.Channel, target trackTarget, width int) track {
	t := track{trackTarget: target, width: width, boolean: c.Property == scene.Visibility, interpolation: c.Interpolation, times: slices.Clone(c.Times)}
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
			converted = append(converted, w.value(c.Property, value, target.node, isTangent)...)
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
	if property <= scene.Scale || node == scene.None {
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
