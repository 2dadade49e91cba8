package renderer

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
)

// A setupPass readies what the other passes draw with: the draw list, the lighting, the camera and the target.
type setupPass struct{ *frameState }

func (p *setupPass) buildDrawList() {
	p.list.build(p.instances, &p.frame.View, listOptions{
		atlasRevision: p.atlas.Revision, aspect: p.target.framebuffer.Aspect(), cull: true,
		fileOrderBelow: p.depthPrepassLimit(), linearShading: linearShading(p.frame, p.instances),
	})
	p.stats = Stats{}
	p.opaqueDraws = p.list.queue(opaqueQueue)
}

// setCamera fits the depth range around all that is drawn.
func (p *setupPass) setCamera() {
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

func (p *setupPass) bindTarget() { p.target.framebuffer.Bind() }

func (p *setupPass) clearDepth() { gpu.ClearDepth() }

func (p *setupPass) resolveTarget() { p.target.framebuffer.Resolve() }

// occlusionRadius is how far away things still occlude, in the world.
func (p *setupPass) occlusionRadius() float32 {
	var largest float32
	for i := range p.list.instances {
		instance := &p.list.instances[i]
		own := p.list.parts[instance.firstPart:][:len(instance.Model.source.Parts)] // without its crowd
		if bounds := boundsOfParts(own, instance.Materials.Hidden); !instance.isGhost() && !bounds.Empty() {
			largest = max(largest, bounds.Radius())
		}
	}
	return max(0.4*largest, 1e-12)
}
