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
	"fmt"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/scene"
)

// A Renderer holds what all models share: programs and scratch buffers.
type Renderer struct {
	name     string
	software bool
	programs map[programKey]*program
	frame    uint32 // the uniform buffer
	block    []frameBlock
	nothing  uint32 // a vertex array for draws that need no vertices
	overlays overlays
	shadow   shadow
	lists    []drawList // by instance
	stats    Stats
	// err is the first failure of the frame in hand.
	err error
}

// Stats count what one frame sent for its models, without the shadow, the backdrop, overlays, and the pass for
// depth or for light that a software rasteriser may get.
type Stats struct {
	DrawCalls, Triangles int
}

// New returns a renderer for the current context, whose functions must be loaded.
func New() (*Renderer, error) {
	r := &Renderer{name: gl.GoStr(gl.GetString(gl.RENDERER)), programs: map[programKey]*program{}}
	name := strings.ToLower(r.name)
	r.software = strings.Contains(name, "llvmpipe") || strings.Contains(name, "softpipe") || strings.Contains(name, "software")
	if r.software {
		keepDriverHeap()
	}
	gl.GenBuffers(1, &r.frame)
	gl.GenVertexArrays(1, &r.nothing)
	r.overlays.create()
	return r, glError("starting the renderer")
}

// Name returns the driver's name for the device.
func (r *Renderer) Name() string { return r.name }

// Software reports whether the processor does the drawing.
func (r *Renderer) Software() bool { return r.software }

// Release frees what the renderer made. Models and targets are released by their owners.
func (r *Renderer) Release() {
	for _, p := range r.programs {
		gl.DeleteProgram(p.id)
	}
	gl.DeleteBuffers(1, &r.frame)
	gl.DeleteVertexArrays(1, &r.nothing)
	for i := range r.lists {
		r.lists[i].release()
	}
	r.overlays.release()
	r.shadow.release()
	*r = Renderer{}
}

// Draw replaces the target's picture.
func (r *Renderer) Draw(target *Target, frame *Frame) (Stats, error) {
	r.err = nil
	gl.Disable(gl.SCISSOR_TEST)
	for len(r.lists) < len(frame.Instances) {
		r.lists = append(r.lists, newDrawList())
	}
	visible, solid, plan := scene.EmptyBounds(), scene.EmptyBounds(), r.plan(frame, target)
	for i, instance := range frame.Instances {
		r.lists[i].build(instance, frame.Camera, plan)
		plan.leastDeferred = 0 // only the first to write depth can be
		if visible.Join(r.lists[i].bounds); !instance.ghost() {
			solid.Join(r.lists[i].bounds)
		}
	}
	floored := frame.Background.Kind != scene.Transparent && frame.Floor.Radius > 0 && !frame.Camera.FirstPerson
	if floored && frame.Show&scene.Shadow != 0 && (!frame.SamePose || r.shadow.halfSide == 0) {
		r.drawShadow(frame, solid)
	}

	visible.Join(r.sketchOverlays(frame, target))
	r.setFrame(newFrameBlock(frame, target.aspect(), visible))
	target.begin()
	r.drawBackdrop(frame, target, floored)
	r.stats = Stats{}
	for i, instance := range frame.Instances {
		switch {
		case instance.ghost():
		case frame.Shading >= scene.DiffuseMapShading:
			r.inspect(instance, &r.lists[i], &frame.View)
		default:
			r.submit(instance, &r.lists[i], target, frame.features())
		}
	}
	stats := r.stats
	r.drawGhosts(target, frame)
	r.drawOverlays(frame, target)
	target.resolve()
	return stats, errors.Join(r.err, glError("drawing"))
}

// Finish waits until the GPU has drawn all that it was sent.
func (r *Renderer) Finish() { gl.Finish() }

// glError empties OpenGL's queue of errors.
func glError(doing string) error {
	first := gl.GetError()
	for range 8 { // a lost context reports for ever
		if first == gl.NO_ERROR || gl.GetError() == gl.NO_ERROR {
			break
		}
	}
	switch first {
	case gl.NO_ERROR:
		return nil
	case gl.OUT_OF_MEMORY:
		return fmt.Errorf("the graphics card ran out of memory while %s", doing)
	default:
		return fmt.Errorf("OpenGL reported error 0x%x while %s", first, doing)
	}
}

func integer(name uint32) int {
	var value int32
	gl.GetIntegerv(name, &value)
	return int(value)
}

func toggle(capability uint32, on bool) {
	if on {
		gl.Enable(capability)
	} else {
		gl.Disable(capability)
	}
}
