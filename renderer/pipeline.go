package renderer

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// A pass is one step of a frame. It sets the blend, depth and cull state that it needs. From clearTarget on, it finds
// the target bound, and leaves it so.
type pass func(*pipeline)

var (
	// preparingPasses work on the processor, or draw elsewhere than to the target.
	preparingPasses = []pass{
		(*pipeline).buildDrawList,
		(*pipeline).chooseLighting,
		(*pipeline).planShadows,
		(*pipeline).drawShadowMaps,
		(*pipeline).drawContactShadow,
		(*pipeline).buildOverlays,
		(*pipeline).setCamera,
		(*pipeline).drawAmbientOcclusion,
		(*pipeline).clearTarget,
	}
	standardPasses = surfacePasses((*pipeline).drawBackdrop)
	// finishingPasses come once, however many frames of the surfaces have been accumulated.
	finishingPasses = []pass{
		(*pipeline).drawBloom,
		(*pipeline).drawGhosts,
		(*pipeline).drawWireframe,
		(*pipeline).drawVertexVectors,
		(*pipeline).drawSelectionOutline,
		(*pipeline).drawOverlays,
		(*pipeline).resolveTarget,
	}
)

// surfacePasses returns those that draw the models, in order. The given ones come just before the opaque surfaces.
func surfacePasses(background ...pass) []pass {
	return slices.Concat(preparingPasses, background, []pass{
		(*pipeline).drawOpaque,
		(*pipeline).drawHeatMaps,
		(*pipeline).drawLinearLight,
		(*pipeline).drawBlended,
	})
}

// A pipeline runs the passes, and holds what they hand to one another. It is kept from frame to frame for its memory.
type pipeline struct {
	*Renderer
	world        worldInstances
	list         *drawList
	shadow       contactShadow
	shadowMaps   shadowMaps
	illumination illumination
	accumulator  accumulator

	// The rest is of the frame in hand.
	frame     *Frame
	target    *Target
	side      Side
	instances []Instance // those on this side, in world space
	// opaqueDraws are those that no pass has drawn yet.
	opaqueDraws []draw
	added       features // to every draw
	stats       Stats
	err         error

	// accumulating says that the frame is one of many. It is paused if its shadow maps use up the budget.
	accumulating, paused bool
	triangleBudget       int
	// radiance has the surfaces that are in linear light, if there are any. It is pending until it is tone mapped.
	radiance                       *gpu.Framebuffer
	inLinearLight, radiancePending bool
	peeledLayer                    int
}

func (p *pipeline) drawSide(target *Target, frame *Frame, side Side, draw func(*pipeline, *Target)) (Stats, error) {
	if side != p.side || !frame.SamePose {
		p.shadow.current = false
		p.shadowMaps.invalidate()
	}
	p.frame, p.side, p.err = frame, side, nil
	p.instances = p.world.gather(frame.Instances, side)
	draw(p, target)
	clear(p.instances) // or they would keep closed models in memory
	p.frame, p.target, p.radiance = nil, nil, nil
	return p.stats, p.err
}

func (p *pipeline) run(target *Target, passes []pass) {
	p.target, p.paused = target, false
	for i := 0; i < len(passes) && !p.paused; i++ {
		passes[i](p)
	}
}

