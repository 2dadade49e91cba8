package renderer

import (
	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// frameUniforms has the layout of shaders/frame.glsl.
type frameUniforms struct {
	viewProjection mgl32.Mat4
	cameraAxes     mgl32.Mat4
	eye            mgl32.Vec4
	lightRig
	fogPlane, fogTint, fogExtent mgl32.Vec4
}

// A lightRig is an instance's lighting, as the shaders take it.
type lightRig struct {
	ambient mgl32.Vec4
	vectors [scene.LightCount]mgl32.Vec4
	colors  [scene.LightCount]mgl32.Vec4
}

func newFrameUniforms(view *scene.View, aspect float32, visible scene.Bounds) frameUniforms {
	camera, axes := view.Camera, view.Camera.Axes()
	u := frameUniforms{
		viewProjection: camera.Projection(aspect, visible).Mul4(camera.View()),
		cameraAxes:     axes.Mat4(), eye: camera.Eye().Vec4(1), lightRig: newLightRig(view),
	}
	if camera.Orthographic {
		u.eye = axes.Col(2).Vec4(0)
	}
	if view.Fog.On {
		forward := axes.Col(2).Mul(-1)
		u.fogPlane = forward.Vec4(-forward.Dot(camera.Eye()))
		u.fogTint = view.Fog.Color.Vec4(1)
		u.fogExtent = mgl32.Vec4{view.Fog.Start, 1 / max(view.Fog.Length, 1e-9)}
	}
	return u
}

func newLightRig(view *scene.View) lightRig {
	rig := lightRig{ambient: view.Lighting.Ambient.Vec4(1)}
	if view.FlipGreen {
		rig.ambient[3] = -1
	}
	for i, light := range view.Lighting.Lights {
		rig.vectors[i] = mgl32.Vec4{0, 1, 0, 0}
		if !light.On {
			continue
		}
		rig.colors[i] = light.Color.Mul(light.Intensity).Vec4(0)
		if !light.Point {
			rig.vectors[i] = view.LightDirection(i).Vec4(0)
			continue
		}
		rig.vectors[i] = light.Position.Vec4(1)
		if light.Range > 0 {
			rig.colors[i][3] = 1 / (light.Range * light.Range)
		}
	}
	return rig
}

// lightRigOf takes the view by value, to give it the instance's lighting.
func lightRigOf(instance *Instance, view scene.View) lightRig {
	if instance.Lighting != nil {
		view.Lighting = *instance.Lighting
	}
	if game := instance.Model.source.Game; game != nil && game.Fullbright {
		view.Lighting.Ambient = mgl32.Vec3{1, 1, 1}
	}
	return newLightRig(&view)
}

func (rig *lightRig) features() (needed features) {
	for _, vector := range rig.vectors {
		needed |= pointLights.when(vector[3] != 0)
	}
	return needed
}

// A uniformBuffer holds the frame's uniforms.
type uniformBuffer struct {
	frameUniforms
	buffer  gpu.Buffer
	staging []frameUniforms // apart from any Go pointer, as cgo wants it
}

func (u *uniformBuffer) set(values frameUniforms) {
	u.frameUniforms = values
	u.staging = append(u.staging[:0], values)
	gpu.Stream(&u.buffer, u.staging)
	gl.BindBufferBase(gl.UNIFORM_BUFFER, gpu.FrameBinding, u.buffer.ID)
}

func (u *uniformBuffer) setLights(rig *lightRig) {
	if u.lightRig != *rig {
		u.lightRig = *rig
		u.set(u.frameUniforms)
	}
}
