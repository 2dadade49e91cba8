// Package renderer draws posed models with OpenGL 4.1. It is handed a current context, and opens no window.
//
// [Prepare] may run on any goroutine. All else belongs to the thread that has the context:
//
//	r, err := renderer.New()
//	defer r.Release()
//	model, err := r.Upload(renderer.Prepare(sceneModel))
//	defer model.Release()
//	target, err := renderer.NewTarget(1280, 720, 4)
//	defer target.Release()
//	stats, err := r.Draw(target, &renderer.Frame{Instances: instances, View: view})
//	picture := target.Read()
package renderer

import (
	"errors"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/renderer/internal/atlas"
	"plinth/renderer/internal/geometry"
	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// A Renderer holds what all models share: the atlas, the vertex buffers and the programs.
type Renderer struct {
	name     string
	software bool
	passes   []pass

	programs *gpu.ProgramCache
	atlas    *atlas.Atlas
	geometry *geometry.Pools

	// A frame runs one pipeline, or under a wipe one for each side.
	pipelines [2]pipeline
	uniforms  uniformBuffer
	overlays  overlays
	tints     tints
	// noVertices serves the draws whose shader makes its own.
	noVertices gpu.VertexArray
}

// Stats count what one frame sent for its models, without the shadow, the backdrop, ghosts, overlays, and the pass for
// depth or for light that a software rasteriser may get.
type Stats struct {
	DrawCalls, Triangles int
}

func (s *Stats) add(other Stats) {
	s.DrawCalls += other.DrawCalls
	s.Triangles += other.Triangles
}

// New returns a renderer for the current context, whose functions must be loaded.
func New() (*Renderer, error) {
	r := &Renderer{
		name: gl.GoStr(gl.GetString(gl.RENDERER)), passes: standardPasses,
		programs: &gpu.ProgramCache{DefineNames: featureNames}, atlas: atlas.NewShared(), geometry: &geometry.Pools{},
		tints: newTints(), noVertices: gpu.NewVertexArray(),
	}
	for i := range r.pipelines {
		r.pipelines[i] = pipeline{Renderer: r, list: newDrawList()}
	}
	r.overlays = newOverlays(r.programs)
	r.adaptToSoftware()
	return r, gpu.Error("starting the renderer")
}

// Name returns the driver's name for the device.
func (r *Renderer) Name() string { return r.name }

// Software reports whether the processor does the drawing.
func (r *Renderer) Software() bool { return r.software }

// SetTextureBudget limits the atlas to that many bytes; 0 leaves it to the driver. A model that is uploaded past
// either limit loses the top mip levels of its largest maps, and says so in its Diagnostics.
func (r *Renderer) SetTextureBudget(bytes int) { r.atlas.Budget = bytes }

// Release frees what the renderer made. Models and targets are released by their owners.
func (r *Renderer) Release() {
	if r.programs == nil {
		return
	}
	r.programs.Release()
	for i := range r.pipelines {
		r.pipelines[i].release()
	}
	r.uniforms.buffer.Release()
	r.overlays.release()
	r.tints.release()
	r.noVertices.Release()
	*r = Renderer{}
}

// Draw replaces the target's picture.
func (r *Renderer) Draw(target *Target, frame *Frame) (stats Stats, err error) {
	gl.Disable(gl.SCISSOR_TEST)
	if frame.hasWipe() {
		stats, err = r.drawWipe(target, frame)
	} else {
		stats, err = r.pipelines[0].run(target, frame, BothSides)
	}
	return stats, errors.Join(err, r.programs.TakeError(), gpu.Error("drawing"))
}

// Finish waits until the GPU has drawn all that it was sent.
func (r *Renderer) Finish() { gl.Finish() }

// drawFullscreen runs the current program over the whole framebuffer.
func (r *Renderer) drawFullscreen(state gpu.BlendDepthState) {
	state.Set()
	gl.Disable(gl.CULL_FACE)
	r.noVertices.Bind()
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
}

var primitiveModes = [...]uint32{scene.Triangles: gl.TRIANGLES, scene.Lines: gl.LINES, scene.Points: gl.POINTS}
