package renderer

import (
	"math"
	"slices"
)

// A step is one call of a pass. It sets the blend, depth and cull state that it needs. From bindTarget on, it finds
// the target bound, and leaves it so.
type step func()

// A pipeline runs the passes in order. It is kept from frame to frame for its memory.
type pipeline struct {
	frameState
	world worldInstances
	side  Side

	// These passes keep something between frames.
	shadowMaps    shadowMapPass
	contactShadow contactShadowPass
	mean          meanPass

	// drawing makes a frame of the surfaces, and presenting stands for it when many have been accumulated. finishing
	// comes once, after either.
	drawing, presenting, finishing []step
}

func newPipeline(r *Renderer) *pipeline {
	p := &pipeline{frameState: frameState{Renderer: r, list: newDrawList()}}
	state := &p.frameState
	p.shadowMaps.frameState = state
	p.contactShadow.frameState = state
	p.mean.frameState = state
	var (
		setup     = &setupPass{state}
		occlusion = &occlusionPass{state}
		backdrop  = &backdropPass{state, &p.contactShadow}
		debug     = &debugPass{state}
		surfaces  = &surfacePass{frameState: state, debug: debug}
		bloom     = &bloomPass{state}
		ghosts    = &ghostPass{state}
		overlays  = &overlayPass{state, debug}
	)
	// The background covers every pixel, so only the depth is cleared.
	background := []step{setup.bindTarget, backdrop.draw, setup.clearDepth}
	if r.software {
		saving := &softwarePass{state, backdrop}
		background = []step{setup.bindTarget, saving.drawCachedBackdrop, setup.clearDepth, saving.drawDeferred, saving.drawDepthPrepass}
	}
	p.drawing = slices.Concat([]step{
		setup.buildDrawList,
		setup.chooseLighting,
		p.shadowMaps.plan,
		p.shadowMaps.draw,
		p.contactShadow.draw,
		overlays.build,
		setup.setCamera,
		occlusion.draw,
	}, background, []step{
		surfaces.drawOpaque,
		debug.drawHeatMaps,
		surfaces.drawLinearLight,
		surfaces.drawBlended,
	})
	p.presenting = []step{setup.setCamera, setup.bindTarget, setup.clearDepth, p.mean.draw}
	p.finishing = []step{
		bloom.draw,
		ghosts.draw,
		overlays.drawWireframe,
		overlays.drawVertexVectors,
		overlays.drawSelectionOutline,
		overlays.drawGuides,
		setup.resolveTarget,
	}
	return p
}

func (p *pipeline) drawSide(target *Target, frame *Frame, side Side, draw func(*pipeline, *Target)) (Stats, error) {
	if side != p.side || !frame.SamePose {
		p.contactShadow.current = false
		p.shadowMaps.invalidate()
	}
	p.frame, p.side, p.err = frame, side, nil
	p.instances = p.world.gather(frame.Instances, side)
	draw(p, target)
	clear(p.instances) // or they would keep closed models in memory
	p.frame, p.target, p.radiance = nil, nil, nil
	return p.stats, p.err
}

func (p *pipeline) run(target *Target, steps []step) {
	p.target, p.paused = target, false
	for i := 0; i < len(steps) && !p.paused; i++ {
		steps[i]()
	}
}

// draw makes the whole picture.
func (p *pipeline) draw(target *Target) {
	if !p.frame.accumulates() {
		p.triangleBudget = math.MaxInt
		p.run(target, p.drawing)
		p.run(target, p.finishing)
		return
	}
	for !p.accumulator.done() {
		if !p.accumulate(target, math.MaxInt) {
			return
		}
	}
	p.present(target)
}

// refine takes one step. The sides of a wipe take whole frames, so that they are presented together.
func (p *pipeline) refine(target *Target) {
	budget := p.effort.stepTriangles
	if p.side != BothSides {
		budget = math.MaxInt
	}
	if p.accumulate(target, budget) && p.accumulator.frames%minShownFrames == 0 {
		p.present(target)
	}
}

// accumulate adds a frame to the mean, unless it must pause among the shadow maps. It reports whether it did.
func (p *pipeline) accumulate(target *Target, triangleBudget int) bool {
	a, size := &p.accumulator, target.Size()
	if a.scratch.Size() != size {
		a.scratch.Release()
		scratch, err := NewTarget(size.X, size.Y, 0)
		a.scratch = scratch
		a.restart(a.wanted)
		if p.failed(err) {
			return false
		}
	}
	if !a.begun {
		p.shadowMaps.invalidate()
		p.contactShadow.current = false
	}
	a.begun = true
	p.accumulating, p.triangleBudget = true, triangleBudget
	p.run(a.scratch, p.drawing)
	p.accumulating = false
	if p.paused {
		return false
	}
	p.mean.add()
	return p.err == nil
}

func (p *pipeline) present(target *Target) {
	p.run(target, p.presenting)
	p.run(target, p.finishing)
}

func (p *pipeline) release() {
	p.list.release()
	p.contactShadow.release()
	p.shadowMaps.layers.Release()
	p.illumination.buffer.Release()
	p.accumulator.release()
}
