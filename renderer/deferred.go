package renderer

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/scene"
)

// A software rasteriser shades eight pixels at once, also for a triangle that covers one. So a dense mesh of one plain
// material, such as a scan or a sculpt, is drawn as normals alone, and then lit in one pass over the picture.

// perSurfaceFeatures need more of a pixel than its normal.
const perSurfaceFeatures = diffuseMap | normalMap | specularMap | emissionMap | lightMap | vertexColor | cutout | unlit |
	pointLights | fog | reflection | showNormals

// defers reports whether the list's first draw is worth lighting afterwards, and allows it.
func (l *drawList) defers(instance Instance, least int) bool {
	if least == 0 || len(l.draws) == 0 || instance.ghost() || len(instance.Model.source.Passes) > 0 {
		return false
	}
	first, model := &l.draws[0], instance.Model.source
	if first.state.features&perSurfaceFeatures != 0 || first.state.primitive != scene.Triangles {
		return false
	}
	triangles, material := 0, model.MaterialOf(first.mesh, instance.Materials.Variant)
	for _, it := range l.items {
		if it.draw > 0 {
			break
		}
		if triangles += model.Meshes[it.mesh].TriangleCount(); model.MaterialOf(it.mesh, instance.Materials.Variant) != material {
			return false
		}
	}
	return triangles >= least
}

// submitDeferred must be the first to write depth, which tells its second pass what to light.
func (r *Renderer) submitDeferred(m *Model, list *drawList, target *Target) {
	d := list.draws[0].asSeen()
	target.beginNormals()
	setBlendAndDepth(&opaquePass)
	setFaces(d.state)
	r.send(m, list, &d, showNormals|deferred)
	if len(list.backs) > 0 {
		d.all = list.unhiddenBacks(target.farthest(), &r.block[0].viewProjection)
		r.send(m, list, &d, showNormals|deferred)
	}
	target.endNormals()
	const surface = specular | physical | specularGloss | linear
	if p, ok := r.use(programKey{"deferred.vert.glsl", "model.frag.glsl", d.state.features&surface | deferred}); ok {
		gl.Uniform1i(p.uniform("uFirstRow"), int32(d.mesh))
		gl.Disable(gl.CULL_FACE)
		gl.DepthFunc(gl.GREATER)
		gl.DepthMask(false)
		gl.BindVertexArray(r.nothing)
		gl.DrawArrays(gl.TRIANGLES, 0, 3)
		gl.BindVertexArray(m.array)
	}
}

// beginNormals draws to a picture of normals from then on, with the target's own depth.
func (t *Target) beginNormals() {
	if t.normals == 0 {
		gl.GenTextures(1, &t.normalsTexture)
		t.bindNormals()
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA16, int32(t.size.X), int32(t.size.Y), 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
		filterLinearly(gl.TEXTURE_2D)
		gl.GenFramebuffers(1, &t.normals)
		gl.BindFramebuffer(gl.FRAMEBUFFER, t.normals)
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, t.normalsTexture, 0)
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, t.buffers[0])
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.normals)
}

func (t *Target) endNormals() {
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.drawn)
	t.bindNormals()
}

func (t *Target) bindNormals() {
	gl.ActiveTexture(gl.TEXTURE0 + imageUnit)
	gl.BindTexture(gl.TEXTURE_2D, t.normalsTexture)
}