// draw makes the whole picture.
func (p *pipeline) draw(target *Target) {
	if !p.frame.accumulates() {
		p.triangleBudget = math.MaxInt
		p.run(target, p.passes)
		p.run(target, finishingPasses)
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

func (p *pipeline) present(target *Target) {
	p.run(target, presentingPasses)
	p.run(target, finishingPasses)
}

func (p *pipeline) release() {
	p.list.release()
	p.shadow.release()
	p.shadowMaps.layers.Release()
	p.illumination.buffer.Release()
	p.accumulator.release()
}

// failed keeps the frame's first error, and reports whether this is an error.
func (p *pipeline) failed(err error) bool {
	p.err = cmp.Or(p.err, err)
	return err != nil
}

func (p *pipeline) buildDrawList() {
	p.list.build(p.instances, &p.frame.View, listOptions{
		atlasRevision: p.atlas.Revision, aspect: p.target.framebuffer.Aspect(), cull: true,
		fileOrderBelow: p.depthPrepassLimit(), linearShading: linearShading(p.frame, p.instances),
	})
	p.stats = Stats{}
	p.opaqueDraws = p.list.queue(opaqueQueue)
}

// setCamera fits the depth range around all that is drawn.
func (p *pipeline) setCamera() {
	visible := p.overlays.builder.Bounds
	for i := range p.list.instances {
		visible.Join(p.list.instances[i].bounds)
	}
	light, projection := &p.illumination, p.frame.Camera.Projection(p.target.framebuffer.Aspect(), visible)
	if p.accumulating {
		jitter := p.accumulator.jitter()
		projection = mgl32.Translate3D(2*jitter[0]*light.pixelSize[0], 2*jitter[1]*light.pixelSize[1], 0).Mul4(projection)
	}
	p.uniforms.set(newFrameUniforms(&p.frame.View, projection))
	if p.added&castShadows != 0 {
		light.occlusionRadius = p.occlusionRadius()
	}
	light.setProjection(projection)
	light.upload()
}

func (p *pipeline) clearTarget() { p.target.framebuffer.BindAndClear() }

func (p *pipeline) drawOpaque() { p.stats.add(p.drawSurfaces(p.opaqueDraws)) }

func (p *pipeline) drawBlended() {
	if draws := p.list.queue(blendedQueue); p.shouldPeel(draws) {
		p.stats.add(p.drawPeeled(draws))
	} else {
		p.stats.add(p.drawSurfaces(draws))
	}
}

func (p *pipeline) resolveTarget() { p.target.framebuffer.Resolve() }

// drawSurfaces draws in the frame's shading: those that are in linear light, or the others.
func (p *pipeline) drawSurfaces(draws []draw) (stats Stats) {
	if p.frame.isDebugView() {
		return p.drawDebugView(draws)
	}
	added := p.added | linearLight.when(p.inLinearLight)
	drawsPerCapture, glassDraws := p.drawsPerCapture(draws), 0
	p.list.bind()
	for i := range draws {
		d := &draws[i]
		if d.linearLight != p.inLinearLight {
			continue
		}
		if d.linearLight && d.features&transmission != 0 {
			if glassDraws%drawsPerCapture == 0 {
				p.captureBehind()
			}
			glassDraws++
		}
		d.blend.Set()
		d.faces.Set(d.mirrored)
		p.useLightRig(d)
		if d.custom != nil && added&(unlit|showNormals) == 0 {
			stats.add(p.submitCustom(d))
		} else if program := p.useModelProgram(d, added); program != nil {
			stats.add(p.list.submit(program, d, d.visible))
		}
	}
	return stats
}

func (p *pipeline) useLightRig(d *draw) {
	if d.features&mixedLights == 0 {
		p.uniforms.setLights(&p.list.lightRigs[d.lightRig])
	}
}

// useModelProgram makes the lighting shader current, with a draw's maps. It returns nil if that does not compile.
func (p *pipeline) useModelProgram(d *draw, added features) *gpu.Program {
	needed := (d.features | added).needed()
	program := p.programs.Use(modelProgram(needed))
	if program == nil {
		return nil
	}
	program.SetVec2("uAlphaRange", alphaRanges[d.alphaRange][0], alphaRanges[d.alphaRange][1])
	for kind := range scene.MapKinds {
		if needed&(diffuseMap<<kind) != 0 {
			bindPage(program, kind, d.pages[kind])
		}
	}
	if needed&lobeMaps != 0 {
		bindLobePage(program, d.lobePage)
	}
	if needed&peeled != 0 {
		program.SetInt("uLayer", p.peeledLayer)
	}
	if needed&staged != 0 {
		p.list.stages[d.items[0].stage].set(program)
	}
	d.cube.Bind()
	return program
}
