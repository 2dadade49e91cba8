package gltf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// A node of glTF inherits its parent's whole matrix. One that inherits scale in another way is written as two: a
// compensator, which has its translation and undoes the parent's scale, and below that the node, with all of its scale.

// inheritedScales holds, by node, the scale that it has in its own axes, and its parent's that is to be undone first.
type inheritedScales struct{ own, whole, undone []mgl32.Vec3 }

// scalesAt takes each node's scale from its channel, where it has one.
func scalesAt(nodes []scene.Node, channels map[int]*scene.Channel, seconds float32) inheritedScales {
	unit := mgl32.Vec3{1, 1, 1}
	s := inheritedScales{make([]mgl32.Vec3, len(nodes)), make([]mgl32.Vec3, len(nodes)), slices.Repeat([]mgl32.Vec3{unit}, len(nodes))}
	inherited := slices.Clone(s.undone)
	for i, node := range nodes {
		s.own[i] = node.Rest.Scale
		if channels[i] != nil {
			s.own[i] = scaleAt(channels[i], seconds)
		}
		if node.Parent != scene.None && node.ScaleInheritance != scene.InheritMatrix {
			s.undone[i], inherited[i] = s.whole[node.Parent], s.whole[node.Parent]
			if node.ScaleInheritance == scene.CompensateScale {
				inherited[i] = inherited[node.Parent]
			}
		}
		s.whole[i] = mgl32.Diag3(inherited[i]).Mul3x1(s.own[i])
	}
	return s
}

// scaleAt joins the keys of a spline by straight lines.
func scaleAt(c *scene.Channel, seconds float32) mgl32.Vec3 {
	stride := len(c.Values) / len(c.Times)
	value := func(key int) mgl32.Vec3 { return mgl32.Vec3(c.Values[key*stride+(stride-3)/2:]) }
	next, onKey := slices.BinarySearch(c.Times, seconds)
	switch {
	case onKey || next == 0:
		return value(next)
	case next == len(c.Times) || c.Interpolation == scene.Step:
		return value(next - 1)
	}
	share := (seconds - c.Times[next-1]) / (c.Times[next] - c.Times[next-1])
	return value(next - 1).Mul(1 - share).Add(value(next).Mul(share))
}

// differs reports whether plain inheritance would give the node another matrix.
func (s inheritedScales) differs(node int) bool {
	for axis, whole := range s.whole[node] {
		for _, undone := range s.undone[node] {
			if plain := undone * s.own[node][axis]; mgl32.Abs(plain-whole) > 1e-4*mgl32.Abs(whole) {
				return true
			}
		}
	}
	return false
}

func reciprocal(scale mgl32.Vec3) mgl32.Vec3 {
	for axis, factor := range scale {
		scale[axis] = 1
		if mgl32.Abs(factor) > 1e-20 {
			scale[axis] = 1 / factor
		}
	}
	return scale
}

// scaleChannels returns a clip's, by node, and the times at which to sample them. A reciprocal bends between the keys,
// so those include the frames.
func scaleChannels(clip *scene.Clip) (channels map[int]*scene.Channel, times []float32) {
	const mostFrames = 10_000
	channels, times = map[int]*scene.Channel{}, []float32{0}
	for i := range clip.Channels {
		if c := &clip.Channels[i]; c.Property == scene.Scale {
			channels[c.Node] = c
			if len(c.Times) > 1 {
				times = append(times, c.Times...)
			}
		}
	}
	frames := int(min(2*clip.Duration*clip.FrameRate, mostFrames))
	for frame := 1; frame < frames && len(times) > 1; frame++ {
		times = append(times, float32(clip.Duration*float64(frame)/float64(frames)))
	}
	slices.Sort(times)
	return channels, slices.CompactFunc(times, func(a, b float32) bool { return mgl32.Abs(a-b) < 1e-7 })
}

// addCompensators gives one to each node that needs it at rest or in any clip.
func (w *writer) addCompensators() {
	nodes := w.model.Nodes
	if !slices.ContainsFunc(nodes, func(n scene.Node) bool { return n.ScaleInheritance != scene.InheritMatrix }) {
		return
	}
	needed := make([]bool, len(nodes))
	look := func(scales inheritedScales) {
		for i := range nodes {
			needed[i] = needed[i] || scales.differs(i)
		}
	}
	rest := scalesAt(nodes, nil, 0)
	look(rest)
	for i := range w.model.Clips {
		channels, times := scaleChannels(&w.model.Clips[i])
		for _, seconds := range times {
			look(scalesAt(nodes, channels, seconds))
		}
	}
	for i, node := range nodes {
		if !needed[i] {
			continue
		}
		undo := scene.Transform{Translation: node.Rest.Translation, Rotation: mgl32.QuatIdent(), Scale: reciprocal(rest.undone[i])}
		compensator := w.addNode(node.Name+" scale compensation", w.parents[i], undo, undo.Matrix())
		w.parents[i] = compensator
		w.Nodes[i].Translation, w.Nodes[i].Scale = mgl64.Vec3{}, &rest.whole[i]
		w.compensators = append(w.compensators, [2]int{i, compensator})
	}
}

// compensated returns the clip with channels for the compensators, which are then nodes like the model's own.
func (w *writer) compensated(clip *scene.Clip) *scene.Clip {
	if len(w.compensators) == 0 {
		return clip
	}
	made := *clip
	made.Channels = slices.Clone(clip.Channels)
	channels, times := scaleChannels(clip)
	scales := make([]scene.Channel, 0, 2*len(w.compensators))
	for _, pair := range w.compensators {
		for i := range made.Channels {
			if c := &made.Channels[i]; c.Node == pair[0] && c.Property == scene.Translation {
				c.Node = pair[1]
			}
		}
		scales = append(scales, scene.Channel{Node: pair[0], Property: scene.Scale, Times: times}, scene.Channel{Node: pair[1], Property: scene.Scale, Times: times})
	}
	for _, seconds := range times {
		at := scalesAt(w.model.Nodes, channels, seconds)
		for i, pair := range w.compensators {
			undo := reciprocal(at.undone[pair[0]])
			scales[2*i].Values = append(scales[2*i].Values, at.whole[pair[0]][:]...)
			scales[2*i+1].Values = append(scales[2*i+1].Values, undo[:]...)
		}
	}
	made.Channels = append(made.Channels, scales...) // the last channel of a target is the one that counts
	return &made
}
