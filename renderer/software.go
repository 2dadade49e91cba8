package renderer

import (
	"image"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
	"plinth/renderer/internal/software"
	"plinth/scene"
)

// This file is the seam for software rasterisers. Its passes save work there, and change no picture.

// A softwarePass stands in for the backdrop's, and does part of the opaque surfaces' work.
type softwarePass struct {
	*frameState
	backdrop *backdropPass
}

// softwareBuffers is what a target keeps for those passes.
type softwareBuffers struct {
	software.Buffers
	backFacing []culledCluster
}

func (r *Renderer) adaptToSoftware() {
	if software.IsRasteriser(r.name) {
		r.software, r.effort = true, softwareEffort
		r.atlas.Budget = software.TextureBudget()
	}
}

// depthPrepassLimit returns the number of triangles below which an instance has its depth drawn first.
func (p *frameState) depthPrepassLimit() int {
	if !p.software {
		return 0
	}
	return software.DepthPrepassLimit(p.target.Size())
}

// drawCachedBackdrop copies the backdrop, and multiplies only the shadow's pixels by it.
func (p *softwarePass) drawCachedBackdrop() {
	target, wanted := &p.target.framebuffer, p.backdrop.features()
	if target.Samples > 0 || p.backdrop.isPlain() || wanted&environment != 0 {
		p.backdrop.draw()
		return
	}
	key := software.BackdropKey{Grid: wanted&grid != 0, LightPool: wanted&lightPool != 0, Solid: solidColor(p.frame.Background)}
	if key.Grid || key.LightPool {
		key.Camera, key.Floor = p.frame.Camera, p.frame.Floor
	}
	err := p.target.software.Backdrop.CopyTo(target, key, func() { p.backdrop.shade(wanted&(grid|lightPool), gpu.Replace) })
	if p.failed(err) || wanted&shadow == 0 {
		return
	}
	multiply := gpu.BlendDepthState{
		Blend: true, Source: gl.ZERO, Destination: gl.SRC_COLOR, SourceAlpha: gl.ZERO, DestinationAlpha: gl.ONE, Equation: gl.FUNC_ADD, DepthFunc: gl.ALWAYS,
	}
	gpu.Scissor(p.shadowOnScreen())
	p.backdrop.shade(wanted&^(grid|lightPool)|deferred, multiply)
	gl.Disable(gl.SCISSOR_TEST)
}

// shadowOnScreen returns the pixels that the shadow's square on the floor may reach, counted from the bottom.
func (p *softwarePass) shadowOnScreen() image.Rectangle {
	target, s := &p.target.framebuffer, p.backdrop.shadow
	pixel := func(ndc float32, pixels int) int { return int((mgl32.Clamp(ndc, -1, 1) + 1) / 2 * float32(pixels)) }
	reach := s.halfSide
	if p.added&castShadows != 0 {
		reach *= 2 // where shaders/backdrop.frag.glsl has faded them out
	}
	var area image.Rectangle
	for corner := range 4 {
		offset := mgl32.Vec3{float32(corner&1*2 - 1), 0, float32(corner&2 - 1)}.Mul(reach)
		at, ahead := p.frame.Camera.Project(mgl32.Vec3{s.center[0], p.frame.Floor.Center[1], s.center[2]}.Add(offset), target.Aspect())
		if !ahead {
			return target.Bounds()
		}
		x, y := pixel(at[0], target.Size.X), pixel(at[1], target.Size.Y)
		area = area.Union(image.Rect(x-1, y-1, x+2, y+2))
	}
	return area.Intersect(target.Bounds())
}

// drawDepthPrepass draws the depth of the small instances' surfaces that have no alpha test.
func (p *softwarePass) drawDepthPrepass() {
	if p.frame.isDebugView() {
		return
	}
	list, limit := p.list, p.depthPrepassLimit()
	list.bind()
	gpu.Opaque.Set()
	gpu.SetColorWrite(false)
	for i := range p.opaqueDraws {
		d, ranges := &p.opaqueDraws[i], list.newSpan()
		for k := range d.items {
			item := &d.items[k]
			small := list.instances[item.instance].triangles < limit
			if small && item.pass == scene.None && d.features&staged == 0 && list.materialOf(item).Alpha == scene.Opaque {
				list.addVisible(&ranges, item, gpu.FrontFaces, nil)
			}
			if item.instanced {
				break
			}
		}
		if ranges.count == 0 {
			continue
		}
		if program := p.useModelProgram(d, depthOnly); program != nil {
			gpu.FrontFaces.Set(d.mirrored) // the back faces of a two-sided surface are mostly hidden, and hide little
			list.submit(program, d, ranges)
		}
	}
	gpu.SetColorWrite(true)
}

