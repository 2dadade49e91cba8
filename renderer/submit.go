package renderer

import (
	"math"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/scene"
)

// solidAlpha is where a blended surface counts as solid. Interpolation leaves it a little under 1.
const solidAlpha = 0.998

var (
	blendFactors = [...]uint32{
		scene.Zero: gl.ZERO, scene.One: gl.ONE,
		scene.SourceColor: gl.SRC_COLOR, scene.OneMinusSourceColor: gl.ONE_MINUS_SRC_COLOR,
		scene.SourceAlpha: gl.SRC_ALPHA, scene.OneMinusSourceAlpha: gl.ONE_MINUS_SRC_ALPHA,
		scene.DestinationColor: gl.DST_COLOR, scene.OneMinusDestinationColor: gl.ONE_MINUS_DST_COLOR,
		scene.DestinationAlpha: gl.DST_ALPHA, scene.OneMinusDestinationAlpha: gl.ONE_MINUS_DST_ALPHA,
	}
	blendOperations = [...]uint32{scene.Add: gl.FUNC_ADD, scene.Subtract: gl.FUNC_SUBTRACT, scene.ReverseSubtract: gl.FUNC_REVERSE_SUBTRACT}
	depthTests      = [...]uint32{
		scene.Less: gl.LESS, scene.LessOrEqual: gl.LEQUAL, scene.Equal: gl.EQUAL, scene.NotEqual: gl.NOTEQUAL,
		scene.Greater: gl.GREATER, scene.GreaterOrEqual: gl.GEQUAL, scene.Never: gl.NEVER, scene.Always: gl.ALWAYS,
	}
	alphaRanges = [...][2]float32{
		whole: {-math.MaxFloat32, math.MaxFloat32}, solidHalf: {solidAlpha, math.MaxFloat32}, translucentHalf: {1.0 / 512, solidAlpha},
	}

	// These stand in for a pass where a model has none.
	opaquePass      = scene.Pass{Source: scene.One, Destination: scene.Zero, DepthTest: scene.LessOrEqual, DepthWrite: true}
	translucentPass = scene.Pass{Source: scene.SourceAlpha, Destination: scene.OneMinusSourceAlpha, DepthTest: scene.LessOrEqual}
)

func (m *Model) passOf(state drawState) *scene.Pass {
	switch {
	case len(m.source.Passes) > 0:
		return &m.source.Passes[state.layer]
	case state.half == translucentHalf:
		return &translucentPass
	default:
		return &opaquePass
	}
}

// submit sends an instance's draws, each with the frame's features added.
func (r *Renderer) submit(instance Instance, list *drawList, target *Target, added features) {
	m, draws := instance.Model, list.draws
	list.bind(instance)
	gl.PointSize(3)
	if list.deferred {
		r.submitDeferred(m, list, target)
		draws = draws[1:]
	} else if list.depthFirst {
		r.submitDepth(m, list)
	}
	for i := range draws {
		seen := draws[i].asSeen()
		d := &seen
		setBlendAndDepth(m.passOf(d.state))
		setFaces(d.state)
		if m.customOf(d.state.layer) != nil && added&(unlit|showNormals) == 0 {
			r.sendCustom(instance, list, d)
		} else {
			r.send(m, list, d, added)
		}
	}
}

// asSeen returns the draw for the picture's own camera, with the faces that the draw has.
func (d draw) asSeen() draw {
	d.all = d.seen
	return d
}

// submitDepth draws the depth of the surfaces that have no holes.
func (r *Renderer) submitDepth(m *Model, list *drawList) {
	counted := r.stats
	setBlendAndDepth(&opaquePass)
	gl.ColorMask(false, false, false, false)
	for i := range list.draws {
		if d := list.draws[i].asSeen(); d.state.features&cutout == 0 {
			d.state.face = frontFace // the backs of a two-sided surface are mostly hidden, and hide little
			setFaces(d.state)
			r.send(m, list, &d, depthOnly)
		}
	}
	gl.ColorMask(true, true, true, true)
	r.stats = counted
}

