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
	"plinth/renderer/internal/streaming"
	"plinth/scene"
)

// A Renderer holds what all models share: the atlas, the vertex buffers and the programs.
type Renderer struct {
	name     string
	software bool
	effort   effort

	programs     *gpu.ProgramCache
	atlas        *atlas.Atlas
	streamer     *streaming.Streamer
	footprints   footprintMeter
	mapsRefined  bool // Refine has the levels that it needs
	geometry     *geometry.Pools
	environments environmentCache

	// A frame runs one pipeline, or under a wipe one for each side.
	pipelines [2]*pipeline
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
		name: gl.GoStr(gl.GetString(gl.RENDERER)), effort: gpuEffort,
		programs: &gpu.ProgramCache{DefineNames: featureNames}, atlas: atlas.NewShared(), geometry: &geometry.Pools{},
		tints: newTints(), noVertices: gpu.NewVertexArray(),
	}
	r.streamer = streaming.New(r.atlas)
	r.overlays = newOverlays(r.programs)
	r.adaptToSoftware()
	r.pipelines = [2]*pipeline{newPipeline(r), newPipeline(r)}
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
	r.footprints.release()
	r.environments.release()
	r.uniforms.buffer.Release()
	r.overlays.release()
	r.tints.release()
	r.noVertices.Release()
	*r = Renderer{}
}

// Draw replaces the target's picture. At scene.HighQuality it accumulates all the frames before it returns.
func (r *Renderer) Draw(target *Target, frame *Frame) (Stats, error) {
	if err := r.awaitMaps(target, frame); err != nil {
		return Stats{}, err
	}
	r.mapsRefined = false
	for i := range r.pipelines {
		r.pipelines[i].accumulator.restart(r.effort.frames)
	}
	return r.drawSides(target, frame, (*pipeline).draw)
}

// Refine takes one short step from the picture that Draw has just made to that of scene.HighQuality, and reports
// whether it is there. The target changes once the new picture is the better one. Until then, nothing else may be
// drawn, and the target and the frame must stay the same.
func (r *Renderer) Refine(target *Target, frame *Frame) (done bool, err error) {
	high := *frame
	high.Quality, high.SamePose = scene.HighQuality, true
	if high.accumulates() && !r.mapsRefined {
		r.mapsRefined = true
		if err := r.awaitMaps(target, &high); err != nil {
			return true, err
		}
	}
	if a := &r.pipelines[0].accumulator; high.accumulates() && !a.done() {
		_, err = r.drawSides(target, &high, (*pipeline).refine)
		return a.done() || err != nil, err
	}
	return true, nil
}

func (r *Renderer) drawSides(target *Target, frame *Frame, draw func(*pipeline, *Target)) (stats Stats, err error) {
	if err := checkEnvironment(frame.Environment.Panorama); err != nil {
		return stats, err
	}
	gl.Disable(gl.SCISSOR_TEST)
	if frame.hasWipe() {
		stats, err = r.drawWipe(target, frame, draw)
	} else {
		stats, err = r.pipelines[0].drawSide(target, frame, BothSides, draw)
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

// filter runs the current program over a framebuffer, with a texture as its uImage.
func (r *Renderer) filter(from gpu.Texture, to *gpu.Framebuffer, state gpu.BlendDepthState) {
	to.Bind()
	from.Bind(gpu.ImageUnit)
	r.drawFullscreen(state)
}

func (r *Renderer) copy(from gpu.Texture, to *gpu.Framebuffer, state gpu.BlendDepthState) {
	if r.programs.Use(fullscreenProgram("copy.frag.glsl", 0)) != nil {
		r.filter(from, to, state)
	}
}

func (r *Renderer) blur(from, to *gpu.Framebuffer, stepX, stepY float32) {
	if program := r.programs.Use(fullscreenProgram("blur.frag.glsl", 0)); program != nil {
		program.SetVec2("uStep", stepX, stepY)
		r.filter(from.Color, to, gpu.Replace)
	}
}

var primitiveModes = [...]uint32{scene.Triangles: gl.TRIANGLES, scene.Lines: gl.LINES, scene.Points: gl.POINTS}
