package retarget

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/rig"
	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// Carry returns a clip of the source as one of the target.
func (p *Plan) Carry(clip *scene.Clip) scene.Clip {
	// Scales are carried apart, so that they are not also taken for longer bones.
	rigid := *clip
	rigid.Channels = slices.DeleteFunc(slices.Clone(clip.Channels), func(c scene.Channel) bool {
		return c.Property != scene.Translation && c.Property != scene.Rotation
	})
	motion := p.source.SampleAt(&rigid, rig.FrameTimes(&rigid, max(len(p.source.Rest), len(p.target.Rest))))
	poses := make([]rig.Pose, len(motion.Poses))
	for frame, source := range motion.Poses {
		for node := range source {
			source[node] = p.sourceSpace.Mul(source[node])
		}
		poses[frame] = make(rig.Pose, len(p.links))
		p.solve(poses[frame], source, &correction{})
	}
	if p.bodies != nil && p.legsAreLinked() {
		for frame, fix := range p.plantFeet(motion, poses) {
			p.solve(poses[frame], motion.Poses[frame], &fix)
		}
	}
	carried := *clip
	carried.Channels, carried.ParameterChannels = nil, nil
	for node, l := range p.links {
		if l.from != scene.None || l.placement != attached || l.anchor != p.target.Parent(node) {
			carried.Channels = append(carried.Channels, p.channelsOf(node, motion.Times, poses)...)
		}
	}
	carried.Channels = append(carried.Channels, p.otherChannels(clip)...)
	return carried
}

// solve poses the target in the plan's space.
func (p *Plan) solve(dst, source rig.Pose, fix *correction) {
	for _, node := range p.order {
		l := &p.links[node]
		anchor := p.targetSpace
		if l.anchor != scene.None {
			anchor = dst[l.anchor]
		}
		frame := anchor.Mul(l.rest)
		if l.from != scene.None {
			frame.Rotation = source[l.from].Rotation.Mul(l.axes)
			if l.part > 0 {
				frame.Rotation = rig.Slerp(frame.Rotation, source[l.second.from].Rotation.Mul(l.second.axes), l.part)
			}
			frame.Rotation = fix.applyTo(node, frame.Rotation)
		}
		switch l.placement {
		case attached:
		case absolute:
			frame.Position = source[l.from].Position.Mul(p.scale)
		case copied, shifted:
			above := p.links[l.anchor]
			offset := source[above.from].Local(source[l.from]).Position
			start := anchor.Position
			if l.placement == shifted {
				offset, start = offset.Sub(p.source.Offset(above.from, l.from)), frame.Position
			}
			frame.Position = start.Add(source[above.from].Rotation.Rotate(offset).Mul(p.scale))
		case atPelvis:
			frame.Position = p.bodies.source.Pelvis(source).Mul(p.scale).Add(fix.shift).Sub(frame.Rotation.Rotate(p.bodies.pelvisOffset))
		case travelling:
			frame.Position = frame.Position.Add(rig.Level(source[p.bodies.sourceRoot].Position.Sub(p.bodies.sourceRootRest)).Mul(p.scale))
		}
		dst[node] = frame
	}
}

