package renderer

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
	"plinth/renderer/internal/ibl"
	"plinth/scene"
)

// A backdropPass draws the background, with the floor's grid and shadow.
type backdropPass struct {
	*frameState
	shadow *contactShadowPass
}

func (p *backdropPass) features() features {
	return grid.when(p.frame.hasFloor() && p.frame.Show&scene.Grid != 0) |
		(shadow | p.added&(castShadows|accumulated)).when(p.shadow.current) |
		lightPool.when(p.shadow.current && p.frame.Background.Kind == scene.Backdrop && p.frame.Environment.Panorama != nil && !p.frame.Lighting.Game) |
		(environment | detailed | p.frame.toneCurve()).when(p.frame.showsEnvironment())
}

func (p *backdropPass) isPlain() bool {
	kind := p.frame.Background.Kind
	return (kind == scene.Solid || kind == scene.Transparent) && p.features() == 0
}

var transparent mgl32.Vec4

// solidColor is transparent for any other kind of background.
func solidColor(background scene.Background) mgl32.Vec4 {
	if background.Kind != scene.Solid {
		return transparent
	}
	return background.Color.Vec4(1)
}

func (p *backdropPass) draw() {
	if p.isPlain() {
		gpu.Clear(solidColor(p.frame.Background))
		return
	}
	p.shade(p.features(), gpu.Replace)
}

func (p *backdropPass) shade(wanted features, state gpu.BlendDepthState) {
	program := p.programs.Use(fullscreenProgram("backdrop.frag.glsl", wanted))
	if program == nil {
		return
	}
	camera, floor := p.frame.Camera, p.frame.Floor
	halfHeight := camera.HalfHeight()
	if !camera.Orthographic {
		halfHeight /= camera.Distance
	}
	program.SetVec4("uSolid", solidColor(p.frame.Background))
	program.SetVec2("uHalfExtent", halfHeight*p.target.framebuffer.Aspect(), halfHeight)
	program.SetVec3("uEyeOffset", camera.Eye().Sub(floor.Center))
	program.SetVec4("uFloor", mgl32.Vec4{floor.Radius, floor.Spacing(), floor.Center[0], floor.Center[2]})
	if wanted&environment != 0 {
		blur := mgl32.Clamp(p.frame.Environment.Blur, 0, 1)
		program.SetFloat("uBlur", blur)
		if blur == 0 {
			p.environments.bindBackground()
		}
	}
	turn := mgl32.Rotate2D(mgl32.DegToRad(floor.Turn))
	program.SetVec4("uPassing", mgl32.Vec4{turn[0], turn[1], floor.Scroll[0], floor.Scroll[1]})
	if wanted&shadow != 0 {
		program.SetVec3("uFloorCenter", floor.Center)
		center := p.shadow.center.Sub(floor.Center)
		p.shadow.image.Color.Bind(gpu.ImageUnit)
		program.SetVec3("uShadowBox", mgl32.Vec3{center[0], center[2], p.shadow.halfSide})
	}
	if wanted&castShadows != 0 {
		p.setFloorShadows(program)
	}
	p.drawFullscreen(state)
}

// setFloorShadows weighs each shadow by what its source gives the middle of the floor.
func (p *backdropPass) setFloorShadows(program *gpu.Program) {
	light := &p.illumination
	ambient := ibl.Luminance(p.frame.Lighting.Ambient)
	fromAbove := light.harmonics[0].Add(light.harmonics[2]).Add(light.harmonics[8].Mul(2))
	whole := ambient * ibl.Luminance(fromAbove.Vec3())
	var storage [2 * shadowCount]float32
	shadows := storage[:0]
	for i, vector := range light.shadowVectors[:light.shadowEnd] {
		toSource := vector.Vec3().Sub(p.frame.Floor.Center.Mul(vector[3]))
		if toSource[1] <= 0 {
			continue
		}
		strength := ibl.Luminance(light.shadowSources[i].Vec3()) * toSource[1] / toSource.Len()
		if i < scene.LightCount {
			whole += strength
		} else {
			strength *= ambient
		}
		if strength > 0 && light.shadowFilters[i][3] != scene.None {
			shadows = append(shadows, float32(i), strength)
		}
	}
	for i := 1; i < len(shadows); i += 2 {
		shadows[i] /= whole
	}
	program.SetVectors("uFloorShadows", 2, storage[:])
	program.SetInt("uFloorShadowCount", len(shadows)/2)
}
