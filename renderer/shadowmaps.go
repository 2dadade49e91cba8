package renderer

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
	"plinth/renderer/internal/ibl"
	"plinth/scene"
)

const (
	// shadowCount is the lights, and then the sources in the environment.
	shadowCount = 16
	// minCastingShare is how strong a light must be, against the strongest, to cast a shadow in a single frame.
	minCastingShare = 0.6
	// rigLightRadius gives a rig's lights a size, in radians, when frames are accumulated.
	rigLightRadius = 0.09
)

// A shadowMapPass draws the models' depth as each source of light sees it.
type shadowMapPass struct {
	*frameState
	layers gpu.DepthLayers
	// wanted has the frame's projections, and drawn those that the layers hold of the present poses.
	wanted []mgl32.Mat4
	drawn  [shadowCount]mgl32.Mat4
}

func (p *shadowMapPass) invalidate() { clear(p.drawn[:]) }

// A lightView is where a shadow map is drawn from.
type lightView struct {
	viewProjection mgl32.Mat4
	side           float32 // of what it shows, where w is 1
}

// mapSide is smaller where there are many maps, and where each texel is dear.
func (p *shadowMapPass) mapSide() int {
	side := 2048
	if p.accumulating {
		side /= 2
	}
	if p.software {
		side /= 2
	}
	return side
}

// plan chooses the sources that cast shadows, and fits a map to each.
func (p *shadowMapPass) plan() {
	light := &p.illumination
	p.wanted = p.wanted[:0]
	for i := range light.shadowFilters {
		light.shadowFilters[i][3] = scene.None
	}
	casters := p.casterBounds()
	if p.added&castShadows == 0 || casters.Empty() || casters.Radius() == 0 {
		return
	}
	p.planLightShadows(casters)
	p.planEnvironmentShadows(casters)
}

// planLightShadows serves the first instance's rig. Instances with other lights get no shadows from those.
func (p *shadowMapPass) planLightShadows(casters scene.Bounds) {
	light, rig := &p.illumination, &p.list.lightRigs[0]
	light.shadowEnd = scene.LightCount
	var strongest float32
	for i := range scene.LightCount {
		light.shadowVectors[i], light.shadowSources[i] = rig.vectors[i], rig.colorAt(i, casters.Center()).Vec4(0)
		strongest = max(strongest, ibl.Luminance(light.shadowSources[i].Vec3()))
	}
	for i, vector := range rig.vectors {
		strength := ibl.Luminance(light.shadowSources[i].Vec3())
		if strength <= 0 || !p.accumulating && strength < minCastingShare*strongest {
			continue
		}
		radius := float32(0.004)
		if p.accumulating {
			radius /= 2
		}
		if vector[3] == 0 {
			p.addShadow(i, viewAlong(p.jitteredLight(vector.Vec3()), casters), radius)
		} else if view, possible := viewFrom(vector.Vec3(), rig.cones[i], casters); possible {
			p.addShadow(i, view, radius)
		}
	}
}

// jitteredLight moves a rig's light over a disc from frame to frame, which softens its shadow with distance.
func (p *shadowMapPass) jitteredLight(toLight mgl32.Vec3) mgl32.Vec3 {
	if !p.accumulating || !p.frame.Lighting.AnyOn() {
		return toLight
	}
	random := p.illumination.random
	sin, cos := math.Sincos(2 * math.Pi * float64(random[1]))
	radius := rigLightRadius * math.Sqrt(float64(random[0]))
	return axesAround(toLight).Mul3x1(mgl32.Vec3{float32(radius * cos), float32(radius * sin), 1}).Normalize()
}

func (p *shadowMapPass) planEnvironmentShadows(casters scene.Bounds) {
	light := &p.illumination
	add := func(source ibl.Source, radius float32) {
		toSource := mgl32.Rotate3DY(mgl32.DegToRad(p.frame.Environment.Rotation)).Mul3x1(source.Direction)
		i := int(light.shadowEnd)
		light.shadowVectors[i], light.shadowSources[i] = toSource.Vec4(0), source.Color.Vec4(source.SolidAngle)
		p.addShadow(i, viewAlong(toSource, casters), radius)
		light.shadowEnd++
	}
	switch {
	case p.accumulating:
		const count = shadowCount - scene.LightCount
		sampled := light.environment
		if sampled == nil {
			sampled = evenEnvironment()
		}
		for i := range count {
			add(sampled.Sample(i, count, light.random[0]), 0.001)
		}
	case light.environment != nil && p.added&environment != 0:
		for _, key := range light.environment.Keys {
			// The penumbra is that of a caster a tenth of the model away.
			add(key, 0.002+0.1*float32(math.Sqrt(float64(key.SolidAngle)/math.Pi)))
		}
	}
}

