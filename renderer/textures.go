package renderer

import (
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/renderer/internal/atlas"
	"plinth/scene"
)

// newTexture makes a texture that the model releases, and binds it.
func (m *Model) newTexture(kind, unit uint32) uint32 {
	var texture uint32
	gl.GenTextures(1, &texture)
	m.textures = append(m.textures, texture)
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(kind, texture)
	filterLinearly(kind)
	return texture
}

func (m *Model) uploadAtlas(prepared *Prepared) {
	if m.atlas.Pages == 0 {
		return
	}
	width, height := int32(m.atlas.PageSize.X), int32(m.atlas.PageSize.Y)
	each := func(upload func(tile atlas.Tile, x, y, width, height int32)) {
		for _, tile := range slices.Concat(prepared.tiles...) {
			upload(tile, int32(tile.Corner.X), int32(tile.Corner.Y), int32(tile.Pixels.Rect.Dx()), int32(tile.Pixels.Rect.Dy()))
		}
	}
	m.pages = m.newTexture(gl.TEXTURE_2D_ARRAY, atlasUnit)
	gl.TexImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.RGBA8, width, height, int32(m.atlas.Pages), 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
	m.clearPages()
	each(func(tile atlas.Tile, x, y, width, height int32) {
		gl.TexSubImage3D(gl.TEXTURE_2D_ARRAY, 0, x, y, int32(tile.Page), width, height, 1, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(tile.Pixels.Pix))
	})
	if !hasCustomShader(m.source) || m.atlas.Pages > 1 {
		return
	}
	// A custom shader wants a sampler2D, and may stray outside its maps, where it must find nothing.
	m.page = m.newTexture(gl.TEXTURE_2D, imageUnit)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(make([]byte, 4*int(width)*int(height))))
	each(func(tile atlas.Tile, x, y, width, height int32) {
		gl.TexSubImage2D(gl.TEXTURE_2D, 0, x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(tile.Pixels.Pix))
	})
}

// clearPages empties what no tile will cover, which would otherwise show old memory to someone who looks at a page.
func (m *Model) clearPages() {
	var framebuffer uint32
	gl.GenFramebuffers(1, &framebuffer)
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	gl.Disable(gl.SCISSOR_TEST)
	gl.ClearColor(0, 0, 0, 0)
	for page := range int32(m.atlas.Pages) {
		gl.FramebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, m.pages, 0, page)
		gl.Clear(gl.COLOR_BUFFER_BIT)
	}
	gl.DeleteFramebuffers(1, &framebuffer)
}

// uploadCube takes six faces in a row.
func (m *Model) uploadCube(strip *scene.Image) uint32 {
	cube, side := m.newTexture(gl.TEXTURE_CUBE_MAP, cubeUnit), strip.Pixels.Rect.Dy()
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, int32(6*side))
	for i, face := range []uint32{
		gl.TEXTURE_CUBE_MAP_NEGATIVE_X, gl.TEXTURE_CUBE_MAP_POSITIVE_Z, gl.TEXTURE_CUBE_MAP_POSITIVE_X,
		gl.TEXTURE_CUBE_MAP_NEGATIVE_Z, gl.TEXTURE_CUBE_MAP_NEGATIVE_Y, gl.TEXTURE_CUBE_MAP_POSITIVE_Y,
	} {
		gl.TexImage2D(face, 0, gl.RGBA8, int32(side), int32(side), 0, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(strip.Pixels.Pix[4*i*side:]))
	}
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, 0)
	gl.TexParameteri(gl.TEXTURE_CUBE_MAP, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
	gl.GenerateMipmap(gl.TEXTURE_CUBE_MAP)
	gl.Enable(gl.TEXTURE_CUBE_MAP_SEAMLESS)
	return cube
}

func (m *Model) bindTextures(materials *scene.MaterialState) {
	gl.ActiveTexture(gl.TEXTURE0 + atlasUnit)
	gl.BindTexture(gl.TEXTURE_2D_ARRAY, m.pages)
	gl.ActiveTexture(gl.TEXTURE0 + cubeUnit)
	gl.BindTexture(gl.TEXTURE_CUBE_MAP, elementOf(m.cubes, materials.Reflection))
}
