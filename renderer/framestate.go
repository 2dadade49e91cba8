package renderer

import (
	"cmp"
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// A frameState is what the passes hand to one another, and the ways of drawing that several of them use.
type frameState struct {
	*Renderer
	list         *drawList
	illumination illumination
	accumulator  accumulator

	// The rest is of the frame in hand.
	frame     *Frame
	target    *Target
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
	radiance        *gpu.Framebuffer
	radiancePending bool
}

// failed keeps the frame's first error, and reports whether this is an error.
func (p *frameState) failed(err error) bool {
	p.err = cmp.Or(p.err, err)
	return err != nil
}

func (p *frameState) casterBounds() scene.Bounds {
	casters := scene.EmptyBounds()
	for i := range p.list.instances {
		if instance := &p.list.instances[i]; !instance.isGhost() {
			casters.Join(instance.bounds)
		}
	}
	return casters
}

func (p *frameState) useLightRig(d *draw) {
	if d.features&mixedLights == 0 {
		p.uniforms.setLights(&p.list.lightRigs[d.lightRig])
	}
}

// useModelProgram makes the lighting shader current, with a draw's maps. It returns nil if that does not compile.
func (p *frameState) useModelProgram(d *draw, added features) *gpu.Program {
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
	if needed&staged != 0 {
		p.list.stages[d.items[0].stage].set(program)
	}
	d.cube.Bind()
	return program
}

// toneMap blends radiance onto the bound picture.
func (p *frameState) toneMap(radiance *gpu.Framebuffer, state gpu.BlendDepthState) {
	program := p.programs.Use(fullscreenProgram("composite.frag.glsl", p.added&toneCurve|multisampled.when(radiance.Samples > 0)))
	if program == nil {
		return
	}
	if radiance.Samples > 0 {
		program.SetInt("uSamples", radiance.BindSamples(gpu.ImageUnit))
	} else {
		radiance.Color.Bind(gpu.ImageUnit)
	}
	p.drawFullscreen(state)
}

// A depthView says what a pass of depth alone is for.
type depthView uint8

const (
	fromLight  depthView = iota // all that stops light
	fromCamera                  // what writes depth in the picture
)

// stopsLight is false for glass, and for a pass that only adds to the picture or tints it.
func (d *draw) stopsLight() bool {
	return d.primitive == scene.Triangles && d.features&transmission == 0 && d.blend.Destination != gl.ONE && d.blend.Source != gl.DST_COLOR
}

// drawDepth leaves out what is blended with less than that alpha.
func (p *frameState) drawDepth(view depthView, minAlpha float32) (stats Stats) {
	gpu.Opaque.Set()
	p.list.bind()
	for i := range p.list.draws {
		d := &p.list.draws[i]
		ranges, wanted := d.all, d.stopsLight()
		if view == fromCamera {
			ranges, wanted = d.visible, d.blend.DepthWrite
		}
		if !wanted || d.queue == ghostQueue || d.blend.DepthFunc == gl.ALWAYS {
			continue
		}
		mode := depthOnly
		if d.features&alphaTest != 0 {
			mode = shadow
		}
		program := p.useModelProgram(d, mode)
		if program == nil {
			continue
		}
		if d.queue == blendedQueue {
			program.SetVec2("uAlphaRange", minAlpha, math.MaxFloat32)
		}
		d.faces.Set(d.mirrored)
		stats.add(p.list.submit(program, d, ranges))
	}
	return stats
}
