package renderer

import (
	"cmp"
	"slices"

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
		(*pipeline).drawContactShadow,
		(*pipeline).buildOverlays,
		(*pipeline).setCamera,
		(*pipeline).clearTarget,
	}
	standardPasses = framePasses((*pipeline).drawBackdrop)
)

// framePasses returns all the passes of a frame, in order. The given ones come just before the opaque surfaces.
func framePasses(background ...pass) []pass {
	return slices.Concat(preparingPasses, background, []pass{
		(*pipeline).drawOpaque,
		(*pipeline).drawHeatMaps,
		(*pipeline).drawBlended,
		(*pipeline).drawGhosts,
		(*pipeline).drawWireframe,
		(*pipeline).drawVertexVectors,
		(*pipeline).drawSelectionOutline,
		(*pipeline).drawOverlays,
		(*pipeline).resolveTarget,
	})
}

// A pipeline runs the passes, and holds what they hand to one another. It is kept from frame to frame for its memory.
type pipeline struct {
	*Renderer
	world  worldInstances
	list   *drawList
	shadow contactShadow

	// The rest is of the frame in hand.
	frame     *Frame
	target    *Target
	side      Side
	instances []Instance // those on this side, in world space
	// opaqueDraws are those that no pass has drawn yet.
	opaqueDraws []draw
	stats       Stats
	err         error
}

func (p *pipeline) run(target *Target, frame *Frame, side Side) (Stats, error) {
	if side != p.side {
		p.shadow.current = false
	}
	p.frame, p.target, p.side = frame, target, side
	p.stats, p.err = Stats{}, nil
	p.instances = p.world.gather(frame.Instances, side)
	for _, pass := range p.passes {
		pass(p)
	}
	clear(p.instances) // or they would keep closed models in memory
	p.frame, p.target = nil, nil
	return p.stats, p.err
}

func (p *pipeline) release() {
	p.list.release()
	p.shadow.release()
}

// failed keeps the frame's first error, and reports whether this is an error.
func (p *pipeline) failed(err error) bool {
	p.err = cmp.Or(p.err, err)
	return err != nil
}

func (p *pipeline) buildDrawList() {
	p.list.build(p.instances, &p.frame.View, listOptions{
		atlasRevision: p.atlas.Revision, aspect: p.target.framebuffer.Aspect(), cull: true,
		fileOrderBelow: p.depthPrepassLimit(),
	})
	p.opaqueDraws = p.list.queue(opaqueQueue)
}

// setCamera fits the depth range around all that is drawn.
func (p *pipeline) setCamera() {
	visible := p.overlays.builder.Bounds
	for i := range p.list.instances {
		visible.Join(p.list.instances[i].bounds)
	}
	p.uniforms.set(newFrameUniforms(&p.frame.View, p.target.framebuffer.Aspect(), visible))
}

func (p *pipeline) clearTarget() { p.target.framebuffer.BindAndClear() }

func (p *pipeline) drawOpaque() { p.stats.add(p.drawSurfaces(p.opaqueDraws)) }

func (p *pipeline) drawBlended() { p.stats.add(p.drawSurfaces(p.list.queue(blendedQueue))) }

func (p *pipeline) resolveTarget() { p.target.framebuffer.Resolve() }

// drawSurfaces draws in the frame's shading.
func (p *pipeline) drawSurfaces(draws []draw) (stats Stats) {
	if p.frame.isDebugView() {
		return p.drawDebugView(draws)
	}
	added := p.frame.features()
	p.list.bind()
	for i := range draws {
		d := &draws[i]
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
	d.cube.Bind()
	return program
}
