package gpu

import "github.com/go-gl/gl/v4.1-core/gl"

// DepthLayers is an array of square depth textures to draw to, which a shader samples by comparison. Outside them
// nothing is nearer.
type DepthLayers struct {
	Side, Count          int
	texture, framebuffer uint32
}

// Ensure makes the layers anew, unless there are enough of that size. It reports whether their content is kept.
func (d *DepthLayers) Ensure(side, count int) (kept bool, err error) {
	if d.Side == side && d.Count >= count {
		return true, nil
	}
	d.Release()
	*d = DepthLayers{side, count, generate(gl.GenTextures), generate(gl.GenFramebuffers)}
	d.Bind()
	const target = gl.TEXTURE_2D_ARRAY
	gl.TexImage3D(target, 0, gl.DEPTH_COMPONENT32F, int32(side), int32(side), int32(count), 0, gl.DEPTH_COMPONENT, gl.FLOAT, nil)
	setBilinearClamped(target)
	gl.TexParameteri(target, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_BORDER)
	gl.TexParameteri(target, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_BORDER)
	gl.TexParameterfv(target, gl.TEXTURE_BORDER_COLOR, &[]float32{1, 1, 1, 1}[0])
	gl.TexParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
	gl.TexParameteri(target, gl.TEXTURE_COMPARE_FUNC, gl.LEQUAL)
	gl.BindFramebuffer(gl.FRAMEBUFFER, d.framebuffer)
	gl.DrawBuffer(gl.NONE)
	gl.ReadBuffer(gl.NONE)
	err = Error("making the shadow maps")
	if err != nil {
		d.Release()
	}
	return false, err
}

// Bind binds the array to ShadowMapsUnit.
func (d *DepthLayers) Bind() { ShadowMapsUnit.Bind(gl.TEXTURE_2D_ARRAY, d.texture) }

// DrawTo clears a layer, and draws to it from then on.
func (d *DepthLayers) DrawTo(layer int) {
	gl.BindFramebuffer(gl.FRAMEBUFFER, d.framebuffer)
	gl.FramebufferTextureLayer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, d.texture, 0, int32(layer))
	gl.Viewport(0, 0, int32(d.Side), int32(d.Side))
	gl.DepthMask(true)
	gl.Clear(gl.DEPTH_BUFFER_BIT)
}

// Release frees the layers.
func (d *DepthLayers) Release() {
	remove(gl.DeleteFramebuffers, d.framebuffer)
	remove(gl.DeleteTextures, d.texture)
	*d = DepthLayers{}
}