func (r *Renderer) send(m *Model, list *drawList, d *draw, added features) {
	p, ok := r.use(modelProgram(d.state.features | added))
	if !ok {
		return
	}
	kept := alphaRanges[d.state.half]
	gl.Uniform2f(p.uniform("uAlphaRange"), kept[0], kept[1])
	m.setAtlasTexel(p)
	r.callCounted(m, list, p, d)
}

func (m *Model) setAtlasTexel(p *program) {
	gl.Uniform2f(p.uniform("uAtlasTexel"), 1/float32(max(1, m.atlas.PageSize.X)), 1/float32(max(1, m.atlas.PageSize.Y)))
}

// callCounted sends a draw that is part of the statistics.
func (r *Renderer) callCounted(m *Model, list *drawList, p *program, d *draw) {
	calls, indices := list.call(m, p, d)
	if r.stats.DrawCalls += calls; d.state.primitive == scene.Triangles {
		r.stats.Triangles += indices / 3
	}
}

func setBlendAndDepth(pass *scene.Pass) {
	toggle(gl.BLEND, pass != &opaquePass)
	// The target's alpha is how much of the background is covered. A pass that adds to it or tints it covers none.
	source, destination := uint32(gl.ONE), uint32(gl.ONE_MINUS_SRC_ALPHA)
	if pass.Source == scene.DestinationColor || scene.One <= pass.Destination && pass.Destination <= scene.OneMinusSourceColor {
		source, destination = gl.ZERO, gl.ONE
	}
	gl.BlendFuncSeparate(blendFactors[pass.Source], blendFactors[pass.Destination], source, destination)
	gl.BlendEquationSeparate(blendOperations[pass.Operation], gl.FUNC_ADD)
	toggle(gl.DEPTH_TEST, pass.DepthTest != scene.Always)
	gl.DepthFunc(depthTests[pass.DepthTest])
	gl.DepthMask(pass.DepthWrite)
}

func setFaces(state drawState) {
	toggle(gl.CULL_FACE, state.face != bothFaces)
	if state.face == backFace {
		gl.CullFace(gl.FRONT)
	} else {
		gl.CullFace(gl.BACK)
	}
	if state.mirrored {
		gl.FrontFace(gl.CW)
	} else {
		gl.FrontFace(gl.CCW)
	}
}

var primitiveModes = [...]uint32{scene.Triangles: gl.TRIANGLES, scene.Lines: gl.LINES, scene.Points: gl.POINTS}

// call sends one draw with the current program. It returns how many calls that took, and how many indices they drew.
func (l *drawList) call(m *Model, p *program, d *draw) (calls, indices int) {
	mode := primitiveModes[d.state.primitive]
	if d.all.count == 0 {
		return 0, 0
	}
	counts := l.counts[d.all.first:][:d.all.count]
	offsets := unsafe.Slice((*unsafe.Pointer)(unsafe.Pointer(&l.starts[d.all.first])), d.all.count) // OpenGL takes offsets into a buffer as pointers
	first, parts := -1, 1
	if d.instances > 0 {
		first, parts = d.firstInstance, d.instances
	}
	gl.Uniform1i(p.uniform("uFirstRow"), int32(d.state.layer*len(m.meshes)))
	gl.Uniform3i(p.uniform("uInstances"), int32(first), int32(parts), int32(l.stride))
	instances := parts * (1 + l.copies)
	for i, count := range counts {
		if indices += instances * int(count); instances > 1 {
			gl.DrawElementsInstanced(mode, count, gl.UNSIGNED_INT, offsets[i], int32(instances))
			calls++
		}
	}
	if instances == 1 {
		gl.MultiDrawElements(mode, &counts[0], gl.UNSIGNED_INT, &offsets[0], int32(d.all.count))
		calls++
	}
	return calls, indices
}