// addShadow takes the filter's radius as a share of the map's side.
func (p *shadowMapPass) addShadow(index int, view lightView, radius float32) {
	light := &p.illumination
	light.shadowMatrices[index] = mgl32.Translate3D(0.5, 0.5, 0.5).Mul4(mgl32.Scale3D(0.5, 0.5, 0.5)).Mul4(view.viewProjection)
	light.shadowFilters[index] = mgl32.Vec4{view.side, radius, 1 / float32(p.mapSide()), float32(len(p.wanted))}
	p.wanted = append(p.wanted, view.viewProjection)
}

// axesAround returns a right-handed frame whose third axis is given.
func axesAround(back mgl32.Vec3) mgl32.Mat3 {
	up := mgl32.Vec3{0, 1, 0}
	if mgl32.Abs(back[1]) > 0.99 {
		up = mgl32.Vec3{0, 0, 1}
	}
	right := up.Cross(back).Normalize()
	return mgl32.Mat3FromCols(right, back.Cross(right), back)
}

func viewMatrix(eye, back mgl32.Vec3) mgl32.Mat4 {
	return axesAround(back).Transpose().Mat4().Mul4(mgl32.Translate3D(eye.Mul(-1).Elem()))
}

func viewAlong(toLight mgl32.Vec3, casters scene.Bounds) lightView {
	view := viewMatrix(casters.Center(), toLight)
	size := casters.Transformed(&view).Size()
	half, depth := 0.52*max(size[0], size[1], 0.01*size[2]), 1.05*casters.Radius()
	return lightView{mgl32.Ortho(-half, half, -half, half, -depth, depth).Mul4(view), 2 * half}
}

// viewFrom fails for a light among the casters that shines all around, which one map cannot cover.
func viewFrom(position mgl32.Vec3, cone mgl32.Vec4, casters scene.Bounds) (lightView, bool) {
	const widest = 1.25 // radians from the axis
	back, radius := position.Sub(casters.Center()), casters.Radius()
	distance := back.Len()
	halfAngle := math.Pi / 2
	if distance > radius {
		halfAngle = math.Asin(float64(radius / distance))
	}
	if cone != noCone {
		if outer := math.Acos(float64(mgl32.Clamp(-cone[3]/cone.Vec3().Len(), -1, 1))); outer < halfAngle {
			back, halfAngle = cone.Vec3(), max(outer, 1e-3)
		}
	}
	if halfAngle > widest {
		return lightView{}, false
	}
	near := max(0.5*(distance-radius), 0.01*radius)
	projection := mgl32.Perspective(float32(2*halfAngle), 1, near, distance+radius)
	return lightView{projection.Mul4(viewMatrix(position, back.Normalize())), float32(2 * math.Tan(halfAngle))}, true
}

// draw draws those that have changed. It pauses the frame once it has used up the step's triangles.
func (p *shadowMapPass) draw() {
	if p.added&castShadows == 0 {
		return
	}
	kept, err := p.layers.Ensure(p.mapSide(), max(1, len(p.wanted)))
	if !kept {
		p.invalidate()
	}
	if p.failed(err) {
		return
	}
	p.layers.Bind()
	for layer, viewProjection := range p.wanted {
		if p.drawn[layer] == viewProjection {
			continue
		}
		// Over many maps, a translucent surface casts a shadow as often as it is opaque.
		minAlpha := float32(0.5)
		if p.accumulating {
			minAlpha = float32(math.Mod(float64(p.illumination.random[1])+0.618034*float64(layer), 1))
		}
		p.uniforms.set(frameUniforms{viewProjection: viewProjection})
		p.layers.DrawTo(layer)
		p.triangleBudget -= p.drawDepth(fromLight, minAlpha).Triangles
		p.drawn[layer] = viewProjection
		if p.triangleBudget < 0 {
			p.paused = true
			return
		}
	}
}