func (l *drawList) materialOf(item *drawItem) *scene.Material {
	instance := &l.instances[item.instance]
	model := instance.Model.source
	return model.MaterialOf(model.Parts[item.part].Mesh, instance.Materials.Variant)
}

// deferredFrameFeatures are those of a frame that need no position.
const deferredFrameFeatures = environment | greyEnvironment | evenAmbient | noLights | toneCurve | graded

// canDefer reports whether a draw is a dense mesh of one plain material, such as a scan or a sculpt, whose pixels need
// nothing but their normal to be lit.
func (p *softwarePass) canDefer(d *draw) bool {
	const allowed = vertexFeatures | faceNormals | vertexNormals | specular | physical | specularGloss | linear | glossy | deferredFrameFeatures
	if p.target.framebuffer.Samples > 0 || p.frame.isDebugView() || d.linearLight || (d.features|p.added)&^allowed != 0 {
		return false
	}
	material := p.list.materialOf(&d.items[0])
	if slices.ContainsFunc(d.items, func(item drawItem) bool { return p.list.materialOf(&item) != material }) {
		return false
	}
	triangles := 0
	for i := range d.items {
		model := p.list.instances[d.items[i].instance].Model.source
		triangles += model.Meshes[model.Parts[d.items[i].part].Mesh].TriangleCount()
	}
	return triangles > software.DeferredThreshold(p.target.Size())
}

func deferredLightingProgram(f features) gpu.ProgramKey {
	return gpu.ProgramKey{Vertex: "deferred.vert.glsl", Fragment: "model.frag.glsl", Defines: uint64(f.needed()&(specular|shadingModel|glossy|deferredFrameFeatures) | deferred)}
}

// drawDeferred draws the first opaque draw as normals, and lights them in one pass over the picture. It must be the
// first to write depth, which tells that pass what to light.
func (p *softwarePass) drawDeferred() {
	if len(p.opaqueDraws) == 0 || !p.canDefer(&p.opaqueDraws[0]) {
		return
	}
	d, target, buffers := &p.opaqueDraws[0], &p.target.framebuffer, &p.target.software
	if p.failed(buffers.BindNormals(target)) {
		return
	}
	p.opaqueDraws = p.opaqueDraws[1:]
	p.useLightRig(d)
	p.drawNormals(d)

	target.Bind()
	if program := p.programs.Use(deferredLightingProgram(d.features | p.added)); program != nil {
		buffers.Normals.Color.Bind(gpu.ImageUnit)
		program.SetInt("uMaterialRow", d.items[0].materialRow)
		p.drawFullscreen(gpu.BlendDepthState{DepthFunc: gl.GREATER})
	}
}

// drawNormals tests a two-sided mesh's back-facing clusters against the depth of the others. They cannot simply be left
// out, since its inside may show through a hole.
func (p *softwarePass) drawNormals(d *draw) {
	program := p.useModelProgram(d, showNormals|deferred)
	if program == nil {
		return
	}
	list, buffers := p.list, &p.target.software
	list.bind()
	gpu.Opaque.Set()
	d.faces.Set(d.mirrored)
	ranges := d.visible
	buffers.backFacing = buffers.backFacing[:0]
	if d.faces == gpu.BothFaces && !d.instanced() {
		ranges = list.newSpan()
		for i := range d.items {
			list.addVisible(&ranges, &d.items[i], d.faces, &buffers.backFacing)
		}
	}
	p.stats.add(list.submit(program, d, ranges))
	if len(buffers.backFacing) == 0 {
		return
	}
	buffers.Occlusion.Read(p.target.Size())
	ranges = list.newSpan()
	for _, c := range buffers.backFacing {
		if !buffers.Occlusion.Occludes(c.box, &p.uniforms.viewProjection) {
			list.extend(&ranges, c.first, c.count)
		}
	}
	p.stats.add(list.submit(program, d, ranges))
}
