package format

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/reading"
	"plinth/scene"
)

var strayPointers = reading.Warning("clip-pointers", "Give the materials, lights and cameras the same names and kinds in both files.")

// A parameterJoiner aims a source's animation pointers at the model's materials, lights and cameras of the same names.
// It adds to the model's parameters, which it must own.
type parameterJoiner struct {
	model, source *scene.Model
	known         map[scene.Parameter]int // the model's, with no rest values
	lacking       string                  // a target that the model does not have
}

func newParameterJoiner(model, source *scene.Model) *parameterJoiner {
	j := &parameterJoiner{model: model, source: source, known: map[scene.Parameter]int{}}
	for i, p := range model.Parameters {
		p.Rest = mgl32.Vec4{}
		j.known[p] = i
	}
	return j
}

// channels returns those of one of the source's clips that the model has targets for.
func (j *parameterJoiner) channels(clip int) (joined []scene.ParameterChannel) {
	if j.model.Game != nil { // the engine has no pointers
		return nil
	}
	for _, channel := range j.source.Clips[clip].ParameterChannels {
		p := j.source.Parameters[channel.Parameter]
		name := j.source.TargetName(p)
		wanted := scene.Parameter{Field: p.Field, Index: j.namesake(p, name), Map: p.Map}
		if wanted.Index == scene.None || !j.canChange(wanted, p.Index) {
			j.lacking = name
			continue
		}
		if _, added := j.known[wanted]; !added {
			j.add(wanted, channel.Parameter)
		}
		channel.Parameter = j.known[wanted]
		joined = append(joined, channel)
	}
	return joined
}

func (j *parameterJoiner) report(to *reading.Report) {
	if j.lacking != "" {
		to.Add(strayPointers, j.source.Name, "the model lacks some of what these clips change, such as a property of %q", j.lacking)
	}
}

func targetCount(m *scene.Model, field scene.Field) int {
	switch {
	case field.OfMaterial():
		return len(m.Materials)
	case field.OfCamera():
		return len(m.Cameras)
	}
	return len(m.Lights)
}

// namesake prefers the one in the same place, since names may repeat.
func (j *parameterJoiner) namesake(p scene.Parameter, name string) int {
	count := targetCount(j.model, p.Field)
	if _, unnamed := scene.IndexRef(name); unnamed && count != targetCount(j.source, p.Field) {
		return scene.None
	}
	if p.Index < count && j.model.TargetName(p) == name {
		return p.Index
	}
	for i := range count {
		if j.model.TargetName(scene.Parameter{Field: p.Field, Index: i}) == name {
			return i
		}
	}
	return scene.None
}

// canChange reports whether the model's target has the property, in the same sense as the source's.
func (j *parameterJoiner) canChange(p scene.Parameter, theirs int) bool {
	if p.Field.OfCamera() {
		return j.model.Cameras[p.Index].Orthographic == j.source.Cameras[theirs].Orthographic
	}
	if !p.Field.OfMaterial() {
		return j.model.Lights[p.Index].Kind == j.source.Lights[theirs].Kind
	}
	m := &j.model.Materials[p.Index]
	switch {
	case m.Equation != j.source.Materials[theirs].Equation:
		return false
	case p.Field.OfPhysical():
		return m.Physical != nil
	case p.Field >= scene.TextureOffsetField:
		return m.Map(p.Map) != nil && m.Map(p.Map).Image != nil
	}
	return true
}

// add gives the model a parameter with its own rest value, and the others that make one product with it. The model keeps
// only the product, so the source's parameter says how to split it.
func (j *parameterJoiner) add(wanted scene.Parameter, theirs int) {
	addFrom := func(first scene.Field, rests ...mgl32.Vec4) {
		for i, rest := range rests {
			p := scene.Parameter{Field: first + scene.Field(i), Index: wanted.Index, Map: wanted.Map}
			j.known[p] = len(j.model.Parameters)
			p.Rest = rest
			j.model.Parameters = append(j.model.Parameters, p)
		}
	}
	theirRest := func(field scene.Field) mgl32.Vec4 {
		return j.source.Parameters[theirs+int(field)-int(wanted.Field)].Rest
	}
	switch wanted.Field {
	case scene.EmissiveFactorField, scene.EmissiveStrengthField:
		factor, strength := theirRest(scene.EmissiveFactorField), theirRest(scene.EmissiveStrengthField)[0]
		if emission := j.model.Materials[wanted.Index].Emission.Vec4(0); emission != factor.Mul(strength) {
			strength = max(strength, 1)
			factor = emission.Mul(1 / strength)
		}
		addFrom(scene.EmissiveFactorField, factor, mgl32.Vec4{strength})
	case scene.TextureOffsetField, scene.TextureRotationField, scene.TextureScaleField:
		offset, rotation, scale := theirRest(scene.TextureOffsetField), theirRest(scene.TextureRotationField), theirRest(scene.TextureScaleField)
		own := mgl32.Ident3()
		if transform := j.model.Materials[wanted.Index].Map(wanted.Map).Transform; transform != nil {
			own = *transform
		}
		if own != scene.UVTransform(offset.Vec2(), rotation[0], scale.Vec2()) {
			offset, rotation, scale = splitUVTransform(own)
		}
		addFrom(scene.TextureOffsetField, offset, rotation, scale)
	default:
		atRest := scene.Animated{Materials: j.model.Materials, Lights: j.model.Lights, Cameras: j.model.Cameras}
		addFrom(wanted.Field, atRest.Value(wanted))
	}
}

// splitUVTransform is the inverse of scene.UVTransform. A mirror goes into the scale of v.
func splitUVTransform(m mgl32.Mat3) (offset, rotation, scale mgl32.Vec4) {
	u, v := m.Col(0).Vec2(), m.Col(1).Vec2()
	scale = mgl32.Vec4{u.Len(), float32(math.Copysign(float64(v.Len()), float64(m.Det())))}
	return m.Col(2).Vec2().Vec4(0, 0), mgl32.Vec4{float32(math.Atan2(float64(-u[1]), float64(u[0])))}, scale
}