// channelsOf turns a node's frames into keys. The matrices around its rigid frame hold the scales and mirrors of the rest
// pose, which the keys have to work under.
func (p *Plan) channelsOf(node int, times []float32, poses []rig.Pose) (channels []scene.Channel) {
	t, parent := p.target, p.target.Parent(node)
	parentMatrix, parentRest := linear(&t.Root), mgl64.QuatIdent()
	var parentShift mgl64.Vec3
	if parent != scene.None {
		parentMatrix, parentRest = linear(&t.RestMatrices[parent]), t.Rest[parent].Rotation
	} else {
		parentShift = vecmath.To64(t.Root.Col(3).Vec3())
	}
	before := inverse(parentMatrix).Mul3(parentRest.Mat4().Mat3())
	after := t.Rest[node].Rotation.Conjugate().Mat4().Mat3().Mul3(linear(&t.RestMatrices[node]))
	rest := t.Model.Nodes[node].Rest
	axis := func(i int) mgl64.Vec3 { return after.Col(i).Mul(math.Copysign(1, float64(rest.Scale[i]))) }
	y, z := axis(1), axis(2)

	rotations := scene.Channel{Node: node, Property: scene.Rotation, Times: times, Values: make([]float32, 0, 4*len(times))}
	translations := scene.Channel{Node: node, Property: scene.Translation, Times: times}
	moves := p.links[node].placement != attached || p.links[node].anchor != parent
	previous := mgl64.Quat{W: float64(rest.Rotation.W), V: vecmath.To64(rest.Rotation.V)}
	for _, pose := range poses {
		above := p.targetSpace
		if parent != scene.None {
			above = pose[parent]
		}
		local := above.Local(pose[node])
		q := rig.RotationOf(before.Mul3x1(local.Rotation.Rotate(y)), before.Mul3x1(local.Rotation.Rotate(z)))
		if q.Dot(previous) < 0 {
			q = q.Scale(-1)
		}
		previous = q
		rotations.Values = append(rotations.Values, float32(q.V[0]), float32(q.V[1]), float32(q.V[2]), float32(q.W))
		if moves {
			v := vecmath.To32(before.Mul3x1(local.Position.Sub(parentShift)))
			translations.Values = append(translations.Values, v[:]...)
		}
	}
	channels = append(channels, withoutRepeats(rotations, 1e-6))
	if moves {
		tolerance := float32(1e-5 * t.Size * before.Col(0).Len())
		translations = withoutRepeats(translations, tolerance)
		if len(translations.Times) > 1 || mgl32.Vec3(translations.Values).Sub(rest.Translation).Len() > tolerance {
			channels = append(channels, translations)
		}
	}
	return channels
}

func linear(m *mgl32.Mat4) (wide mgl64.Mat3) {
	for i, v := range m.Mat3() {
		wide[i] = float64(v)
	}
	return wide
}

// inverse also takes a matrix of a very small scale, which mathgl calls singular.
func inverse(m mgl64.Mat3) mgl64.Mat3 {
	size := m.Col(0).Len()
	if size == 0 {
		return mgl64.Mat3{}
	}
	return m.Mul(1 / size).Inv().Mul(1 / size)
}

// withoutRepeats leaves one key of a channel that never changes.
func withoutRepeats(c scene.Channel, tolerance float32) scene.Channel {
	width := c.Width()
	for i, value := range c.Values {
		if mgl32.Abs(value-c.Values[i%width]) > tolerance {
			return c
		}
	}
	c.Times, c.Values = c.Times[:1], slices.Clone(c.Values[:width])
	return c
}

// otherChannels carries morph weights and visibility by name and, unless the rigs are unlike, scales.
func (p *Plan) otherChannels(clip *scene.Clip) (channels []scene.Channel) {
	for _, c := range clip.Channels {
		namesake := p.namesakes[c.Node]
		switch {
		case c.Property == scene.Scale && p.bodies == nil:
			for node, l := range p.links {
				if l.from == c.Node {
					channels = p.appendScale(channels, c, node)
				}
			}
		case namesake == scene.None:
		case c.Property == scene.Visibility, c.Property == scene.MorphWeights && c.Width() == p.morphTargets(namesake):
			c.Node = namesake
			channels = append(channels, c)
		}
	}
	return channels
}

func (p *Plan) morphTargets(node int) (count int) {
	for _, part := range p.target.Model.Parts {
		if part.Node == node {
			count = max(count, len(p.target.Model.Meshes[part.Mesh].Targets))
		}
	}
	return count
}

// appendScale stretches each axis of a node as the source stretches its nearest one.
func (p *Plan) appendScale(channels []scene.Channel, c scene.Channel, node int) []scene.Channel {
	sourceRest, targetRest := p.source.Model.Nodes[c.Node].Rest.Scale, p.target.Model.Nodes[node].Rest.Scale
	values := make([]float32, len(c.Values))
	for axis := range 3 {
		var unit mgl64.Vec3
		unit[axis] = 1
		nearest := rig.NearestAxis(p.links[node].axes.Rotate(unit))
		from := slices.IndexFunc(nearest[:], func(v float64) bool { return v != 0 })
		if from < 0 || sourceRest[from] == 0 {
			return channels
		}
		for key := 0; key < len(values); key += 3 {
			values[key+axis] = c.Values[key+from] / sourceRest[from] * targetRest[axis]
		}
	}
	c.Node, c.Values = node, values
	if c.Interpolation != scene.Cubic {
		c = withoutRepeats(c, 1e-5*targetRest.Len())
	}
	if len(c.Values) == 3 && mgl32.Vec3(c.Values).Sub(targetRest).Len() < 1e-4*targetRest.Len() {
		return channels
	}
	return append(channels, c)
}
