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

func newFrameUniforms(view *scene.View, projection mgl32.Mat4) frameUniforms {
	camera, axes := view.Camera, view.Camera.Axes()
	u := frameUniforms{
		viewProjection: projection.Mul4(camera.View()),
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
