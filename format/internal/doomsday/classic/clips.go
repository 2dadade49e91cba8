package classic

import (
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/doomsday/ded"
	"plinth/scene"
)

// next returns the Model that one of a state's blends toward, or nil.
func (l *loader) next(s *state, index int) *ded.Model {
	const maxSearched = 20
	if index+1 < len(s.models) {
		return s.models[index+1]
	}
	if s.followsWorldTime() {
		return s.models[0]
	}
	after := l.byName[s.next]
	if after == nil || s.tics <= 0 {
		return nil
	}
	// A blend that spans several states ends where one begins anew.
	for n, ahead := 0, after; s.models[index].Range[1] < 1 && n < maxSearched && ahead != nil; n, ahead = n+1, l.byName[ahead.next] {
		if ahead.models[0].Range[0] == 0 {
			return ahead.models[0]
		}
	}
	return after.models[0]
}

// blends reports whether a submodel blends toward another Model's: only if that has the same number and file.
func (l *loader) blends(from, to *ded.Model, slot int) bool {
	if to == nil || slot >= min(len(to.Submodels), len(from.Submodels)) || (from.Flags^from.Submodels[slot].Flags)&ded.NoInterpolation != 0 {
		return false
	}
	a, b := l.shown[from][slot].part, l.shown[to][slot].part
	return a != nil && b != nil && a.file == b.file
}

func (l *loader) nextFrame(from, to *ded.Model, slot int) int {
	if l.blends(from, to, slot) {
		from = to
	}
	return l.shown[from][slot].frame
}

// placement returns a Model's scale and offset. Its heights are in the map's units, which the engine stretches.
func (l *loader) placement(m *ded.Model) (scale, offset mgl32.Vec3) {
	scale, offset = m.Scale, m.Offset
	offset[2] *= scene.MapStretch
	height := m.Resize
	if timing := l.model.Game.Timing; height == 0 && m.Flags&ded.Autoscale != 0 && timing != nil {
		height = float32(timing.Height) // the engine takes the sprite's, which is not at hand
	}
	if first := l.shown[m][0]; height > 0 && first.part != nil {
		if low, high := first.part.file.heightRange(first.frame); high > low {
			factor := scene.MapStretch * height / (high - low)
			scale = mgl32.Vec3{factor, factor, factor}
			offset[2] -= low * factor
		}
	}
	return scale, offset
}

func (f *modelFile) heightRange(frame int) (low, high float32) {
	box := scene.EmptyBounds()
	for v, point := range f.mesh.Positions {
		if offsets := f.mesh.Targets[frame].Positions; len(offsets) > 0 {
			point = point.Add(offsets[v])
		}
		box.Add(point)
	}
	return box.Min[2], box.Max[2]
}

// rest makes a Model the rest pose.
func (l *loader) rest(m *ded.Model) {
	nodes, body := l.model.Nodes, scene.Identity()
	body.Scale, body.Translation = l.placement(m)
	for _, node := range l.bodies {
		nodes[node] = scene.NewNode(nodes[node].Name, 0, body)
	}
	for _, p := range l.parts {
		node := &nodes[p.node]
		node.Morph = make([]float32, len(p.frames))
		node.Hidden = !l.draws(m, p)
		if !node.Hidden {
			node.Morph[p.target(l.shown[m][p.slot].frame)] = 1
			node.Rest.Translation = m.Submodels[p.slot].Offset
			node.Matrix = node.Rest.Matrix()
		}
	}
}

func (l *loader) draws(m *ded.Model, p *part) bool {
	return p.slot < len(m.Submodels) && l.shown[m][p.slot].part == p
}

// A key is one moment of a state: a Model, and how far it has blended toward another.
type key struct {
	from, to *ded.Model
	weight   float32
}

// keys returns the beginning and the end of each of a state's Models. One that never ends has only its first pose.
func (l *loader) keys(s *state) (keys []key, times []float32) {
	seconds := float32(s.seconds())
	if seconds == 0 {
		return []key{{from: s.models[0]}}, []float32{0}
	}
	for i, m := range s.models {
		start, end := m.Inter, float32(1)
		if i+1 < len(s.models) {
			end = s.models[i+1].Inter
		}
		weights := [2]float32{0, 1}
		if m.Range != weights && !s.followsWorldTime() {
			length := m.Range[1] - m.Range[0]
			weights = [2]float32{mgl32.Clamp(m.Range[0]+start*length, 0, 1), mgl32.Clamp(m.Range[0]+end*length, 0, 1)}
		}
		if end < 1 {
			end = start + 0.9999*(end-start) // the next Model begins with a jump, and two keys cannot share a time
		}
		keys = append(keys, key{m, l.next(s, i), weights[0]}, key{m, l.next(s, i), weights[1]})
		times = append(times, start*seconds, end*seconds)
	}
	return keys, times
}

func (l *loader) clip(s *state) (scene.Clip, error) {
	keys, times := l.keys(s)
	clip := scene.Clip{Name: s.name, Duration: s.seconds(), FrameRate: ticsPerSecond}
	var scales, offsets []float32
	for _, k := range keys {
		scale, offset := l.placement(k.from)
		if l.blends(k.from, k.to, 0) {
			toScale, toOffset := l.placement(k.to)
			scale = scale.Add(toScale.Sub(scale).Mul(k.weight))
			offset = offset.Add(toOffset.Sub(offset).Mul(k.weight))
		}
		scales = append(scales, scale[:]...)
		offsets = append(offsets, offset[:]...)
	}
	for _, node := range slices.Sorted(maps.Values(l.bodies)) {
		clip.Channels = append(clip.Channels,
			scene.Channel{Node: node, Property: scene.Scale, Times: times, Values: slices.Clone(scales)},
			scene.Channel{Node: node, Property: scene.Translation, Times: times, Values: slices.Clone(offsets)})
	}
	for _, p := range l.parts {
		const numbersInChannels = 64
		if err := l.spend(numbersInChannels + len(keys)*len(p.frames)); err != nil {
			return clip, err
		}
		clip.Channels = l.appendPartChannels(clip.Channels, p, keys, times)
	}
	return clip, nil
}

func (l *loader) appendPartChannels(channels []scene.Channel, p *part, keys []key, times []float32) []scene.Channel {
	visible, offsets, weights := make([]float32, len(keys)), make([]float32, 3*len(keys)), make([]float32, len(p.frames)*len(keys))
	drawn := false
	for i, k := range keys {
		if !l.draws(k.from, p) {
			continue
		}
		drawn = true
		visible[i] = 1
		copy(offsets[3*i:], k.from.Submodels[p.slot].Offset[:])
		row := weights[i*len(p.frames):]
		row[p.target(l.shown[k.from][p.slot].frame)] += 1 - k.weight
		row[p.target(l.nextFrame(k.from, k.to, p.slot))] += k.weight
	}
	if hiddenAtRest := l.model.Nodes[p.node].Hidden; hiddenAtRest == drawn || drawn && slices.Contains(visible, 0) {
		channels = append(channels, scene.Channel{Node: p.node, Property: scene.Visibility, Interpolation: scene.Step, Times: times, Values: visible})
	}
	if !drawn {
		return channels
	}
	return append(channels,
		scene.Channel{Node: p.node, Property: scene.Translation, Times: times, Values: offsets},
		scene.Channel{Node: p.node, Property: scene.MorphWeights, Times: times, Values: weights})
}
