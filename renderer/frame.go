package renderer

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A Frame is all that one picture shows.
type Frame struct {
	Instances []Instance
	scene.View
	// SamePose promises that the instances and the floor are as in the frame before, so the shadow can stay.
	SamePose bool
	// Scale multiplies the widths of lines and the size of letters, for a dense screen. 0 counts as 1.
	Scale float32
}

// An Instance is a model as it stands. A model can be in a frame many times.
type Instance struct {
	Model     *Model
	Pose      *scene.Pose
	Materials *scene.MaterialState
	// Copies are further poses of the model, without deformers. They are drawn by the same calls.
	Copies []*scene.Pose
	// Ghost, where its alpha is above 0, makes the instance a see-through figure of that colour and opacity, with no
	// shadow and no overlays.
	Ghost mgl32.Vec4
	Marks scene.Marks
	// Boxes holds, by part, the box around its posed vertices, for the overlays that show boxes. Without it they are loose.
	Boxes []scene.Bounds
}

func (i Instance) ghost() bool { return i.Ghost[3] > 0 }

// features returns those that the frame adds to every draw.
func (f *Frame) features() (added features) {
	switch f.Shading {
	case scene.UnlitShading:
		return unlit
	case scene.NormalShading:
		return showNormals
	}
	for _, light := range f.Lighting.Lights {
		if light.On && light.Point {
			added |= pointLights
		}
	}
	return added | fog.when(f.Fog.On)
}

// frameBlock has the layout of shaders/frame.glsl.
type frameBlock struct {
	viewProjection               mgl32.Mat4
	cameraAxes                   mgl32.Mat4
	eye                          mgl32.Vec4
	ambient                      mgl32.Vec4
	lightVector                  [scene.LightCount]mgl32.Vec4
	lightColor                   [scene.LightCount]mgl32.Vec4
	fogPlane, fogTint, fogExtent mgl32.Vec4
}

func newFrameBlock(frame *Frame, aspect float32, visible scene.Bounds) frameBlock {
	camera, axes := frame.Camera, frame.Camera.Axes()
	block := frameBlock{
		viewProjection: camera.Projection(aspect, visible).Mul4(camera.View()),
		cameraAxes:     axes.Mat4(), eye: camera.Eye().Vec4(1), ambient: frame.Lighting.Ambient.Vec4(1),
	}
	if camera.Orthographic {
		block.eye = axes.Col(2).Vec4(0)
	}
	if f, ahead := frame.Fog, axes.Col(2).Mul(-1); f.On {
		block.fogPlane, block.fogTint, block.fogExtent = ahead.Vec4(-ahead.Dot(camera.Eye())), f.Color.Vec4(1), mgl32.Vec4{f.Start, 1 / max(f.Length, 1e-9)}
	}
	for _, instance := range frame.Instances {
		if game := instance.Model.source.Game; game != nil && game.Fullbright {
			block.ambient = mgl32.Vec4{1, 1, 1, 1}
		}
	}
	if frame.FlipGreen {
		block.ambient[3] = -1
	}
	for i, light := range frame.Lighting.Lights {
		block.lightVector[i] = mgl32.Vec4{0, 1, 0, 0}
		if light.On {
			block.lightColor[i] = light.Color.Mul(light.Intensity).Vec4(0)
		}
		switch {
		case !light.On:
		case light.Point:
			block.lightVector[i] = light.Position.Vec4(1)
			if light.Range > 0 {
				block.lightColor[i][3] = 1 / (light.Range * light.Range)
			}
		default:
			block.lightVector[i] = frame.LightDirection(i).Vec4(0)
		}
	}
	return block
}

func (r *Renderer) setFrame(block frameBlock) {
	r.block = append(r.block[:0], block) // on the heap, apart from any Go pointer, as cgo wants it
	gl.BindBufferBase(gl.UNIFORM_BUFFER, frameBinding, r.frame)
	gl.BufferData(gl.UNIFORM_BUFFER, int(unsafe.Sizeof(block)), unsafe.Pointer(&r.block[0]), gl.STREAM_DRAW)
}
